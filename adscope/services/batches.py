"""Opening batches, and tracking whether Slack has them."""

import datetime as dt

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from adscope.db.engine import Database
from adscope.db.tables.base import utcnow
from adscope.db.tables.queries import QueryRow
from adscope.db.tables.voting import BatchRow, SuggestionRow
from adscope.services import picking, pool, scopes, votes


def open_batch(
    db: Database, scope_id: int, day: dt.date | None = None, now: dt.datetime | None = None
) -> int | None:
    """The new batch's id, or the one that `day` already has. None if there is nothing to offer."""
    while True:
        offered = pool.query_ids(db, scope_id)
        # Picking takes too long to hold a lock, so the picks are checked again under one.
        picks = picking.pick(db, scope_id, offered) if offered else None
        if not picks or not picks.rows:
            return None
        picked = QueryRow.id.in_([pick.query_id for pick in picks.rows])
        with db.write() as session:
            scope = scopes.lock(session, scope_id)
            if day and (existing := of_day(session, scope_id, day)):
                return existing
            if session.scalar(select(QueryRow.id).where(picked, pool.IN_OPEN_BATCH).limit(1)):
                continue
            batch = BatchRow(
                scope_id=scope_id,
                day=day,
                channel=scope.channel,
                threshold=picks.threshold,
                early=picks.early,
                created_at=now or utcnow(),
            )
            session.add(batch)
            rows = {row.id: row for row in session.scalars(select(QueryRow).where(picked))}
            for pick in picks.rows:
                row = rows[pick.query_id]
                session.add(
                    SuggestionRow(batch_id=batch.id, clicks=row.clicks, cost=row.cost, **vars(pick))
                )
            return batch.id


def of_day(session: Session, scope_id: int, day: dt.date) -> int | None:
    return session.scalar(select(BatchRow.id).filter_by(scope_id=scope_id, day=day))


def open_ids(db: Database, scope_id: int) -> list[int]:
    with db.read() as session:
        open_ones = select(BatchRow.id).where(BatchRow.scope_id == scope_id, votes.OPEN)
        return list(session.scalars(open_ones.order_by(BatchRow.id)))


def unshown_ids(db: Database, scope_id: int) -> list[int]:
    """Batches that have yet to be posted, or whose outcome has."""
    with db.read() as session:
        unshown = select(BatchRow.id).filter_by(scope_id=scope_id, shown=False)
        return list(session.scalars(unshown.order_by(BatchRow.id)))


def mark_shown(db: Database, batch_id: int, *, as_closed: bool) -> None:
    """A batch that closed while it was being posted stays unshown, for its outcome."""
    with db.write() as session:
        shown = votes.CLOSED if as_closed else votes.OPEN
        session.execute(update(BatchRow).filter_by(id=batch_id).values(shown=shown))
