import datetime as dt

import pytest

from adscope.core.errors import AdScopeError
from adscope.core.labels import Label, Match, Side, Status
from adscope.core.reports import Keyword, Kind, Report
from adscope.db.tables.base import utcnow
from adscope.services import audit, imports, listing, phrase_log, phrases, pool, scopes, votes
from adscope.services.phrase_log import PhraseState
from tests.history import add_batch
from tests.shop import THINGS, decide, exclude, furniture, live, report, row, rule


def found(db, scope, side=Side.EXCLUDE, word=""):
    return {p.term.text: p for p in phrases.discover(db, scope.id, [side], 20, word).phrases}


def offered(db, scope):
    ids = set(pool.query_ids(db, scope.id))
    scored = listing.scored_queries(db, scope.id)
    return {each.query for number, each in enumerate(scored, start=1) if number in ids}


def test_phrases_come_with_their_evidence(db, scope):
    furniture(db, scope, row("desk jobs", cost=30.0))
    seen = next(iter(found(db, scope, word="job").values()))
    assert seen.term.text == "jobs"
    assert (seen.evidence.queries, seen.evidence.non_relevant, seen.evidence.cost) == (13, 5, 54)
    assert seen.evidence.examples[0] == "desk jobs"
    scored = [q for q in listing.scored_queries(db, scope.id) if "jobs" in q.query and not q.label]
    assert seen.evidence.riskiest == max(scored, key=lambda query: query.rsv).query
    assert seen.pick.p_value == pytest.approx(1 / 252)
    assert next(iter(found(db, scope, Side.INCLUDE))).startswith("buy")


@pytest.mark.parametrize(
    "protect",
    [
        lambda db, scope: report(db, scope, row("desk for two jobs", conversions=0.2)),
        lambda db, scope: report(db, scope, row("two-jobs desk", status=Status.ADDED)),
        lambda db, scope: add_batch(db, scope, {"desk for two jobs": "AA-"}),
        lambda db, scope: add_batch(db, scope, {"desk for two jobs": "RR-"}),
        lambda db, scope: live(db, scope, "steve jobs desk", kind=Kind.KEYWORDS),
        lambda db, scope: scopes.configure(db, scope.id, {"protected": "odd jobs ltd"}),
        lambda db, scope: scopes.configure(db, scope.id, {"protected": "acme"}),
        lambda db, scope: decide(db, scope, "jobs", PhraseState.DISMISSED),
        lambda db, scope: decide(db, scope, "jobs"),
        lambda db, scope: live(db, scope, "jobs"),
    ],
)
def test_what_keeps_a_phrase_off_the_list(db, scope, protect):
    furniture(db, scope, "acme jobs")
    assert "jobs" in found(db, scope)
    protect(db, scope)
    assert "jobs" not in found(db, scope)


def test_a_word_shared_with_a_converted_query_is_never_proposed(db, scope):
    free = [f"free {thing}" for thing in THINGS]
    report(db, scope, *free, row("desk free delivery", conversions=4))
    exclude(db, scope, *free[:6])
    assert "free" not in found(db, scope)
    with pytest.raises(AdScopeError, match="desk free delivery”, which converted"):
        decide(db, scope, "free")


def test_a_keyword_needs_a_relevant_query_and_no_non_relevant_one(db, scope):
    furniture(db, scope, "buy oak bed", "buy oak bed online", "oak bed", "big oak bed")
    assert "buy oak" in found(db, scope, Side.INCLUDE)
    exclude(db, scope, "buy oak desk online")
    offered = found(db, scope, Side.INCLUDE).values()
    assert offered
    assert all(each.evidence.relevant and not each.evidence.non_relevant for each in offered)


def test_the_other_number_is_offered_beside_a_phrase_if_it_is_safe(db, scope):
    furniture(db, scope, "weekend job")
    listed = phrases.with_forms_listed(list(found(db, scope).values()), 20)
    assert [each.term.text for each in listed[:2]] == ["jobs", "job"]
    report(db, scope, row("right for the job", conversions=1))
    assert phrases.check(db, scope.id, "jobs").phrases[0].forms == ()


