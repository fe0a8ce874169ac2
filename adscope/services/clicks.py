"""Storing clicks. This runs before Slack is acknowledged, so it does as little as it can."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import bindparam, func, insert, select
from sqlalchemy.orm import Session

from adscope.core.errors import AdScopeError
from adscope.core.labels import Side, Vote
from adscope.core.settings import Settings
from adscope.db.engine import Database
from adscope.db.tables.voting import BatchRow, ClickRow, SuggestionRow
from adscope.db.tables.voting import ClickState as ClickState
from adscope.services import scopes, votes
from adscope.services.scopes import Scope

# Built once, which takes longer than running them.
_INSERT = insert(ClickRow).returning(ClickRow.id)
_SUGGESTION = (
    select(BatchRow.id, SuggestionRow.side, SuggestionRow.query_id, BatchRow.closed_at)
    .join_from(SuggestionRow, BatchRow)
    .where(SuggestionRow.id == bindparam("id"), BatchRow.scope_id == bindparam("scope"))
)


@dataclass(frozen=True)
class Click:
    id: int
    scope_id: int
    batch_id: int
    side: Side
    suggestion_id: int
    rater: str
    state: ClickState


def record(
    db: Database,
    scope_id: int,
    suggestion_id: int,
    rater: str,
    vote: Vote | None,
    clicked_at: dt.datetime,
    may_vote: Callable[[Settings], bool],
) -> Click:
    """Store a vote, or with None an Undo. It is pending unless `may_vote` vouches for the rater."""
    with db.write() as session:
        scope = scopes.advance(session, scope_id)
        batch_id, side, query_id, is_open = _suggestion(session, scope_id, suggestion_id)
        state = ClickState.PENDING
        if may_vote(scope.settings):
            state = _admit(session, scope, query_id, is_open)
        click_id = session.connection().scalar(
            _INSERT,
            {
                "suggestion_id": suggestion_id,
                "rater": rater,
                "vote": vote,
                "clicked_at": clicked_at,
                "state": state,
            },
        )
        return Click(click_id or 0, scope_id, batch_id, side, suggestion_id, rater, state)


def settle(db: Database, click: Click, *, allowed: bool) -> ClickState:
    """Count or refuse a pending click, now that its rater has been checked."""
    with db.write() as session:
        scope = scopes.advance(session, click.scope_id)
        row = session.get_one(ClickRow, click.id)
        if row.state is ClickState.PENDING:
            *_, query_id, is_open = _suggestion(session, click.scope_id, click.suggestion_id)
            row.state = _admit(session, scope, query_id, is_open) if allowed else ClickState.REFUSED
        return row.state


def pending(db: Database, scope_id: int) -> list[Click]:
    with db.read() as session:
        rows = session.execute(
            select(ClickRow, SuggestionRow.batch_id, SuggestionRow.side)
            .join_from(ClickRow, SuggestionRow)
            .join(BatchRow)
            .where(BatchRow.scope_id == scope_id, ClickRow.state == ClickState.PENDING)
        )
        return [
            Click(row.id, scope_id, batch_id, side, row.suggestion_id, row.rater, row.state)
            for row, batch_id, side in rows
        ]


def is_first_on_pane(db: Database, click: Click) -> bool:
    with db.read() as session:
        first = session.scalar(
            select(func.min(ClickRow.id))
            .join(SuggestionRow)
            .where(
                SuggestionRow.batch_id == click.batch_id,
                SuggestionRow.side == click.side,
                ClickRow.rater == click.rater,
                votes.in_state(ClickState.COUNTED, ClickState.PENDING),
            )
        )
        return first == click.id


def _suggestion(session: Session, scope_id: int, suggestion_id: int) -> tuple[int, Side, int, bool]:
    found = session.connection().execute(_SUGGESTION, {"id": suggestion_id, "scope": scope_id})
    for batch_id, side, query_id, closed_at in found.all():
        return batch_id, side, query_id, closed_at is None
    raise AdScopeError("This batch no longer exists. `/adscope next` brings a new one.")


def _admit(session: Session, scope: Scope, query_id: int, is_open: bool) -> ClickState:
    if not is_open:
        return ClickState.LATE
    scopes.stamp(session, scope, [query_id])
    return ClickState.COUNTED
