"""Choosing the questions by TED, and ranking by Gaussian kernel regression on their answers.

Unlike the paper's, the regression starts from a weighted sum of the features and learns only how
the answers differ from it. So there is a ranking before any answer, and ten cannot wreck it.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from adscope.core.keywords import terms
from adscope.core.keywords.features import SEARCHED, Sheet
from adscope.core.models.corpus import Floats, unit
from adscope.core.ted import Design

# Whether the candidate in each row is relevant.
Answers = Mapping[int, bool]

QUESTIONS = 10
# The starting guess. TF and TF-IDF chose the candidates, and say little more about them.
WEIGHTS = {
    "inverse_tf": 1.5,
    "snippet_similarity": 1.0,
    "common_urls": 0.3,
    "meaning": 1.5,
    "rsv": 1.5,
}
_USUAL_SHARE = 0.35
_PER_DEVIATION = 0.1
# Prior variances: of each kernel's term, of the share that is relevant, and of one answer.
_KERNEL = 0.7
_SHARE = 0.3
_NOISE = 0.3
_WIDTH = 4.0
_SHARPNESS = 2.0
# The seed as a keyword already reaches many searches that repeat its words. Each candidate that
# does so counts for less than the last, and for half after this many.
_REPEATS = 100


def standardised(features: Mapping[str, Floats]) -> dict[str, Floats]:
    """Each feature at mean 0 and deviation 1. What no search measured is estimated."""
    even = {name: _evened(name, values) for name, values in features.items()}
    free = [values for name, values in even.items() if name not in SEARCHED]
    known = np.column_stack([np.ones(len(free[0])), *map(_standard, free)])
    for values in even.values():
        missing = np.isnan(values)
        if missing.all():
            values[:] = 0
        elif missing.any():
            # A ridge, because only the best candidates were searched for, and perhaps few.
            seen, middle = known[~missing], values[~missing].mean()
            centre = seen.mean(axis=0)
            seen = seen - centre
            ridge = seen.T @ seen + 10 * np.eye(known.shape[1])
            slopes = np.linalg.solve(ridge, seen.T @ (values[~missing] - middle))
            values[missing] = middle + (known[missing] - centre) @ slopes
    return {name: _standard(values) for name, values in even.items()}


def _evened(name: str, values: Floats) -> Floats:
    """Counts and shares have long tails, which would otherwise set every distance."""
    if name in SEARCHED:
        return np.sqrt(values)
    return np.log1p(values) if name in ("tf", "tfidf") else values.copy()


def _standard(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / (values.std() + 1e-9))


def promise(features: Mapping[str, Floats]) -> Floats:
    """How good each candidate looks before any answer, from whichever features there are."""
    scaled = standardised(features)
    total = sum(WEIGHTS.get(name, 0) * values for name, values in scaled.items())
    # TF-IDF breaks ties, and decides alone where there is nothing else.
    return _standard(total + 0.01 * scaled["tfidf"])


def gaussian(points: Floats, width: float) -> Floats:
    squares = np.square(points).sum(axis=1)
    distances = squares[:, None] + squares - 2 * points @ points.T
    return np.asarray(np.exp(-np.maximum(distances, 0) / (2 * width**2)))


class Ranker:
    def __init__(self, seed: str, sheet: Sheet) -> None:
        self._promise = promise(sheet.features)
        points = np.column_stack(list(standardised(sheet.features).values()))
        self._kernel = _KERNEL * gaussian(points, _WIDTH)
        if sheet.vectors.size:
            vectors = unit(sheet.vectors)
            centred = unit(vectors - vectors.mean(axis=0)).astype(float)
            self._kernel += _KERNEL * gaussian(centred, _SHARPNESS**-0.5)
        of_seed = set(terms.stems(seed))
        self._repeats = np.array([not of_seed.isdisjoint(terms.stems(t)) for t in sheet.texts])

    def questions(self, answers: Answers, among: Sequence[int]) -> list[int]:
        """Those of the rows whose answers would say most about the promising candidates."""
        rows = [*answers, *(row for row in among if row not in answers)]
        importance = np.exp(np.minimum(self._promise[rows], 1))
        design = Design(self._kernel[np.ix_(rows, rows)], _NOISE, importance)
        for at in range(len(answers)):
            design.take(at)
        return [rows[at] for at in design.pick(QUESTIONS)]

    def scores(self, answers: Answers) -> Floats:
        """From 0 to 1. An answered candidate gets its answer."""
        rows, said = list(answers), np.array(list(answers.values()), dtype=float)
        guess = _USUAL_SHARE + _PER_DEVIATION * self._promise
        kernel = self._kernel[:, rows] + _SHARE
        guess += kernel @ np.linalg.solve(
            kernel[rows] + _NOISE * np.eye(len(rows)), said - guess[rows]
        )
        # The logistic curve that follows the guess most closely around one half.
        scores: Floats = 1 / (1 + np.exp(2 - 4 * guess))
        best = np.argsort(-scores, kind="stable")
        repeating = best[self._repeats[best]]
        scores[repeating] *= 0.5 ** (np.arange(len(repeating)) / _REPEATS)
        scores[rows] = said
        return scores
