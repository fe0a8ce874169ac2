"""Writing a team's past straight into the database: queries, batches and votes."""

import datetime as dt

from sqlalchemy import select

from adscope.core.consensus import decide
from adscope.core.labels import Side, Vote
from adscope.db.tables.base import utcnow
from adscope.db.tables.queries import QueryRow
from adscope.db.tables.scopes import ScopeRow
from adscope.db.tables.voting import BatchRow, ClickRow, ClickState, SuggestionRow
from adscope.services import scopes

RATERS = ("UMIA", "URAJ", "UZOE")
_VOTES = {vote[0].upper(): vote for vote in Vote}


def add_query(db, scope, text, **figures):
    with db.write() as session:
        row = QueryRow(scope_id=scope.id, text=text, **figures)
        session.add(row)
        session.get(ScopeRow, scope.id).edition += 1
        session.flush()
        return row.id


def add_batch(db, scope, marks, *, side=Side.INCLUDE, days_ago=0, closed=True, raters=RATERS):
    """`marks` gives each query a letter per rater: Approve, Reject, Flip, or a dash for none."""
    when = utcnow() - dt.timedelta(days_ago)
    with db.write() as session:
        batch = BatchRow(scope_id=scope.id, channel=scope.channel, threshold=0, early=False)
        batch.created_at, batch.closed_at, batch.shown = when, when if closed else None, True
        session.add(batch)
        for text, letters in marks.items():
            query = session.scalar(select(QueryRow).filter_by(scope_id=scope.id, text=text))
            if not query:
                session.add(query := QueryRow(scope_id=scope.id, text=text))
                session.get(ScopeRow, scope.id).edition += 1
            session.flush()
            row = SuggestionRow(batch_id=batch.id, query_id=query.id, side=side, rsv=0)
            row.drivers, row.close_call = [], False
            session.add(row)
            session.flush()
            cast = {r: _VOTES[mark] for r, mark in zip(raters, letters, strict=True) if mark != "-"}
            click = {"suggestion_id": row.id, "clicked_at": when, "state": ClickState.COUNTED}
            session.add_all(ClickRow(rater=r, vote=vote, **click) for r, vote in cast.items())
            if closed:
                row.outcome = decide([vote.label(side) for vote in cast.values()], quorum=1)
                query.decision, query.decided_at = row.outcome, when
            scopes.touch(session, scope.id, [query.id])
