"""RSV as a baseline, plus a weight per word, plus a term for the query's meaning."""

from collections.abc import Iterator, Mapping
from itertools import islice, pairwise
from math import sqrt
from zlib import crc32

import numpy as np

from adscope.core.labels import Example
from adscope.core.models.base import Explanation, Model, Ranking
from adscope.core.models.corpus import Corpus, Rows, Singles, Vectors
from adscope.core.models.meaning import TOPIC, Meaning
from adscope.core.models.posterior import Features, Posterior
from adscope.core.models.spelling import USUAL, Spelling
from adscope.core.text import normalise

# Prior variances, in squared log-odds. Without vectors, the words take on more.
BASELINE = 4.0
WORDS = 5.0
WORDS_ALONE = 20.0
MEANING = 25.0
# Until labels say otherwise, a query near the account's topic, in its usual words, is relevant.
TOPIC_PRIOR = 0.8
USUAL_PRIOR = 0.5

# Scoring takes a time in proportion to queries × landmarks, so large scopes get half.
LANDMARKS = 1024
LARGE = 100_000
BACKGROUND_QUERIES = 512


class Hybrid(Model):
    def __init__(self, corpus: Corpus, examples: Mapping[int, Example]) -> None:
        super().__init__(corpus, examples)
        # A checksum gives a sample that changes little from one import to the next.
        checksums = np.fromiter((crc32(text.encode()) for text in corpus.texts), np.uint32)
        shuffled = np.argsort(checksums, kind="stable")
        encoded = (row for row in shuffled if corpus.vectors[row].any())
        wanted = LANDMARKS // (2 if len(corpus) > LARGE else 1) if corpus.vectors.shape[1] else 0
        landmarks = np.fromiter(islice(encoded, wanted), np.int64)
        self._meaning = Meaning(corpus.vectors[landmarks], corpus.profile.about_vector, MEANING)
        self._spelling = Spelling(corpus, WORDS if len(landmarks) else WORDS_ALONE)

        # The weights are the meaning's, then the baseline, then the words'.
        self._baseline = self._meaning.size
        self._words = slice(self._baseline + 1, None)
        prior_mean = np.zeros(self._baseline + 1 + self._spelling.size)
        prior_mean[TOPIC] = TOPIC_PRIOR
        prior_mean[self._words][USUAL] = USUAL_PRIOR
        self._posterior = Posterior(prior_mean, self._baseline + 1)

        rows = self.evidence()[0]
        for row, features in zip(rows.tolist(), self._of_rows(rows), strict=True):
            self._posterior.hold(row, features, self.examples[row])
        self._hinted = self._take_hints()
        self._background = list(self._of_rows(shuffled[:BACKGROUND_QUERIES]))
        self._background_weight = -1.0
        self.lean_on_background(0, 0)

    def lean_on_background(self, relevant: int, non_relevant: int) -> None:
        # Half a label for each of a few relevant ones, far less for each of many, and fading
        # as real non-relevant ones arrive.
        known = relevant + self._hinted
        total = (0.01 + 3 * known / sqrt(known + 30)) * 10 / (10 + non_relevant)
        weight = min(total / max(len(self._background), 1), 0.25)
        if weight != self._background_weight:
            self._background_weight, self._ranking = weight, None
            for number, features in enumerate(self._background):
                self._posterior.hold(("background", number), features, Example(0.0, weight))

    def explain(self, text: str, vector: Vectors | None = None) -> Explanation:
        self.ranking()
        weights = self._posterior.mean
        return Explanation(
            self._spelling.word_scores(text, weights[self._words]),
            float(self._of_text(text, vector).dense[: self._baseline] @ weights[: self._baseline]),
            float(weights[self._baseline]) * sqrt(BASELINE),
        )

    def kernel(self, rows: Rows) -> Singles:
        runs = self._spelling.of_rows(rows)[:, USUAL + 1 :].astype(np.float32)
        kernel: Singles = (runs @ runs.T).toarray()
        kernel += self._meaning.kernel(self.corpus.vectors[rows])
        return kernel

    def _update(self, row: int, old: Example | None, new: Example | None) -> None:
        features = self._of_text(self.corpus.texts[row], self.corpus.vectors[row])
        self._posterior.update(row, features, new)

    def _rank(self) -> Ranking:
        self._posterior.settle()
        weights = self._posterior.mean
        rsv = self._meaning.scores(self.corpus.vectors, weights[: self._baseline])
        rsv += self._spelling.scores(weights[self._words])
        return Ranking(rsv + weights[self._baseline] * sqrt(BASELINE), threshold=0.0, slope=1.0)

    def _take_hints(self) -> int:
        """The `about` text and each protected term count as a relevant label. Returns how many."""
        profile = self.corpus.profile
        hints = [self._of_text(term, None) for term in profile.protected]
        if profile.about:
            hints.append(self._of_text(normalise(profile.about), profile.about_vector))
        for number, features in enumerate(hints):
            self._posterior.hold(("hint", number), features, Example(1.0))
        return len(hints)

    def _of_text(self, text: str, vector: Vectors | None) -> Features:
        dense = np.zeros(self._baseline + 1, np.float32)
        dense[-1] = sqrt(BASELINE)
        if vector is not None:
            dense[:-1] = self._meaning.features(vector[None])[0]
        return Features(dense, *self._spelling.of_text(text))

    def _of_rows(self, rows: Rows) -> Iterator[Features]:
        for start in range(0, len(rows), 1000):
            chunk = rows[start : start + 1000]
            meaning = self._meaning.features(self.corpus.vectors[chunk])
            dense = np.pad(meaning, ((0, 0), (0, 1)), constant_values=sqrt(BASELINE))
            words = self._spelling.of_rows(chunk)
            for values, (begin, end) in zip(dense, pairwise(words.indptr.tolist()), strict=True):
                yield Features(values, words.indices[begin:end], words.data[begin:end])
