"""The record of every apply and undo: what was previewed, what was sent and what stands."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields

from sqlalchemy import ColumnElement, delete, exists, insert, select, true, update
from sqlalchemy.orm import Session

from adscope.core.ad_account import Account
from adscope.core.changes import Change, Direction, Stage, State, Step, settled
from adscope.core.errors import AdScopeError
from adscope.db.engine import Database
from adscope.db.tables.base import utcnow
from adscope.db.tables.google_ads import ChangeRow, StepRow
from adscope.services import scopes
from adscope.services.google_ads.links import Link
from adscope.services.google_ads.turns import Turn

_VALID_FOR = dt.timedelta(days=1)
_OUT_OF_DATE = (
    "That preview is out of date: it was cancelled, is over a day old, or another change was "
    "confirmed since. Nothing was sent. Ask for a new preview."
)
_COLUMNS = [getattr(StepRow, field.name) for field in fields(Step)]
_IS_APPLY = ChangeRow.direction == Direction.APPLY
_IS_STARTED = ChangeRow.stage == Stage.STARTED
_IS_PREVIEW = ChangeRow.stage == Stage.PREVIEWED


def add_preview(
    turn: Turn,
    direction: Direction,
    steps: Sequence[Step],
    notes: Sequence[str],
    undoes: int | None = None,
) -> Change:
    link = turn.link
    with turn.write() as session:
        session.execute(delete(ChangeRow).where(*_of(link), _IS_PREVIEW, _expired()))
        row = ChangeRow(scope_id=link.scope_id, customer=link.customer, direction=direction)
        row.undoes, row.notes = undoes, list(notes)
        session.add(row)
        session.flush()
        change_id = row.id
        values = [vars(step) | {"change_id": change_id} for step in steps]
        for each in values:
            del each["id"]
        if values:
            session.connection().execute(insert(StepRow), values)
    return get(turn.db, link, change_id)


def get(db: Database, link: Link, change_id: int, *, stale_too: bool = False) -> Change:
    """Only one of this scope's, on the account that it is linked to."""
    with db.read() as session:
        current = true() if stale_too else (ChangeRow.stage == Stage.FINISHED) | ~_expired()
        row = session.scalar(select(ChangeRow).where(*_of(link), current).filter_by(id=change_id))
        if not row:
            raise AdScopeError(_OUT_OF_DATE)
        steps = tuple(_steps(session, link, ChangeRow.id == change_id)[change_id])
        currency = scopes.load(session, link.scope_id).currency
        notes = tuple(row.notes)
        return Change(
            row.id, row.direction, row.stage, str(link), currency, steps, notes, row.undoes
        )


def cancel(db: Database, scope_id: int, change_id: int) -> bool:
    """False if it has been confirmed already."""
    with db.write() as session:
        named = (ChangeRow.scope_id == scope_id, ChangeRow.id == change_id)
        session.execute(delete(ChangeRow).where(*named, _IS_PREVIEW))
        return not session.scalar(select(ChangeRow.id).where(*named))


def standing(db: Database, link: Link) -> dict[int, list[Step]]:
    """What each apply created that is still in the account."""
    with db.read() as session:
        return dict(_steps(session, link, _IS_APPLY, StepRow.state == State.DONE))


def unfinished(db: Database, link: Link) -> list[Step]:
    """What was created by an apply that then stopped."""
    with db.read() as session:
        found = _steps(session, link, _IS_APPLY, _IS_STARTED, StepRow.state == State.DONE)
    return [step for steps in found.values() for step in steps]


def start(turn: Turn, change: Change, by: str | None) -> None:
    """Confirm a preview. No other preview describes the account any more, so those go.

    An apply takes over from one that stopped half way, so that one undo takes back both.
    """
    others = (*_of(turn.link), ChangeRow.id != change.id)
    with turn.write() as session:
        confirming = update(ChangeRow).filter_by(id=change.id)
        values = {"stage": Stage.STARTED, "confirmed_at": utcnow(), "confirmed_by": by}
        if not session.connection().execute(confirming.values(values)).rowcount:
            raise AdScopeError(_OUT_OF_DATE)
        for row in session.scalars(select(ChangeRow).where(*others, _IS_STARTED)).all():
            theirs = update(StepRow).filter_by(change_id=row.id)
            if row.direction is change.direction is Direction.APPLY:
                session.execute(theirs.filter_by(state=State.DONE).values(change_id=change.id))
                session.delete(row)
            else:
                never = {"state": State.SKIPPED, "note": "It stopped before this was sent."}
                session.execute(theirs.filter_by(state=State.PLANNED).values(never))
                row.stage = Stage.FINISHED
        session.execute(delete(ChangeRow).where(*others, _IS_PREVIEW))


def record(turn: Turn, steps: Sequence[Step]) -> None:
    if steps:
        with turn.write() as session:
            session.execute(update(StepRow), [vars(step) for step in steps])


def finish(turn: Turn, change_id: int) -> None:
    with turn.write() as session:
        session.get_one(ChangeRow, change_id).stage = Stage.FINISHED
        session.execute(delete(StepRow).filter_by(change_id=change_id, state=State.LEFT_OUT))


def reconcile(turn: Turn, live: Account) -> None:
    """Bring the record into line with the account, after a crash or the customer's own edits."""
    for direction in Direction:
        with turn.db.read() as session:
            sending = (ChangeRow.direction == direction, StepRow.state == State.SENDING)
            requests = _steps(session, turn.link, *sending)
        for sent in requests.values():
            record(turn, settled(sent, direction, live))
    # Should one come back, under the same resource name, it is no longer ours.
    created = (step for steps in standing(turn.db, turn.link).values() for step in steps)
    record(turn, [step.to(State.GONE) for step in created if step.resource not in live.resources])
    waiting = exists().where(StepRow.change_id == ChangeRow.id, StepRow.state == State.PLANNED)
    with turn.write() as session:
        all_sent = update(ChangeRow).where(*_of(turn.link), _IS_STARTED, ~waiting)
        session.connection().execute(all_sent.values(stage=Stage.FINISHED))


def _of(link: Link) -> tuple[ColumnElement[bool], ...]:
    return ChangeRow.scope_id == link.scope_id, ChangeRow.customer == link.customer


def _expired() -> ColumnElement[bool]:
    return ChangeRow.previewed_at < utcnow() - _VALID_FOR


def _steps(session: Session, link: Link, *where: ColumnElement[bool]) -> dict[int, list[Step]]:
    found = defaultdict(list)
    rows = select(StepRow.change_id, *_COLUMNS).join(ChangeRow).where(*_of(link), *where)
    for change_id, *values in session.execute(rows.order_by(StepRow.id)):
        found[change_id].append(Step(*values))
    return found
