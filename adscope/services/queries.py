"""Reading queries with their labels."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import ColumnElement, or_, select, true
from sqlalchemy.orm import Session

from adscope.core.consensus import Decision, Dispute, resolve
from adscope.core.labels import Label, Status
from adscope.core.text import holds_term
from adscope.db.tables.queries import QueryRow
from adscope.services.scopes import Scope

# True of every query that has a label or a dispute.
JUDGED = or_(
    QueryRow.converted,
    QueryRow.status.is_not(None),
    QueryRow.decision.is_not(None),
    QueryRow.ruling.is_not(None),
)


class Query(NamedTuple):
    id: int
    text: str
    impressions: int | None
    clicks: int | None
    cost: float | None
    conversions: float | None
    converted: bool
    status: Status | None
    decision: Decision | None
    ruling: Label | None
    label: Label | None
    dispute: Dispute | None


def read(
    session: Session, scope: Scope, *where: ColumnElement[bool], absent_too: bool = False
) -> Iterator[Query]:
    """The scope's present queries in id order, streamed."""
    columns = [getattr(QueryRow, name) for name in Query._fields[:-2]]
    rows = session.connection().execute(
        select(*columns)
        .where(QueryRow.scope_id == scope.id, true() if absent_too else QueryRow.present, *where)
        .order_by(QueryRow.id)
        .execution_options(yield_per=5000)
    )
    for row in rows:
        _, text, _, _, _, _, converted, status, decision, ruling = row
        verdict: tuple[Label | None, Dispute | None] = (None, None)
        if converted or status or decision or ruling:
            verdict = resolve(
                ruling=ruling,
                converted=converted,
                decision=decision,
                status=status,
                protected=bool(decision) and holds_term(text, scope.settings.protected),
            )
        yield Query._make((*row, *verdict))
