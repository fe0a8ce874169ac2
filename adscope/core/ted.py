"""Sequential kernel transductive experimental design (Yu, Bi and Tresp, 2006)."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Design:
    """Picks, one at a time, the item whose label would most reduce the variance of all.

    `covariance` is a kernel or a posterior covariance over the items, `noise` the variance of
    a label (the papers' μ), and `importance` how much each item's own variance counts.

    >>> twins_and_loner = np.array([[1, 0.9, 0], [0.9, 1, 0], [0, 0, 1]])
    >>> Design(twins_and_loner, noise=1e-4).pick(2)
    [0, 2]
    """

    def __init__(
        self, covariance: Floats, noise: Floats | float, importance: Floats | float = 1.0
    ) -> None:
        size = len(covariance)
        self._covariance = np.array(covariance, dtype=float)
        self._noise = np.broadcast_to(noise, size)
        self._importance = np.ones(size) * importance
        self._free = np.ones(size, dtype=bool)

    def gains(self) -> Floats:
        """How much variance each item's label would remove. A taken item's is minus infinity."""
        explained = np.square(self._covariance) @ self._importance
        return np.where(
            self._free, explained / (self._covariance.diagonal() + self._noise), -np.inf
        )

    def take(self, item: int) -> None:
        """Go on as if this item had been labeled."""
        column = self._covariance[item].copy()
        self._covariance -= np.outer(column, column / (column[item] + self._noise[item]))
        self._free[item] = False

    def pick(self, count: int) -> list[int]:
        """Take the most informative items, as many as are left."""
        picked = []
        for _ in range(min(count, int(self._free.sum()))):
            picked.append(int(self.gains().argmax()))
            self.take(picked[-1])
        return picked
