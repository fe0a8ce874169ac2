"""The hybrid model's word features: each word's runs of four letters, weighted by rarity.

Runs let a plural or a misspelling share the weight of the word that the team has judged.
"""

from collections import defaultdict
from math import log, sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from adscope.core.models.corpus import Corpus, Floats, Rows, incidence

_RUN = 4
_LONGEST_WORD = 40
# The first feature is no run: it says how usual the words are in this account.
USUAL = 0


def _runs(word: str) -> list[str]:
    padded = f" {word[:_LONGEST_WORD]} "
    return [padded[at : at + _RUN] for at in range(max(len(padded) - _RUN, 0) + 1)]


class Spelling:
    """A query's features are the sum of its words', with a prior variance near `variance`."""

    def __init__(self, corpus: Corpus, variance: float) -> None:
        self._corpus = corpus
        self._scale = sqrt(variance)
        holders = np.bincount(corpus.words.indices, minlength=len(corpus.vocabulary))
        self._rarity = 1 + np.log((1 + len(corpus)) / (1 + holders))
        self._usual_rarity = float(holders @ self._rarity / max(holders.sum(), 1))
        self._columns, runs = incidence(map(_runs, corpus.vocabulary))
        runs = runs * (self._scale * self._rarity / np.sqrt(runs.sum(axis=1)))[:, None]
        usual = csr_array((self._usual_rarity - self._rarity)[:, None])
        self._by_word = csr_array(hstack([usual, runs]))
        # One usual word is added to each length, or a lone common word would score wildly.
        self._padding = max(self._usual_rarity, 1) ** 2
        self._lengths = np.sqrt(self._padding + corpus.words @ self._rarity**2)
        self.size = 1 + len(self._columns)

    def of_rows(self, rows: Rows) -> csr_array:
        sums = self._corpus.words[rows] @ self._by_word
        return csr_array(sums / self._lengths[rows, None])

    def of_text(self, text: str) -> tuple[NDArray[np.int32], Floats]:
        """The columns and values of any text's features."""
        total: dict[int, float] = defaultdict(float)
        for features in self._word_by_word(text).values():
            for column, value in features.items():
                total[column] += value
        return np.fromiter(total, np.int32), np.fromiter(total.values(), float)

    def scores(self, weights: Floats) -> Floats:
        return np.asarray(self._corpus.words @ (self._by_word @ weights) / self._lengths)

    def word_scores(self, text: str, weights: Floats) -> tuple[tuple[str, float], ...]:
        return tuple(
            (word, float(sum(weights[column] * value for column, value in features.items())))
            for word, features in self._word_by_word(text).items()
        )

    def _word_by_word(self, text: str) -> dict[str, dict[int, float]]:
        known, unseen = self._corpus.vocabulary, 1 + log(1 + len(self._corpus))
        rarities = {
            w: float(self._rarity[known[w]]) if w in known else unseen for w in text.split()
        }
        length = sqrt(self._padding + sum(rarity**2 for rarity in rarities.values()))
        features = {}
        for word, rarity in rarities.items():
            runs = dict.fromkeys(_runs(word))
            value = self._scale * rarity / sqrt(len(runs)) / length
            features[word] = {1 + self._columns[run]: value for run in runs if run in self._columns}
            features[word][USUAL] = (self._usual_rarity - rarity) / length
        return features
