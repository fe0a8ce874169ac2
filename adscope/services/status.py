"""Where a scope stands."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import func, select

from adscope.core.labels import Label
from adscope.db.engine import Database
from adscope.db.tables.queries import QueryRow
from adscope.db.tables.voting import BatchRow, SuggestionRow
from adscope.services import disputes, queries, scopes, votes


@dataclass(frozen=True)
class Status:
    queries: int
    cost: float | None
    labels: Counter[Label]
    labeled_cost: float
    disputes: int
    open_batch_ids: list[int]
    open_queries: int
    raters: int
    own_votes: int


def of_scope(db: Database, scope_id: int, viewer: str) -> Status:
    with db.read() as session:
        scope = scopes.load(session, scope_id)
        count, cost = session.execute(
            select(func.count(), func.sum(QueryRow.cost)).where(
                QueryRow.scope_id == scope_id, QueryRow.present
            )
        ).one()
        judged = list(queries.read(session, scope, queries.JUDGED))
        offered = session.scalars(
            select(SuggestionRow.batch_id)
            .join(BatchRow)
            .where(BatchRow.scope_id == scope_id, votes.OPEN)
        ).all()
        cast = votes.read(session, scope_id, votes.OPEN)
    return Status(
        queries=count,
        cost=cost,
        labels=Counter(query.label for query in judged if query.label),
        labeled_cost=sum(query.cost or 0 for query in judged if query.label),
        disputes=disputes.waiting(db, scope, limit=0).total,
        open_batch_ids=sorted(set(offered)),
        open_queries=len(offered),
        raters=len({vote.rater for vote in cast}),
        own_votes=sum(vote.rater == viewer for vote in cast),
    )
