import pytest

from adscope.core.errors import AdScopeError
from adscope.core.labels import Side, Status
from adscope.services import agreement, disputes, listing, scopes, votes
from tests.history import add_batch, add_query
from tests.team import MIA, RAJ, STRANGER, add_account, ask, queries_in

DEAREST_FIRST = ["oak beds buy", "acme desk", "desk hire", "used desk"]


@pytest.fixture(autouse=True)
def history(db, scope):
    add_account(db, scope)
    scopes.configure(db, scope.id, {"protected": "acme"})
    add_query(db, scope, "used desk", clicks=4, cost=5.0)
    add_query(db, scope, "desk hire", clicks=9, cost=20.0, conversions=0.5, converted=True)
    add_query(db, scope, "acme desk", cost=30.0)
    add_query(db, scope, "oak beds buy", cost=40.0)
    marks = {"used desk": "AF-", "desk hire": "AAA", "acme desk": "AAF", "oak beds buy": "AA-"}
    add_batch(db, scope, marks | {"desk jobs": "AAA"}, side=Side.EXCLUDE)


def listed(db, scope, query):
    return next(row for row in listing.scored_queries(db, scope.id) if row.query == query)


def test_every_kind_of_dispute_comes_dearest_first_with_its_evidence(slack):
    answer = ask(slack, MIA, "disputes")
    assert queries_in(answer) == DEAREST_FIRST
    assert "4 disputes wait" in ask(slack, RAJ, "status").plain
    for evidence in (
        "the similar buy oak bed is included",
        "holds a protected term",
        "Votes: 3 exclude\n20.00 spent · 9 clicks · 0.5 conversions",
        "The vote was split.\nVotes: 1 exclude, 1 include",
    ):
        assert evidence in answer.plain
    assert ["confirm" in button for button in answer.buttons("Exclude")] == [
        False,
        True,
        True,
        False,
    ]


def test_a_ruling_moves_the_model_and_can_be_changed_or_withdrawn(db, scope, slack):
    cast, report = votes.current(db, scope.id), agreement.report(db, scope, None)
    before = listed(db, scope, "used desk")
    answer = ask(slack, MIA, "disputes")
    slack.reply_to(slack.click(MIA, answer, "Include", "used desk"), "3 open disputes")
    included = listed(db, scope, "used desk")
    card = slack.reply_to(slack.click(MIA, answer, "Change"), "Ruled include by")
    slack.reply_to(slack.click(MIA, card, "Exclude"), "Ruled exclude by")
    excluded = listed(db, scope, "used desk")
    assert (included.label, excluded.label) == ("relevant", "non-relevant")
    assert excluded.rsv < before.rsv < included.rsv
    assert (votes.current(db, scope.id), agreement.report(db, scope, None)) == (cast, report)
    assert queries_in(ask(slack, MIA, "rule")) == ["used desk"]
    slack.reply_to(slack.click(MIA, card, "Withdraw"), "The vote was split")
    assert listed(db, scope, "used desk").rsv == pytest.approx(before.rsv, abs=1e-3)


def test_any_query_can_be_ruled_on(db, scope, slack):
    card = ask(slack, MIA, "rule “Chair  SALE”")
    slack.reply_to(slack.click(MIA, card, "Watch"), "Ruled watch")
    assert listed(db, scope, "chair sale").label == "watch"
    assert "not among this scope's queries" in ask(slack, MIA, "rule chair").plain


def test_an_inconsistency_can_be_settled_from_either_side(db, scope, slack):
    answer = ask(slack, MIA, "disputes")
    other = slack.reply_to(slack.click(MIA, answer, "Rule on the other"), "added in the ad account")
    slack.reply_to(slack.click(MIA, other, "Exclude"), "Ruled exclude")
    assert queries_in(ask(slack, MIA, "disputes")) == DEAREST_FIRST[1:]


def test_votes_on_a_query_in_an_open_batch_stay_blind(db, scope, slack):
    add_batch(db, scope, {"used desk": "--F"}, closed=False)
    assert "used desk" not in ask(slack, MIA, "disputes").plain
    assert "Votes:" not in ask(slack, MIA, "rule used desk").plain


@pytest.mark.parametrize("user", [RAJ, STRANGER])
def test_only_managers_see_or_rule(db, scope, slack, user):
    assert "desk" not in ask(slack, user, "disputes").plain
    slack.reply_to(slack.click(user, ask(slack, MIA, "disputes"), "Include"))
    assert disputes.ruled(db, scope, 5).total == 0


def test_another_scopes_query_is_out_of_reach(db, scope):
    other = scopes.create(db, "other", {})
    theirs = add_query(db, other, "secret", status=Status.ADDED)
    with pytest.raises(AdScopeError):
        disputes.rule(db, scope.id, theirs, None, MIA)
    with pytest.raises(AdScopeError):
        disputes.by_id(db, scope, theirs)


def test_long_lists_of_long_queries_come_in_pages(db, scope, slack):
    texts = [f"{n} <!channel> *a* ".ljust(300, "x") for n in range(8)]
    add_batch(db, scope, dict.fromkeys(texts, "AFR"))
    answer = ask(slack, MIA, "disputes")
    seen = queries_in(answer)
    for button in ("Next (7 more)", "Next (2 more)"):
        seen += queries_in(slack.reply_to(slack.click(MIA, answer, button)))
    assert [text[:20] for text in seen] == [*DEAREST_FIRST, *(text[:20] for text in texts)]
