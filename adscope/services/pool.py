"""Which queries a batch may offer."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from adscope.core.consensus import Decision, worth_another_look
from adscope.db.engine import Database
from adscope.db.tables.queries import QueryRow
from adscope.db.tables.voting import BatchRow, SuggestionRow
from adscope.services import blocked, queries, recount, scopes, votes
from adscope.services.scopes import Scope

IN_OPEN_BATCH = QueryRow.id.in_(select(SuggestionRow.query_id).join(BatchRow).where(votes.OPEN))


def query_ids(db: Database, scope_id: int) -> list[int]:
    """The undecided queries that no live negative or accepted phrase deals with already."""
    recount.catch_up(db, scope_id)
    with db.read() as session:
        scope = scopes.load(session, scope_id)
        undecided = _undecided(session, scope)
    dealt_with = blocked.query_ids(db, scope)
    return [query_id for query_id in undecided if query_id not in dealt_with]


def _undecided(session: Session, scope: Scope) -> list[int]:
    """Unlabeled queries, and watched ones that have grown dear, unless they are on offer now."""
    available = (QueryRow.scope_id == scope.id, QueryRow.present, ~IN_OPEN_BATCH)
    unlabeled = session.connection().scalars(select(QueryRow.id).where(*available, ~queries.JUDGED))
    watched = session.execute(
        select(QueryRow.id, QueryRow.cost, QueryRow.cost_when_decided).where(
            *available,
            QueryRow.decision == Decision.WATCH,
            QueryRow.ruling.is_(None),
            QueryRow.status.is_(None),
            ~QueryRow.converted,
        )
    ).all()
    average_click = _average_click(session, scope) if watched else 0
    return [
        *unlabeled,
        *(
            query_id
            for query_id, cost, cost_then in watched
            if worth_another_look(cost or 0, cost_then or 0, average_click)
        ),
    ]


def _average_click(session: Session, scope: Scope) -> float:
    cost, clicks = session.execute(
        select(func.sum(QueryRow.cost), func.sum(QueryRow.clicks)).where(
            QueryRow.scope_id == scope.id, QueryRow.present, QueryRow.clicks > 0
        )
    ).one()
    return (cost or 0) / int(clicks or 1)
