"""Choosing the next batch's queries, and naming what drove each score."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from sqlalchemy import or_, select

from adscope.core import selection
from adscope.core.labels import Side
from adscope.core.models.corpus import Floats
from adscope.db.engine import Database
from adscope.db.tables.queries import QueryRow
from adscope.services import memory, scoring


@dataclass(frozen=True)
class Pick:
    query_id: int
    side: Side
    rsv: float
    probability: float
    close_call: bool
    # (word, weight), strongest first. The query's overall meaning is named `base.MEANING`.
    drivers: list[tuple[str, float]]
    # The whole score, part by part, for `why` to show while the batch is open.
    parts: list[tuple[str, float]]


@dataclass(frozen=True)
class Picks:
    threshold: float
    early: bool
    # The inclusion pane, then the exclusion pane, each surest first.
    rows: tuple[Pick, ...]


@memory.turn()
def pick(db: Database, scope_id: int, pool_ids: Iterable[int]) -> Picks:
    """Call it outside any transaction."""
    with scoring.current(db, scope_id) as learner:
        model = learner.model
        ranking = model.ranking()
        pool, method = learner.rows(pool_ids), learner.scope.settings.selection
        chosen = selection.select(model, pool, method, _stakes(db, learner))
        picks = []
        for row, side, close_call in chosen:
            parts = model.explain(model.corpus.texts[row], model.corpus.vectors[row])
            picks.append(
                Pick(
                    int(learner.query_ids[row]),
                    side,
                    float(ranking.rsv[row]),
                    float(ranking.probability(ranking.rsv[row])),
                    close_call,
                    parts.drivers(side),
                    parts.summary(),
                )
            )
        return Picks(ranking.threshold, model.early, tuple(picks))


def _stakes(db: Database, learner: scoring.Learner) -> Floats:
    """Each query's spend in average clicks, or its clicks if no report gave a cost."""
    with db.read() as session:
        clicked = session.connection().execute(
            select(QueryRow.id, QueryRow.cost, QueryRow.clicks).where(
                QueryRow.scope_id == learner.scope.id,
                QueryRow.present,
                or_(QueryRow.cost > 0, QueryRow.clicks > 0),
            )
        )
        figures = np.fromiter(map(tuple, clicked), (float, 3))
    ids, cost, clicks = np.nan_to_num(figures).clip(min=0).T
    spend = cost * clicks.clip(min=1).sum() / cost.sum() if cost.any() else clicks
    stakes = np.zeros(len(learner.query_ids))
    held = np.isin(ids, learner.query_ids)
    stakes[learner.query_ids.searchsorted(ids[held])] = spend[held]
    return stakes
