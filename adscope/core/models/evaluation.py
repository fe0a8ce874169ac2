"""How well a model does on labels that it was not shown."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adscope.core.models.base import Model
from adscope.core.models.corpus import Floats, Rows

Truth = NDArray[np.bool_]

FOLDS = 6


class Quality(NamedTuple):
    """Each from 0 to 100."""

    ranking_error: float
    accuracy: float
    calibration_error: float


def ranking_error(relevant: Truth, scores: Floats) -> float:
    """100 × (1 − ROC AUC): how often a non-relevant query outranks a relevant one."""
    others = np.sort(scores[~relevant])
    below = others.searchsorted(scores[relevant]) + others.searchsorted(scores[relevant], "right")
    return float(100 * (1 - below.mean() / 2 / len(others)))


def calibration_error(relevant: Truth, probability: Floats) -> float:
    """The mean gap between stated chance and observed share, over ten equal bands of chance."""
    bands = np.minimum(probability * 10, 9).astype(int)
    return float(100 * np.abs(np.bincount(bands, relevant - probability)).sum() / len(bands))


def quality(trials: list[tuple[Truth, Floats]]) -> Quality:
    """From each trial's truth and probabilities. Ranks compare only within a trial."""
    relevant, probability = map(np.concatenate, zip(*trials, strict=True))
    return Quality(
        float(np.mean([ranking_error(*trial) for trial in trials])),
        float(100 * np.mean(relevant == (probability > 0.5))),
        calibration_error(relevant, probability),
    )


def folds(relevant: Truth) -> Iterator[Truth]:
    """Masks of what to hold out. Each has its share of both classes, so there may be fewer."""
    count = min(FOLDS, int(relevant.sum()), int((~relevant).sum()))
    shuffled = np.random.default_rng(0).permutation(len(relevant))
    fold = np.empty(len(relevant), dtype=int)
    fold[shuffled[np.argsort(relevant[shuffled], kind="stable")]] = np.arange(len(fold)) % count
    return (fold == number for number in range(count))


def labels(model: Model) -> tuple[Rows, Truth]:
    """The rows that have a label for or against, and which they have."""
    rows, targets, weights = model.evidence()
    decided = (weights == 1) & (targets != 0.5)
    return rows[decided], targets[decided] > 0.5


def cross_validate(model: Model) -> Quality:
    """Hides each fold's labels from the model in turn. It needs two labels of each class."""
    rows, relevant = labels(model)
    trials = []
    for held in folds(relevant):
        hidden = {row: model.examples[row] for row in rows[held].tolist()}
        for row in hidden:
            model.learn(row, None)
        model.lean_on_background(int(relevant[~held].sum()), int((~relevant[~held]).sum()))
        ranking = model.ranking()
        trials.append((relevant[held], ranking.probability(ranking.rsv[rows[held]])))
        for row, example in hidden.items():
            model.learn(row, example)
    return quality(trials)
