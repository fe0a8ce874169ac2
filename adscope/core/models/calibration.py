"""The linear classifier on RSV that gives a threshold and probabilities."""

import numpy as np
from scipy.special import expit

from adscope.core.models.corpus import Floats

MIN_SLOPE = 0.05
# As strong as a few dozen labels: a handful must not flatten the line and fling the threshold.
SLOPE_PRIOR = 20.0


def fit_line(rsv: Floats, targets: Floats, weights: Floats, centre: float) -> tuple[float, float]:
    """Logistic regression on RSV alone (Platt, 1999), as its threshold and slope.

    With little evidence the threshold stays near `centre`, and the slope near 1.
    """
    features = np.column_stack([rsv - centre, np.ones(len(rsv))])
    prior, precision = np.array([1.0, 0.0]), np.array([SLOPE_PRIOR, 1.0])
    line = np.zeros(2)
    for _ in range(50):
        p = expit(features @ line)
        gradient = features.T @ (weights * (p - targets)) + precision * (line - prior)
        hessian = (features.T * (weights * p * (1 - p))) @ features + np.diag(precision)
        step = np.linalg.solve(hessian, gradient)
        line -= step
        if np.abs(step).max() < 1e-10:
            break
    # Scores that predict nothing still rank: a higher RSV is never less likely.
    slope = max(float(line[0]), MIN_SLOPE)
    return centre - float(line[1]) / slope, slope
