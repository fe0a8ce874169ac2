"""The Binary Independence Model of Çoğalmış (2015), chapter 3, kept as counts.

Counts make the Beta update of equations 3.6 and 3.7 exact, free of order and reversible.
"""

from collections.abc import Mapping

import numpy as np

from adscope.core.labels import Example
from adscope.core.models.base import Explanation, Model, Ranking
from adscope.core.models.calibration import fit_line
from adscope.core.models.corpus import Corpus, Floats, Rows, Singles, Vectors

# What an unlabeled query adds to the relevant and the non-relevant counts. The second is u's
# weak background. The first starts p from the account's own words: without it, an account
# with few labels would rank its commonest words lowest.
BACKGROUND = np.array([0.02, 0.05])
# A word that nobody has judged leans a little to non-relevant, the rarer the more.
SMOOTHING = np.array([0.8, 1.0])
# The thesis has no uncertainty; selection needs some idea of it.
RSV_VARIANCE = 20.0


def _shares(example: Example | None) -> Floats:
    if example is None:
        return BACKGROUND
    target, weight = example
    return np.array([target * weight, (1 - target) * weight])


def _log_odds_ratio(holding: Floats, totals: Floats) -> Floats:
    """Equation 3.1, from each class's count of queries with the word and of all queries."""
    # Split by class size: equal halves would make every rare word vote for the rarer class.
    smoothing = SMOOTHING * (totals + 0.5) / (totals.sum(axis=-1, keepdims=True) + 1)
    odds = np.log((holding + smoothing) / (totals - holding + 0.5))
    return np.asarray(odds[..., 0] - odds[..., 1])


class Thesis(Model):
    def __init__(self, corpus: Corpus, examples: Mapping[int, Example]) -> None:
        super().__init__(corpus, examples)
        rows, targets, weights = self.evidence()
        shares = np.tile(BACKGROUND, (len(corpus), 1))
        shares[rows] = np.column_stack([targets, 1 - targets]) * weights[:, None]
        self._holding: Floats = corpus.words.T @ shares
        self._totals: Floats = shares.sum(axis=0)

    def explain(self, text: str, vector: Vectors | None = None) -> Explanation:
        weights = []
        for word in dict.fromkeys(text.split()):
            column = self.corpus.vocabulary.get(word)
            holding = np.zeros(2) if column is None else self._holding[column]
            weights.append((word, float(_log_odds_ratio(holding, self._totals))))
        return Explanation(tuple(weights))

    def kernel(self, rows: Rows) -> Singles:
        words = self.corpus.words[rows]
        scale = np.sqrt(RSV_VARIANCE / np.maximum(words.sum(axis=1), 1))
        scaled = (words * scale[:, None]).astype(np.float32)
        return np.asarray((scaled @ scaled.T).toarray())

    def _update(self, row: int, old: Example | None, new: Example | None) -> None:
        change = _shares(new) - _shares(old)
        self._holding[self.corpus.words_of(row)] += change
        self._totals += change

    def _rank(self) -> Ranking:
        rsv = np.asarray(self.corpus.words @ _log_odds_ratio(self._holding, self._totals))
        rows, targets, weights = self.evidence()
        own = np.column_stack([targets, 1 - targets]) * weights[:, None]
        # A Reject draws its query towards the threshold, and must not move that too.
        sided = targets != 0.5
        threshold, slope = self._fit_threshold(rsv, rows[sided], own[sided])
        torn = (targets > 0) & (targets < 1)
        rsv[rows[torn]] = self._in_doubt(rows[torn], own[torn], targets[torn], threshold)
        return Ranking(rsv, threshold, slope)

    def _in_doubt(self, rows: Rows, own: Floats, targets: Floats, threshold: float) -> Floats:
        """The RSV of queries whose target is neither 0 nor 1.

        Half a count on each side need not bring a sum of words nearer the threshold. So a target
        of 1/2 is put towards it from the unlabeled score, short of where either label would be.
        """
        low, unlabeled, high = (
            self._without(rows, own - shares) for shares in ([0, 1], BACKGROUND, [1, 0])
        )
        middle = (unlabeled + np.clip(threshold, low, high)) / 2
        end = np.where(targets < 0.5, low, high)
        return np.asarray(middle + np.abs(2 * targets - 1) * (end - middle))

    def _fit_threshold(self, rsv: Floats, rows: Rows, own: Floats) -> tuple[float, float]:
        """Fitted on leave-one-out scores, since a query's own label flatters its RSV."""
        centre = float(np.median(rsv)) if len(rsv) else 0.0
        if self.early:
            return centre, 1.0
        weights = own.sum(axis=1)
        held_out = self._without(rows, own - BACKGROUND)
        return fit_line(held_out, own[:, 0] / weights, weights, centre)

    def _without(self, rows: Rows, shares: Floats) -> Floats:
        """Each row's RSV, had it added that much less to the counts."""
        owners, columns = self.corpus.words[rows].nonzero()
        removed = shares[owners]
        weights = _log_odds_ratio(self._holding[columns] - removed, self._totals - removed)
        return np.bincount(owners, weights, len(rows)).astype(float)
