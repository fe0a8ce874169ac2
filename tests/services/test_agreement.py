import pytest

from adscope.core.labels import Side
from adscope.services import agreement, scopes
from tests.history import add_batch


def test_a_report_with_no_votes_defines_nothing(db, scope):
    report = agreement.report(db, scope, None)
    assert (report.labels.team.fleiss, report.raters, report.trend) == (None, [], {})


def test_reject_and_flip_differ_as_labels_but_not_as_approval(db, scope):
    add_batch(db, scope, {"a": "AAA", "b": "RF-"})
    report = agreement.report(db, scope, None)
    assert (report.labels.team.observed, report.suggestions.team.observed) == (0.5, 1)


def test_each_raters_figures(db, scope):
    add_batch(db, scope, {"a": "AAF", "b": "AAA", "c": "R--"})
    mia, _, zoe = agreement.report(db, scope, None).raters
    assert mia == agreement.Rater("UMIA", 3, pytest.approx(2 / 3), 0.75, -0.25)
    assert zoe == agreement.Rater("UZOE", 2, 0.5, 0.5, 0.5)


def test_open_batches_count_only_for_the_operator(db, scope):
    add_batch(db, scope, {"settled": "AAA", "back": "RRR"})
    add_batch(db, scope, {"back": "---", "new": "AF-"}, closed=False)
    assert agreement.report(db, scope, None).labels.team.items == 1
    assert {vote.query for vote in agreement.revealed_votes(db, scope, None)} == {"settled"}
    assert agreement.report(db, scope, None, blind=False).labels.team.items == 3


def test_a_query_that_returned_on_the_other_pane_keeps_what_each_vote_meant(db, scope):
    add_batch(db, scope, {"a": "AR-"}, days_ago=2)
    add_batch(db, scope, {"a": "-F-"}, side=Side.EXCLUDE)
    report = agreement.report(db, scope, None)
    assert (report.votes, report.labels.team.observed) == (2, 1)
    assert report.suggestions.team.items == 0


def test_the_period_and_the_trend(db, scope):
    add_batch(db, scope, {"a": "AF-", "b": "FA-"}, days_ago=10)
    add_batch(db, scope, {"c": "AA-"}, days_ago=5)
    add_batch(db, scope, {"d": "AA-", "e": "FF-"}, days_ago=1)
    assert agreement.report(db, scope, 7).labels.team.items == 3
    assert list(agreement.report(db, scope, None).trend.values()) == [-1, 1]


def test_scopes_are_kept_apart(db, scope):
    add_batch(db, scopes.create(db, "other", {"channel": "COTHER"}), {"a": "AAF"})
    assert agreement.report(db, scope, None).votes == 0
