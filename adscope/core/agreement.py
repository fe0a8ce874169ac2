"""How far raters agree, when not everyone rates everything.

Only items with two or more ratings count. Fleiss' kappa, Randolph's kappa and AC1 follow Gwet's
generalisation to uneven numbers of raters: every item weighs the same, both in the observed
agreement and in the class shares. With even numbers that is Fleiss' own formula.

A figure that the ratings do not define is None.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

RESAMPLES = 1000
# Resampling fewer items than this gives an interval that looks far surer than it is.
FEWEST_FOR_INTERVAL = 5
_ITEMS_AT_ONCE = 2048
_BANDS = (
    (-0.01, "poor"),
    (0.2, "slight"),
    (0.4, "fair"),
    (0.6, "moderate"),
    (0.8, "substantial"),
    (1.0, "almost perfect"),
)


@dataclass(frozen=True)
class Ratings:
    """One entry per rating, at most one per item and rater. Raters and classes count from 0."""

    item: Ints
    rater: Ints
    choice: Ints
    classes: int

    def where(self, keep: NDArray[np.bool_]) -> "Ratings":
        return Ratings(self.item[keep], self.rater[keep], self.choice[keep], self.classes)

    @cached_property
    def row(self) -> Ints:
        """Each rating's row in `counts`."""
        return np.unique(self.item, return_inverse=True)[1]

    @cached_property
    def counts(self) -> Ints:
        """How many raters put each item (row) in each class (column)."""
        cells = (self.row.max(initial=-1) + 1) * self.classes
        flat = np.bincount(self.row * self.classes + self.choice, minlength=cells)
        return flat.reshape(-1, self.classes)


@dataclass(frozen=True)
class Team:
    items: int
    shares: tuple[float, ...]
    observed: float | None
    fleiss: float | None
    randolph: float | None
    alpha: float | None
    ac1: float | None


@dataclass(frozen=True)
class Pair:
    raters: tuple[int, int]
    items: int
    cohen: float | None
    scott: float | None


def team(ratings: Ratings) -> Team:
    """The figures for all raters together."""
    patterns, frequency = _patterns(ratings)
    items = int(frequency.sum())
    if not items:
        return Team(0, (), None, None, None, None, None)
    shares = frequency @ (patterns / patterns.sum(axis=1, keepdims=True)) / items
    figures = _coefficients(patterns, frequency[np.newaxis])
    return Team(
        items,
        tuple(shares.tolist()),
        **{name: _defined(values[0]) for name, values in figures.items()},
    )


def intervals(ratings: Ratings) -> dict[str, tuple[float, float]]:
    """95% percentile bootstrap intervals over items, by the names of `Team`'s figures.

    The seed is fixed, so the same votes always give the same interval.
    """
    patterns, frequency = _patterns(ratings)
    items = frequency.sum()
    if items < FEWEST_FOR_INTERVAL:
        return {}
    # Resampling items only changes how often each pattern occurs, which one draw can say.
    resamples = np.random.default_rng(0).multinomial(items, frequency / items, RESAMPLES)
    found = {}
    for name, values in _coefficients(patterns, resamples).items():
        if not np.isnan(values).all():
            low, high = np.nanpercentile(values, [2.5, 97.5])
            found[name] = (float(low), float(high))
    return found


def pairs(ratings: Ratings) -> list[Pair]:
    """The figures for every two raters who share an item, on the items that they share."""
    tables = _cross_tables(ratings)
    shared = tables.sum(axis=(2, 3))
    total = np.maximum(shared, 1)
    observed = np.trace(tables, axis1=2, axis2=3) / total
    first, second = (tables.sum(axis=axis) / total[..., np.newaxis] for axis in (3, 2))
    cohen = _beyond_chance(observed, (first * second).sum(axis=2))
    scott = _beyond_chance(observed, (((first + second) / 2) ** 2).sum(axis=2))
    return [
        Pair(two, int(shared[two]), _defined(cohen[two]), _defined(scott[two]))
        for two in combinations(range(len(tables)), 2)
        if shared[two]
    ]


