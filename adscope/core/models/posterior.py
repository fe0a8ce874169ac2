"""Bayesian logistic regression, as a Gaussian with one precision per weight.

This is the online Laplace approximation of Chapelle and Li (2011), with evidence that can be
taken back. Alone it would drift with the order of the votes, so `settle` removes the drift
before scores are read. The mode that it reaches is unique, and so is the same in every process.
"""

from collections.abc import Hashable
from math import tanh
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit

from adscope.core.labels import Example
from adscope.core.models.corpus import Floats, Singles

# The length of the gradient at which the mean has settled.
_SETTLED = 1e-4
_NOTHING = Example(0.5, 0.0)


class Features(NamedTuple):
    """Values for the first weights, then the columns and values of a few of the rest."""

    dense: Singles
    columns: NDArray[np.int32]
    values: Floats


class Posterior:
    """Each weight's prior has variance 1: features carry their own scale."""

    def __init__(self, prior_mean: Floats, dense_size: int) -> None:
        self.mean = prior_mean.copy()
        self._prior_mean = prior_mean
        self._precision = np.ones(len(prior_mean))
        self._dense = np.arange(dense_size)
        self._evidence: dict[Hashable, tuple[Features, Example]] = {}

    def hold(self, key: Hashable, features: Features, example: Example) -> None:
        """Add evidence in bulk. It counts from the next `settle`."""
        self._evidence[key] = features, example

    def update(self, key: Hashable, features: Features, example: Example | None) -> None:
        """Swap one query's evidence, in a time that does not grow with the number of labels."""
        _, old = self._evidence.pop(key, (features, _NOTHING))
        if example:
            self.hold(key, features, example)
        new = example or _NOTHING
        at = np.concatenate([self._dense, len(self._dense) + features.columns])
        x = np.concatenate([features.dense, features.values])
        before = float(self.mean[at] @ x)
        p = _sigmoid(before)
        precision = np.maximum(self._precision[at] - old.weight * p * (1 - p) * x * x, 1)
        direction = x / precision
        variance = float(direction @ x)

        # The step is the new evidence's pull at the new score, less the old evidence's pull.
        released = old.weight * (old.target - p)
        low, high = -old.weight - new.weight, old.weight + new.weight
        for _ in range(30):
            step = (low + high) / 2
            p = _sigmoid(before + variance * step)
            short = step < new.weight * (new.target - p) - released
            low, high = (step, high) if short else (low, step)
        self.mean[at] += step * direction
        self._precision[at] = precision + new.weight * p * (1 - p) * x * x

    def settle(self) -> None:
        """Newton steps from the streamed mean, until it is the posterior's mode."""
        mean, precision = self._prior_mean.copy(), np.ones(len(self.mean))
        if self._evidence:
            features, examples = zip(*self._evidence.values(), strict=True)
            data = _Likelihood(features, examples)
            mean[data.used], precision[data.used] = data.mode(
                self.mean[data.used], self._prior_mean[data.used]
            )
        self.mean, self._precision = mean, precision


def _sigmoid(score: float) -> float:
    return (1 + tanh(score / 2)) / 2


class _Likelihood:
    """All the evidence as matrices, over just the weights that it touches."""

    def __init__(self, features: tuple[Features, ...], examples: tuple[Example, ...]) -> None:
        dense, columns, values = zip(*features, strict=True)
        self._dense = np.array(dense)
        self._split = self._dense.shape[1]
        touched, indices = np.unique(np.concatenate(columns), return_inverse=True)
        self._sparse = csr_array(
            (np.concatenate(values), indices, np.cumsum([0, *map(len, columns)])),
            shape=(len(examples), len(touched)),
        )
        self._transposed = self._sparse.T
        self._targets, self._weights = np.array(examples).T
        self.used = np.concatenate([np.arange(self._split), self._split + touched])

    def mode(self, mean: Floats, prior_mean: Floats) -> tuple[Floats, Floats]:
        """The posterior's mode, and each weight's precision there."""
        scores = self._scores(mean)
        for _ in range(50):
            p = expit(scores)
            curvature = self._weights * p * (1 - p)
            precision = self._precision(curvature)
            gradient = self._spread(self._weights * (p - self._targets)) + mean - prior_mean
            if np.linalg.norm(gradient) < _SETTLED:
                break
            step = self._newton_step(gradient, curvature, precision)
            change = self._scores(step)
            # Far from the mode a full step can overshoot.
            loss = self._loss(scores, mean - prior_mean)
            while np.abs(change).max() > 0.5 and loss < self._loss(
                scores - change, mean - step - prior_mean
            ):
                step, change = step / 2, change / 2
            mean, scores = mean - step, scores - change
            if np.abs(change).max() < _SETTLED:
                break  # Single precision cannot shrink the gradient of a great many labels more.
        return mean, precision

    def _newton_step(self, gradient: Floats, curvature: Floats, precision: Floats) -> Floats:
        shape = (len(gradient), len(gradient))
        hessian = LinearOperator(
            shape, matvec=lambda v: v + self._spread(curvature * self._scores(v)), dtype=float
        )
        guess = LinearOperator(shape, matvec=lambda v: v / precision, dtype=float)
        return cg(hessian, gradient, M=guess, rtol=0.05, maxiter=200)[0]

    def _loss(self, scores: Floats, moved: Floats) -> float:
        surprise = np.logaddexp(0, scores) - self._targets * scores
        return float(self._weights @ surprise + moved @ moved / 2)

    def _scores(self, weights: Floats) -> Floats:
        dense = self._dense @ weights[: self._split].astype(np.float32)
        return np.asarray(dense + self._sparse @ weights[self._split :])

    def _spread(self, pulls: Floats) -> Floats:
        return np.concatenate([pulls.astype(np.float32) @ self._dense, self._transposed @ pulls])

    def _precision(self, curvature: Floats) -> Floats:
        dense = np.einsum("i,ij,ij->j", curvature.astype(np.float32), self._dense, self._dense)
        return np.concatenate([1 + dense, 1 + self._transposed.power(2) @ curvature])
