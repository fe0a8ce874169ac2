"""What the database teaches the model."""

from sqlalchemy import func, or_, select
from sqlalchemy.orm import Session

from adscope.core import consensus
from adscope.core.labels import Example
from adscope.db.tables.queries import QueryRow
from adscope.services import queries, votes
from adscope.services.scopes import Scope


def surprising_clicks(session: Session, scope: Scope) -> float | None:
    """Past this many clicks, a query should have converted. It changes only with the edition."""
    clicks, conversions = session.execute(
        select(func.sum(QueryRow.clicks), func.sum(QueryRow.conversions)).where(
            QueryRow.scope_id == scope.id,
            QueryRow.present,
            QueryRow.clicks.is_not(None),
            QueryRow.conversions.is_not(None),
        )
    ).one()
    return consensus.clicks_to_expect_a_conversion(float(clicks or 0), conversions or 0)


def examples(
    session: Session, scope: Scope, surprising: float | None, since_revision: int | None = None
) -> dict[int, Example | None]:
    """Each query's example by its id: all of them, or those touched after a revision.

    None means that the query teaches nothing, as after an Undo.
    """
    touched = QueryRow.revision > (since_revision or 0)
    wanted = touched
    if since_revision is None:
        wanted = or_(touched, queries.JUDGED, QueryRow.clicks > int(surprising or 2**62))
    voted = votes.labels_by_query(votes.read(session, scope.id, touched))
    return {
        query.id: consensus.example(
            query.label,
            settled=bool(query.ruling or query.converted),
            votes=voted.get(query.id, ()),
            never_converts=(
                surprising is not None
                and query.conversions == 0
                and (query.clicks or 0) > surprising
            ),
        )
        for query in queries.read(session, scope, wanted)
    }