def test_the_thesis_lists_significant_bigrams_and_trigrams_and_flags_the_unsafe(db, scope):
    bad = [row(f"what is {n}", status=Status.EXCLUDED) for n in range(12)]
    good = [row(f"{n} social network site", conversions=1) for n in range(20, 32)]
    report(db, scope, *bad, *good, row("what is best", conversions=1))
    listed = phrases.as_in_the_thesis(db, scope.id, 20).phrases
    assert [each.term.text for each in listed if each.term.side is Side.INCLUDE] == [
        "social network site",
        "social network",
        "network site",
    ]
    [what_is] = [each for each in listed if each.term.side is Side.EXCLUDE]
    assert (what_is.term.text, what_is.pick.jaccard) == ("what is", 1)
    assert "what is best" in what_is.objection


def test_a_scope_with_nothing_in_it_has_no_phrases(db, scope):
    assert found(db, scope) == {}
    assert phrases.as_in_the_thesis(db, scope.id, 5).phrases == ()
    assert phrases.check(db, scope.id, "jobs").phrases[0].evidence.queries == 0


@pytest.mark.parametrize(
    ("typed", "queries"), [("desk jobs", 2), ('"factory jobs"', 4), ("[jobs making desk]", 1)]
)
def test_check_follows_the_match_type(db, scope, typed, queries):
    furniture(db, scope)
    assert phrases.check(db, scope.id, typed).phrases[0].evidence.queries == queries


@pytest.mark.parametrize(("text", "side"), [("jobs", Side.EXCLUDE), ("online", Side.INCLUDE)])
def test_an_accepted_phrase_empties_the_pool_of_its_queries_without_a_vote(db, scope, text, side):
    furniture(db, scope)
    before, cast = offered(db, scope), votes.current(db, scope.id)
    decide(db, scope, text, side=side)
    assert offered(db, scope) == {query for query in before if text not in query} != before
    assert votes.current(db, scope.id) == cast
    decide(db, scope, text, PhraseState.TAKEN_BACK, side)
    assert offered(db, scope) == before


def test_a_query_stays_in_the_pool_until_it_is_blocked_wherever_it_ran(db, scope):
    report(
        db, scope, "a jobs", "b jobs", row("b jobs", "Pine"), "c diy", row("d diy", "Oak", "Beds")
    )
    members = [Keyword("jobs", Match.PHRASE, shared_list="Junk"), Keyword("", Match.BROAD, "Oak")]
    members += [Keyword("diy", Match.PHRASE, "Oak", "Desks")]
    attached = Report("n.csv", Kind.NEGATIVES, keywords=members, attached_lists=(("Oak", "Junk"),))
    imports.take_in(db, scope.id, [attached])
    assert offered(db, scope) == {"b jobs", "d diy"}


def test_a_suggestion_never_overrides_a_manager(db, scope):
    furniture(db, scope)
    assert decide(db, scope, "jobs", PhraseState.SUGGESTED)
    assert decide(db, scope, "jobs")
    assert not decide(db, scope, "jobs")
    with pytest.raises(AdScopeError, match="already accepted"):
        decide(db, scope, "jobs", PhraseState.SUGGESTED)
    hour = dt.timedelta(hours=1)
    assert len(phrase_log.standing(db, scope.id, PhraseState.ACCEPTED, since=utcnow() - hour)) == 1
    assert not phrase_log.standing(db, scope.id, PhraseState.ACCEPTED, since=utcnow() + hour)


def audited(db, scope):
    return [(str(f.negative), [q.text for q in f.queries]) for f in audit.findings(db, scope.id)]


def test_the_audit_finds_live_and_accepted_negatives_that_block_good_queries(db, scope):
    furniture(db, scope)
    decide(db, scope, "jobs")
    live(db, scope, "stool", "car", "[buy oak desk]")
    report(db, scope, row("two jobs", conversions=3), row("gift card", conversions=1))
    assert audited(db, scope) == [('"jobs"', ["two jobs"]), ("[buy oak desk]", ["buy oak desk"])]
    rule(db, scope, "buy oak desk", Label.NON_RELEVANT)
    assert len(audited(db, scope)) == 1


def test_the_audit_lets_a_negative_route_traffic(db, scope):
    routed = [row("oak bed", status=Status.EXCLUDED), row("oak bed", "Oak", "Beds", status="added")]
    report(db, scope, *routed, row("pine bed", "Pine", conversions=1))
    live(db, scope, "bed", ad_group="Desks")
    assert audited(db, scope) == []


def test_the_audit_needs_no_negative_keyword_report(db, scope):
    report(db, scope, row("oak bed", status=Status.EXCLUDED, conversions=2))
    assert audited(db, scope) == [("None", ["oak bed"])]