def against_the_rest(ratings: Ratings, lenient: int) -> dict[int, tuple[float, float]]:
    """Each rater's agreement with the others, and strictness, on the items that they share.

    Agreement is the share of the others who chose the same. Strictness is how much more often
    the others chose the `lenient` class. Both are means over items, so who happened to be there
    on an easy day makes no difference.
    """
    shared = ratings.where(ratings.counts.sum(axis=1)[ratings.row] > 1)
    others = shared.counts.sum(axis=1)[shared.row] - 1
    was_lenient = shared.choice == lenient
    same = (shared.counts[shared.row, shared.choice] - 1) / others
    gap = (shared.counts[shared.row, lenient] - was_lenient) / others - was_lenient
    items, agreeing, gaps = (np.bincount(shared.rater, weights) for weights in (None, same, gap))
    return {
        int(rater): (float(agreeing[rater] / items[rater]), float(gaps[rater] / items[rater]))
        for rater in np.flatnonzero(items)
    }


def commonest_clash(ratings: Ratings) -> tuple[int, int, float] | None:
    """The two classes that raters most often split between, and their share of all such splits."""
    clashes = np.triu(ratings.counts.T @ ratings.counts, 1)
    if not clashes.any():
        return None
    first, second = divmod(int(clashes.argmax()), ratings.classes)
    return first, second, float(clashes.max() / clashes.sum())


def band(kappa: float) -> str:
    """Landis and Koch's word for a kappa, as it reads to two decimals."""
    return next(word for top, word in _BANDS if round(kappa, 2) <= top)


def _patterns(ratings: Ratings) -> tuple[Ints, Ints]:
    """The distinct rows of `counts` with two ratings or more, and how often each occurs."""
    counts = ratings.counts[ratings.counts.sum(axis=1) > 1]
    keys = counts @ (counts.max(initial=0) + 1) ** np.arange(ratings.classes)
    _, first, frequency = np.unique(keys, return_index=True, return_counts=True)
    return counts[first], frequency


def _coefficients(patterns: Ints, frequencies: Ints) -> dict[str, Floats]:
    """Every team figure, for each row of pattern frequencies."""
    classes = patterns.shape[1]
    raters = patterns.sum(axis=1)
    agreeing = (patterns * (patterns - 1)).sum(axis=1) / (raters * (raters - 1))
    weights = frequencies.astype(np.float64)
    items = weights.sum(axis=1)
    observed = weights @ agreeing / items
    shares = weights @ (patterns / raters[:, np.newaxis]) / items[:, np.newaxis]
    chance = (shares**2).sum(axis=1)
    # Alpha weighs ratings, not items, and draws its chance pair without replacement.
    by_class = weights @ patterns
    votes = by_class.sum(axis=1)
    return {
        "observed": observed,
        "fleiss": _beyond_chance(observed, chance),
        "randolph": _beyond_chance(observed, np.full_like(observed, 1 / classes)),
        "alpha": _beyond_chance(
            weights @ (agreeing * raters) / votes,
            (by_class * (by_class - 1)).sum(axis=1) / (votes * (votes - 1)),
        ),
        "ac1": _beyond_chance(observed, (1 - chance) / (classes - 1)),
    }


def _cross_tables(ratings: Ratings) -> Floats:
    """[a, b, i, j] is the number of items that rater a put in class i and rater b in class j."""
    raters, classes = int(ratings.rater.max(initial=-1)) + 1, ratings.classes
    chosen = np.zeros((len(ratings.counts), raters * classes), np.bool_)
    chosen[ratings.row, ratings.rater * classes + ratings.choice] = True
    tables = np.zeros((raters * classes, raters * classes))
    for start in range(0, len(chosen), _ITEMS_AT_ONCE):
        part = chosen[start : start + _ITEMS_AT_ONCE].astype(np.float32)
        tables += part.T @ part
    return tables.reshape(raters, classes, raters, classes).transpose(0, 2, 1, 3)


def _beyond_chance(observed: Floats, chance: Floats) -> Floats:
    """NaN where chance alone would give full agreement."""
    beyond: Floats = (observed - chance) / np.where(chance < 1 - 1e-12, 1 - chance, np.nan)
    return np.minimum(beyond, 1.0)


def _defined(value: float) -> float | None:
    return None if np.isnan(value) else float(value)
