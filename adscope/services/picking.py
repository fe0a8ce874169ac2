"""Choosing the next batch's queries, and naming what drove each score."""

from collections.abc import Iterable
from dataclasses import dataclass

from adscope.core import selection
from adscope.core.labels import Side
from adscope.db.engine import Database
from adscope.services import scoring


@dataclass(frozen=True)
class Pick:
    query_id: int
    side: Side
    rsv: float
    close_call: bool
    # (word, weight), strongest first. The query's overall meaning is named `base.MEANING`.
    drivers: list[tuple[str, float]]


@dataclass(frozen=True)
class Picks:
    threshold: float
    early: bool
    # The inclusion pane, then the exclusion pane, each surest first.
    rows: tuple[Pick, ...]


def pick(db: Database, scope_id: int, pool_ids: Iterable[int]) -> Picks:
    """Call it outside any transaction."""
    with scoring.current(db, scope_id) as learner:
        model = learner.model
        ranking = model.ranking()
        chosen = selection.select(model, learner.rows(pool_ids), learner.scope.settings.selection)
        rows = tuple(
            Pick(
                int(learner.query_ids[row]),
                side,
                float(ranking.rsv[row]),
                close_call,
                model.explain(model.corpus.texts[row]).drivers(side),
            )
            for row, side, close_call in chosen
        )
        return Picks(ranking.threshold, model.early, rows)
