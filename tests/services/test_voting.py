import datetime as dt
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import update

from adscope.core.consensus import NEVER_CONVERTS, Dispute
from adscope.core.errors import AdScopeError
from adscope.core.labels import Example, Label, Vote
from adscope.db.tables.base import utcnow
from adscope.db.tables.queries import QueryRow
from adscope.services import batches, clicks, closing, evidence, panes, pool, queries, scopes, votes
from adscope.services.clicks import ClickState
from tests.history import add_query
from tests.team import MIA, RAJ, ZOE, add_account


def offer(db, scope):
    """Open a batch; returns each query's suggestion id and side."""
    both = panes.of_batch(db, scope.id, batches.open_batch(db, scope.id))
    return {row.query: (row.suggestion_id, pane.side) for pane in both for row in pane.rows}


def say(db, scope, offered, rater, label, when=None):
    suggestion_id, side = offered
    vote = next((vote for vote in Vote if vote.label(side) is label), None)
    return clicks.record(db, scope.id, suggestion_id, rater, vote, when or utcnow(), bool)


def state(db, scope, text):
    """The query, what it teaches, and whether it may be offered."""
    with db.read() as session:
        scope = scopes.load(session, scope.id)
        [query] = queries.read(session, scope, QueryRow.text == text)
        examples = evidence.examples(session, scope, evidence.surprising_clicks(session, scope))
    return query, examples.get(query.id), query.id in pool.query_ids(db, scope.id)


def set_figures(db, text, **figures):
    with db.write() as session:
        session.execute(update(QueryRow).filter_by(text=text).values(**figures))


@pytest.fixture
def desk(db, scope):
    add_account(db, scope, ["acme desk"])
    return offer(db, scope)["acme desk"]


def test_a_query_counts_once_with_the_mean_of_its_votes(db, scope, desk):
    say(db, scope, desk, MIA, Label.RELEVANT)
    say(db, scope, desk, RAJ, Label.WATCH)
    query, example, offered = state(db, scope, "acme desk")
    assert (query.label, example, offered) == (None, Example(0.75, 1), False)
    say(db, scope, desk, MIA, None)
    say(db, scope, desk, RAJ, None)
    assert state(db, scope, "acme desk")[1] is None


def test_the_later_click_wins_whichever_arrives_first(db, scope, desk):
    say(db, scope, desk, MIA, Label.WATCH)
    say(db, scope, desk, MIA, Label.RELEVANT, when=utcnow() - dt.timedelta(seconds=1))
    assert [vote.label for vote in votes.current(db, scope.id)] == [Label.WATCH]


def test_below_the_quorum_a_query_returns_and_its_votes_stand(db, scope, desk):
    scopes.configure(db, scope.id, {"quorum": "2"})
    say(db, scope, desk, MIA, Label.NON_RELEVANT)
    assert closing.close_batches(db, scope.id).undecided == 1
    say(db, scope, offer(db, scope)["acme desk"], RAJ, Label.NON_RELEVANT)
    closing.close_batches(db, scope.id)
    assert state(db, scope, "acme desk")[0].label is Label.NON_RELEVANT


def test_excluding_a_protected_term_is_a_dispute_not_a_negative(db, scope, desk):
    scopes.configure(db, scope.id, {"protected": "Acme"})
    say(db, scope, desk, MIA, Label.NON_RELEVANT)
    assert closing.close_batches(db, scope.id).disputed == 1
    query, _, offered = state(db, scope, "acme desk")
    assert (query.label, query.dispute, offered) == (None, Dispute.PROTECTED, False)


def test_a_later_conversion_overrules_the_team(db, scope, desk):
    say(db, scope, desk, MIA, Label.NON_RELEVANT)
    closing.close_batches(db, scope.id)
    set_figures(db, "acme desk", conversions=0.1, converted=True)
    query, example, _ = state(db, scope, "acme desk")
    assert (query.label, query.dispute, example) == (Label.RELEVANT, Dispute.CONVERTED, Example(1))


def test_a_watched_query_returns_once_its_cost_has_doubled(db, scope, desk):
    say(db, scope, desk, MIA, Label.WATCH)
    closing.close_batches(db, scope.id)
    set_figures(db, "acme desk", clicks=4, cost=5.9)
    assert not state(db, scope, "acme desk")[2]
    set_figures(db, "acme desk", cost=6.0)
    offer(db, scope)
    closing.close_batches(db, scope.id)
    assert state(db, scope, "acme desk")[2], "nobody has looked at it again yet"


def test_many_clicks_without_a_conversion_are_weak_evidence_but_no_label(db, scope):
    # At 10 conversions in 100 clicks, 28 barren clicks have a 5.2% chance and 29 have 4.7%.
    add_query(db, scope, "sells", clicks=43, conversions=10, converted=True)
    add_query(db, scope, "unlucky", clicks=28, conversions=0)
    add_query(db, scope, "barren", clicks=29, conversions=0)
    add_query(db, scope, "unknown", clicks=500)
    query, example, offered = state(db, scope, "barren")
    assert (query.label, example, offered) == (None, NEVER_CONVERTS, True)
    assert state(db, scope, "unlucky")[1] is state(db, scope, "unknown")[1] is None


def test_a_suggestion_cannot_be_reached_through_another_scope(db, desk):
    with pytest.raises(AdScopeError, match="no longer exists"):
        say(db, scopes.ensure(db, "other"), desk, MIA, Label.WATCH)


def test_batches_asked_for_at_once_share_no_query(db, scope):
    add_account(db, scope)
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(lambda _: offer(db, scope), range(2))
    assert len({*first, *second}) == 40


def test_a_click_that_races_the_close_is_either_in_the_outcome_or_late(db, scope):
    add_account(db, scope)
    offered = offer(db, scope)
    with ThreadPoolExecutor(4) as threads:
        sent = {}
        for number, (text, row) in enumerate(offered.items()):
            sent[text] = threads.submit(say, db, scope, row, ZOE, Label.WATCH)
            if number == 10:
                threads.submit(closing.close_batches, db, scope.id)
    for text, click in sent.items():
        counted = click.result().state is ClickState.COUNTED
        assert counted == (state(db, scope, text)[0].label is Label.WATCH)
