"""Near-identical queries that were decided in opposite ways."""

from dataclasses import dataclass

from adscope.core import twins
from adscope.core.labels import Label
from adscope.db.engine import Database
from adscope.services import queries, scopes
from adscope.services.queries import Query


@dataclass(frozen=True)
class Inconsistency:
    relevant: Query
    non_relevant: Query

    @property
    def cost(self) -> float:
        return (self.relevant.cost or 0) + (self.non_relevant.cost or 0)


def find(db: Database, scope_id: int) -> list[Inconsistency]:
    """Dearest first, each non-relevant query once, beside its dearest relevant twin.

    Labels come from closed batches, so this shows no open vote. A manager's ruling against a
    query settles its pair: the manager has seen it and means the difference.
    """
    with db.read() as session:
        judged = list(queries.read(session, scopes.load(session, scope_id), queries.JUDGED))
    good = [query for query in judged if query.label is Label.RELEVANT]
    bad = [query for query in judged if query.label is Label.NON_RELEVANT and not query.ruling]
    pairs = twins.across([query.text for query in good], [query.text for query in bad])
    found = sorted((Inconsistency(good[g], bad[b]) for g, b in pairs), key=lambda pair: -pair.cost)
    dearest: dict[int, Inconsistency] = {}
    for pair in found:
        dearest.setdefault(pair.non_relevant.id, pair)
    return list(dearest.values())
