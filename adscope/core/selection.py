"""Which queries a batch asks about."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve_triangular

from adscope.core import twins
from adscope.core.labels import Side
from adscope.core.models.base import Model, Ranking
from adscope.core.models.corpus import Floats, Rows
from adscope.core.ted import Design
from adscope.core.text import holds_term

Mask = NDArray[np.bool_]

PANE = 10
# TED weighs this many unlabeled queries, given at most this many labeled ones.
SAMPLE = 800
GIVEN = 800
# Each end of the ranking puts this many queries forward for its half of a pane.
FRONT = 100
# Two queries whose scores are this correlated say the same thing.
DUPLICATE = 0.75


class Choice(NamedTuple):
    row: int
    side: Side
    # The model would have put it on the other side, but this pane had room.
    close_call: bool


def select(model: Model, pool: Rows, method: str, stakes: Floats | None = None) -> list[Choice]:
    """A batch from the pool: the inclusion pane, then the exclusion pane, each surest first.

    `stakes` holds each row's spend, in average clicks.
    """
    ranking = model.ranking()
    ranked = pool[np.argsort(-ranking.rsv[pool], kind="stable")]
    if len(pool) <= 2 * PANE:
        return _panes(ranked, ranking)
    if method == "extremes":
        return _panes(np.concatenate([ranked[:PANE], ranked[-PANE:]]), ranking)
    if method == "informative":
        return _panes(_informative(model, ranked), ranking)
    money = np.zeros(len(pool)) if stakes is None else stakes[ranked]
    return _panes(_balanced(model, ranked, 1 + money), ranking)


def _panes(rows: Rows, ranking: Ranking) -> list[Choice]:
    ranked: list[int] = rows[np.argsort(-ranking.rsv[rows], kind="stable")].tolist()
    above = {row for row in ranked if ranking.rsv[row] > ranking.threshold}
    # The odd one out of a short batch goes where the model would put it.
    half = (len(ranked) + (len(above) > len(ranked) // 2)) // 2
    return [
        *(Choice(row, Side.INCLUDE, row not in above) for row in ranked[:half]),
        *(Choice(row, Side.EXCLUDE, row in above) for row in reversed(ranked[half:])),
    ]


def _informative(model: Model, ranked: Rows) -> Rows:
    rows = ranked[_sample(_doubt(model.ranking(), ranked), SAMPLE)]
    shortlist = _Shortlist(model, rows)
    for _ in range(2 * PANE):
        shortlist.take_informative(np.ones(len(rows), dtype=bool))
    return rows[shortlist.taken]


def _balanced(model: Model, ranked: Rows, worth: Floats) -> Rows:
    """Half of each pane from its end of the ranking, and half by TED from its side."""
    top, bottom = _sides(model, ranked)
    # The most extreme queries that matter: a hundred clicks' spend reaches halfway in.
    claim = np.zeros(len(ranked))
    for side in (top, bottom):
        claim[side] = worth[side] * np.linspace(1, 0, len(side)) ** 7
    doubt = _doubt(model.ranking(), ranked) * worth

    both = np.concatenate([top, bottom])
    chosen = [both[_sample(doubt[both], SAMPLE - 2 * FRONT)]]
    for side in (top, bottom):
        chosen.append(side[np.argsort(-claim[side], kind="stable")[:FRONT]])
        chosen.append(side[_sample(doubt[side], FRONT)])
    places = np.unique(np.concatenate(chosen))

    # Excluding a protected term would only raise a dispute, so it is the last resort.
    texts, protected = model.corpus.texts, model.corpus.profile.protected
    including, excluding = places < len(top), places >= len(top)
    safe = excluding & [not holds_term(texts[row], protected) for row in ranked[places]]

    shortlist = _Shortlist(model, ranked[places], worth[places])
    for turn in range(PANE):
        for among in (including, safe if safe.sum() >= PANE else excluding):
            if turn < PANE // 2:
                shortlist.take_strongest(among, claim[places])
            else:
                shortlist.take_informative(among)
    return np.take(ranked, places[shortlist.taken])


def _sides(model: Model, ranked: Rows) -> tuple[Rows, Rows]:
    """The places in the ranking that each pane may draw on, from its end inwards."""
    ranking, size = model.ranking(), len(ranked)
    above = int((ranking.rsv[ranked] > ranking.threshold).sum())
    # A side that runs short borrows the nearest ranks, with some to spare for duplicates.
    room = min(2 * PANE, size // 2)
    if not PANE <= above <= size - PANE:
        above = min(max(above, room), size - room)
    below = size - above
    if model.early:
        # The threshold is still a guess, and a wrong negative costs customers.
        below = min(below, max(size // 5, room))
    return np.arange(above), size - 1 - np.arange(below)


class _Shortlist:
    """Queries taken one at a time, each in the light of those before it."""

    def __init__(self, model: Model, rows: Rows, worth: Floats | float = 1.0) -> None:
        self.taken: list[int] = []
        ranking = model.ranking()
        labeled, _, weights = model.evidence()
        # A label that the model would have guessed anyway tells it next to nothing.
        information = weights * _doubt(ranking, labeled)
        given = np.argsort(-information, kind="stable")[:GIVEN]
        kernel = model.kernel(np.concatenate([rows, labeled[given]]))
        size = len(rows)
        self._prior = kernel[:size, :size]
        noisy = kernel[size:, size:] + np.diag(1 / information[given].astype(np.float32))
        known = solve_triangular(np.linalg.cholesky(noisy), kernel[size:, :size], lower=True)
        doubt = _doubt(ranking, rows)
        self._design = Design(self._prior - known.T @ known, 1 / doubt, np.sqrt(doubt))
        self._bonus = np.sqrt(worth)
        self._texts = [model.corpus.texts[row] for row in rows]
        self._spellings: set[str] = set()
        # Each query's highest correlation with one already taken.
        self._overlap = np.zeros(size)

    def take_strongest(self, among: Mask, claim: Floats) -> None:
        self._take(among, claim * (1 - self._overlap))

    def take_informative(self, among: Mask) -> None:
        self._take(among, self._design.gains() * self._bonus)

    def _take(self, among: Mask, merit: Floats) -> None:
        """The best query that repeats none taken; or, if they all do, the best."""
        free = np.setdiff1d(np.flatnonzero(among), self.taken)
        order: list[int] = free[np.argsort(-merit[free], kind="stable")].tolist()
        item = next(filter(self._is_new, order), order[0])
        self.taken.append(item)
        self._design.take(item)
        self._spellings |= twins.spellings(self._texts[item])
        spread = np.sqrt(self._prior.diagonal() + 1e-9)
        self._overlap = np.maximum(self._overlap, self._prior[item] / spread / spread[item])

    def _is_new(self, item: int) -> bool:
        distinct = bool(self._overlap[item] < DUPLICATE)
        return distinct and self._spellings.isdisjoint(twins.spellings(self._texts[item]))


def _doubt(ranking: Ranking, rows: Rows) -> Floats:
    p = ranking.probability(ranking.rsv[rows])
    return p * (1 - p) + 1e-6


def _sample(weights: Floats, size: int) -> Rows:
    """Positions drawn without replacement. Seeded: the same state gives the same batch."""
    keys = np.random.default_rng(0).exponential(size=len(weights)) / weights
    return np.argpartition(keys, size)[:size] if size < len(keys) else np.arange(len(keys))
