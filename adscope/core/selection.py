"""Which queries a batch asks about."""

from typing import NamedTuple

import numpy as np

from adscope.core.labels import Side
from adscope.core.models.base import Model, Ranking
from adscope.core.models.corpus import Rows

PANE = 10


class Choice(NamedTuple):
    row: int
    side: Side
    # The model would have put it on the other side, but this pane had room.
    close_call: bool


def select(model: Model, pool: Rows, method: str) -> list[Choice]:
    """A batch from the pool: the inclusion pane, then the exclusion pane, each surest first."""
    ranking = model.ranking()
    if len(pool) > 2 * PANE:
        ranked = pool[np.argsort(ranking.rsv[pool], kind="stable")]
        pool = np.concatenate([ranked[:PANE], ranked[-PANE:]])
    return _panes(pool, ranking)


def _panes(rows: Rows, ranking: Ranking) -> list[Choice]:
    ranked: list[int] = rows[np.argsort(-ranking.rsv[rows], kind="stable")].tolist()
    above = {row for row in ranked if ranking.rsv[row] > ranking.threshold}
    # The odd one out of a short batch goes where the model would put it.
    half = (len(ranked) + (len(above) > len(ranked) // 2)) // 2
    return [
        *(Choice(row, Side.INCLUDE, row not in above) for row in ranked[:half]),
        *(Choice(row, Side.EXCLUDE, row in above) for row in reversed(ranked[half:])),
    ]
