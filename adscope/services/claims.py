"""Doing something once, across restarts and processes: take its key, do it, finish it."""

import datetime as dt
from dataclasses import dataclass

from sqlalchemy import update

from adscope.db.engine import Database
from adscope.db.tables.base import utcnow
from adscope.db.tables.scopes import ClaimRow
from adscope.services import scopes

# Longer than any one piece of work takes; after it, the holder is presumed dead.
LEASE = dt.timedelta(minutes=2)


@dataclass(frozen=True)
class Claim:
    scope_id: int
    key: str
    # When an attempt began that may or may not have got through.
    earlier_attempt: dt.datetime | None


def result(db: Database, scope_id: int, key: str) -> str | None:
    """What the work finished with, or None if it has not."""
    with db.read() as session:
        row = session.get(ClaimRow, (scope_id, key))
        return row.result if row else None


def is_abandoned(db: Database, scope_id: int, key: str) -> bool:
    """Whether the work was begun, and is neither finished nor in hand."""
    with db.read() as session:
        row = session.get(ClaimRow, (scope_id, key))
        return row is not None and row.result is None and row.held_until <= utcnow()


def take(db: Database, scope_id: int, key: str) -> Claim | None:
    """None if the work is finished, or someone else is at it."""
    if result(db, scope_id, key) is not None:
        return None
    with db.write() as session:
        scopes.lock(session, scope_id)
        now = utcnow()
        row = session.get(ClaimRow, (scope_id, key))
        if row is None:
            session.add(
                ClaimRow(scope_id=scope_id, key=key, first_taken_at=now, held_until=now + LEASE)
            )
            return Claim(scope_id, key, None)
        if row.result is not None or row.held_until > now:
            return None
        row.held_until = now + LEASE
        return Claim(scope_id, key, row.first_taken_at)


def finish(db: Database, claim: Claim, result: str = "done") -> None:
    _update(db, claim, result=result)


def release(db: Database, claim: Claim) -> None:
    """After a failure, let the next attempt start without waiting for the lease."""
    _update(db, claim, held_until=utcnow())


def _update(db: Database, claim: Claim, **values: object) -> None:
    with db.write() as session:
        session.execute(
            update(ClaimRow).filter_by(scope_id=claim.scope_id, key=claim.key).values(**values)
        )
