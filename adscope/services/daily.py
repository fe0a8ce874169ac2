"""What a scope's working day brings: a batch, a reminder, or nothing."""

import datetime as dt
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from adscope.db.engine import Database
from adscope.db.tables.voting import BatchRow, IdleDayRow
from adscope.services import batches, closing, scopes, votes
from adscope.services.scopes import Scope

MAX_REMINDERS = 2


@dataclass(frozen=True)
class Reminder:
    batch_id: int


def start(db: Database, scope_id: int, day: dt.date, now: dt.datetime) -> Reminder | None:
    """Close the open batches and open the day's, unless nobody voted. Safe to repeat."""
    with db.write() as session:
        scope = scopes.lock(session, scope_id)
        if batches.of_day(session, scope_id, day):
            return None
        idle = session.get(IdleDayRow, (scope_id, day)) or _note_if_idle(session, scope, day)
        if idle:
            return Reminder(idle.batch_id) if idle.remind else None
        if asked_for := _asked_for_while_due(session, scope, day):
            # Unshown again, so that its ballots go to those who get them by direct message.
            asked_for.day, asked_for.shown = day, False
            return None
        closing.close_open(session, scope, now)
    batches.open_batch(db, scope_id, day, now)
    return None


def _asked_for_while_due(session: Session, scope: Scope, day: dt.date) -> BatchRow | None:
    """As after a first import. It stands as the day's batch, lest that close it at once."""
    due = dt.datetime.combine(day, scope.settings.time, ZoneInfo(scope.settings.timezone))
    extra = select(BatchRow).filter_by(scope_id=scope.id, day=None).order_by(BatchRow.id)
    return session.scalar(extra.where(BatchRow.created_at >= due, votes.OPEN).limit(1))


def _note_if_idle(session: Session, scope: Scope, day: dt.date) -> IdleDayRow | None:
    midnight = dt.datetime.combine(day, dt.time(), ZoneInfo(scope.settings.timezone))
    waiting = session.scalar(
        select(func.max(BatchRow.id)).where(
            BatchRow.scope_id == scope.id,
            BatchRow.created_at < midnight,
            votes.OPEN,
        )
    )
    if not waiting or votes.read(session, scope.id, votes.OPEN):
        return None
    earlier = session.scalars(select(IdleDayRow.day).filter_by(batch_id=waiting)).all()
    remind = len(earlier) < MAX_REMINDERS
    idle = IdleDayRow(scope_id=scope.id, day=day, batch_id=waiting, remind=remind)
    session.add(idle)
    return idle
