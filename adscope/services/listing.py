"""Every query with its score: the operator's view."""

from collections.abc import Iterator
from typing import NamedTuple

from adscope.core.consensus import Dispute
from adscope.core.labels import Label
from adscope.db.engine import Database
from adscope.services import queries, scopes, scoring


class ScoredQuery(NamedTuple):
    query: str
    impressions: int | None
    clicks: int | None
    cost: str | None
    conversions: str | None
    label: Label | None
    rsv: float | None
    probability: float | None
    dispute: Dispute | None


def scored_queries(db: Database, scope_id: int) -> Iterator[ScoredQuery]:
    scores = scoring.scores(db, scope_id)
    row_of = {query_id: row for row, query_id in enumerate(scores.query_ids.tolist())}
    rsv, probability = scores.rsv.tolist(), scores.probability.tolist()
    with db.read() as session:
        for query in queries.read(session, scopes.load(session, scope_id)):
            # Missing only if an import added the query a moment ago.
            row = row_of.get(query.id)
            yield ScoredQuery(
                query.text,
                query.impressions,
                query.clicks,
                _decimal(query.cost),
                _decimal(query.conversions),
                query.label,
                None if row is None else rsv[row],
                None if row is None else probability[row],
                query.dispute,
            )


def _decimal(number: float | None) -> str | None:
    """Two places as in a report, or up to the six that the broker keeps."""
    if number is None:
        return None
    digits = f"{number:.6f}"
    return digits[:-4] + digits[-4:].rstrip("0")
