"""The hybrid model's meaning features: a Gaussian kernel on encoder vectors, through landmarks.

This is the Nyström method (Williams and Seeger, 2001). The landmarks are a sample of the
account's own queries, so the features need no label and no vote changes them.
"""

import numpy as np

from adscope.core.models.corpus import Floats, Singles, Table, Vectors, unit

# The kernel is exp(SHARPNESS × (cosine − 1)), on centred vectors.
SHARPNESS = 2.0
# This share of the prior takes each landmark together with its neighbours, so that a label
# spreads along the clusters that the unlabeled queries form.
CLUSTERED = 0.6
NEIGHBOURS = 10
_JITTER = 0.02
_CHUNK = 1024
# The first feature is no landmark's: it says how near a query is to the account's topic.
TOPIC = 0


def _kernel(left: Singles, right: Singles) -> Singles:
    values: Singles = left @ right.T
    values -= 1
    values *= SHARPNESS
    return np.exp(values, out=values)


def _with_neighbours(points: Singles) -> Singles:
    cosines = points @ points.T
    np.fill_diagonal(cosines, -1)
    # Weights fall to zero at the edge, so rounding cannot change who counts as a neighbour.
    edge = np.sort(cosines, axis=1)[:, -min(NEIGHBOURS + 1, len(points))]
    weights = np.maximum(cosines - edge[:, None], 0)
    return unit(points + weights @ points / (weights.sum(axis=1, keepdims=True) + 1e-3))


class Meaning:
    """Features that average zero over the account. A query with no vector has all zeros."""

    def __init__(self, landmarks: Vectors, about: Vectors | None, variance: float) -> None:
        points = unit(landmarks)
        # One more than their number, lest a lone landmark be centred to nothing.
        self._centre = points.sum(axis=0) / (len(points) + 1)
        self._topic = unit(unit(self._centre) + (0 if about is None else 2 * unit(about)))
        on_topic = points @ self._topic
        self._usual = float(on_topic.sum() / max(len(points), 1))
        self._spread = max(float(on_topic.std()), 0.05) if len(points) else 1.0
        self._landmarks = unit(points - self._centre)
        self._variance = variance
        self.size = 1 + len(points)

        plain = _kernel(self._landmarks, self._landmarks).astype(float)
        self._mean = (plain.sum(axis=0) / max(len(points), 1)).astype(np.float32)
        prior = (1 - CLUSTERED) * plain
        if len(points):
            clustered = _with_neighbours(self._landmarks)
            prior += CLUSTERED * _kernel(clustered, clustered)
        # Along the prior's own axes the features are nearly uncorrelated, which is what lets
        # the posterior get by with one precision per weight.
        values, axes = np.linalg.eigh(variance * prior)
        axes *= np.sqrt(np.maximum(values, 0))
        plain[np.diag_indices_from(plain)] += _JITTER
        self._basis = np.linalg.solve(plain, axes).astype(np.float32)

    def features(self, vectors: Vectors) -> Singles:
        features = np.empty((len(vectors), self.size), np.float32)
        for start in range(0, len(vectors), _CHUNK):
            chunk = slice(start, start + _CHUNK)
            features[chunk, TOPIC], nearness = self._measure(vectors[chunk])
            features[chunk, 1:] = (nearness - self._mean) @ self._basis
        features[~vectors.any(axis=1)] = 0
        return features

    def scores(self, table: Table, weights: Floats) -> Floats:
        """`features(table) @ weights`, without ever holding the features."""
        pulls = (self._basis @ weights[1:]).astype(np.float32)
        scores = np.empty(table.shape[0])
        for start in range(0, len(scores), _CHUNK):
            vectors = table[chunk := slice(start, start + _CHUNK)]
            on_topic, nearness = self._measure(vectors)
            found = weights[TOPIC] * on_topic + nearness @ pulls - self._mean @ pulls
            scores[chunk] = np.where(vectors.any(axis=1), found, 0)
        return scores

    def kernel(self, vectors: Vectors) -> Singles:
        """The prior covariance of these queries' meaning terms, landmarks aside."""
        points = unit(unit(vectors) - self._centre)
        kernel, unknown = _kernel(points, points), ~vectors.any(axis=1)
        kernel *= self._variance
        kernel[unknown] = kernel[:, unknown] = 0
        return kernel

    def _measure(self, vectors: Vectors) -> tuple[Floats, Singles]:
        points = unit(vectors)
        on_topic = (points @ self._topic - self._usual) / self._spread
        points -= self._centre
        return on_topic, _kernel(unit(points), self._landmarks)
