import json

import pytest

from adscope.core.labels import Label
from adscope.services import listing, scopes, vectors
from tests.history import add_batch, add_query
from tests.team import MIA, RAJ, STRANGER, ZOE, add_account, ask, next_batch, queries_in


@pytest.fixture(autouse=True)
def account(db, scope):
    add_account(db, scope)
    vectors.fill(db, scope.id)


def test_why_gives_the_probability_weights_figures_and_neighbours(db, scope, slack):
    row = next(row for row in listing.scored_queries(db, scope.id) if row.query == "buy oak desk")
    said = ask(slack, RAJ, "why “Buy  Oak desk”").plain
    assert f"{row.probability:.0%} probability of being relevant · RSV {row.rsv:+.1f}" in said
    for part in ("buy +", "overall meaning +", "2 clicks · 3.00", "buy oak bed: relevant"):
        assert part in said


def test_any_text_is_judged_by_its_meaning_and_stays_text(slack):
    answer = ask(slack, RAJ, "why gratis diy &lt;!channel&gt;")
    assert queries_in(answer)[0] == "gratis diy <!channel>"
    assert "none of your reports" in answer.plain
    assert "free bed plans: non-relevant" in answer.plain
    assert "other words" in ask(slack, RAJ, f"why {' '.join(map(str, range(900)))}").plain


def test_without_the_encoder_why_goes_by_words(slack, monkeypatch):
    monkeypatch.setattr(vectors, "Encoder", lambda *_, **__: encoder_missing())
    assert "words alone" in ask(slack, RAJ, "why free sofa plans").plain
    assert "words alone" not in ask(slack, RAJ, "why free desk plans").plain


def encoder_missing():
    raise vectors.EncoderError("tiny", "gone")


@pytest.mark.parametrize("model", ["hybrid", "thesis"])
def test_a_vote_in_an_open_batch_changes_nothing_that_why_shows(db, scope, slack, model):
    scopes.configure(db, scope.id, {"model": model})
    post = next_batch(slack)[0]
    query = queries_in(post)[0]
    before = ask(slack, RAJ, f"why {query}")
    slack.reply_to(slack.click(ZOE, post, "Flip"))
    assert ask(slack, RAJ, f"why {query}").plain == before.plain
    assert "as posted" in before.plain
    assert all(f"{word} +" in before.plain or f"{word} -" in before.plain for word in query.split())


def test_once_closed_why_says_who_decided_what(db, scope, slack):
    add_batch(db, scope, {"desk jobs": "FFA"})
    answer = ask(slack, RAJ, "why desk jobs")
    assert "The team voted to exclude it" in answer.plain
    sent = json.dumps(answer.blocks)
    assert sent.index("Include:") < sent.index(ZOE) < sent.index("Exclude:") < sent.index(MIA)


def test_votes_that_decided_nothing_stay_blind(db, scope, slack, adscope):
    scopes.configure(db, scope.id, {"quorum": "2"})
    add_batch(db, scope, {"desk jobs": "--F"}, closed=False)
    adscope("close")
    assert ZOE not in json.dumps(ask(slack, RAJ, "why desk jobs").blocks)


def test_why_names_a_ruling_and_a_contradiction(db, scope, slack):
    add_query(db, scope, "oak bed buy", ruling=Label.NON_RELEVANT, ruled_by=MIA)
    vectors.fill(db, scope.id)
    said = ask(slack, RAJ, "why oak bed buy").plain
    assert "ruled it non-relevant" in said
    assert "“buy oak bed” is nearly the same, but is labeled relevant" in said


def test_why_needs_a_query_and_a_member(slack):
    assert "Name a search term" in ask(slack, RAJ, "why").plain
    assert "RSV" not in ask(slack, STRANGER, "why desk jobs").plain
