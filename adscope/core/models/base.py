"""What every model offers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from adscope.core.labels import Example, Side
from adscope.core.models.corpus import Corpus, Floats, Rows

# Stands among a row's driving words for its meaning as a whole. No word holds a space.
MEANING = "(overall meaning)"


@dataclass(frozen=True)
class Ranking:
    """Every query's RSV, and how to read one."""

    rsv: Floats
    threshold: float
    slope: float

    def probability(self, rsv: Floats) -> Floats:
        """The chance of being relevant, which is never quite 0 or 1."""
        return np.asarray(expit(np.clip(self.slope * (rsv - self.threshold), -30, 30)))


@dataclass(frozen=True)
class Explanation:
    """The parts of one RSV."""

    words: tuple[tuple[str, float], ...]
    meaning: float = 0.0
    baseline: float = 0.0

    @property
    def rsv(self) -> float:
        return sum(weight for _, weight in self.words) + self.meaning + self.baseline

    def drivers(self, side: Side, limit: int = 3) -> list[tuple[str, float]]:
        """The parts that push hardest towards that side; failing any, the hardest against."""
        parts = [*self.words, (MEANING, self.meaning)] if self.meaning else list(self.words)
        parts.sort(key=lambda part: -abs(part[1]))
        towards = [part for part in parts if (part[1] > 0) == (side is Side.INCLUDE)]
        return [(word, round(weight, 2)) for word, weight in (towards or parts)[:limit]]


class Model(ABC):
    """Scores a corpus from the examples it holds, whatever the order in which they came."""

    def __init__(self, corpus: Corpus, examples: Mapping[int, Example]) -> None:
        self.corpus = corpus
        self.examples = dict(examples)
        self._ranking: Ranking | None = None

    def learn(self, row: int, example: Example | None) -> None:
        """Replace what one query teaches. None takes its evidence back."""
        old = self.examples.get(row)
        if example == old:
            return
        if example is None:
            del self.examples[row]
        else:
            self.examples[row] = example
        self._ranking = None
        self._update(row, old, example)

    def ranking(self) -> Ranking:
        if self._ranking is None:
            self._ranking = self._rank()
            self._ranking.rsv.setflags(write=False)
        return self._ranking

    @property
    def early(self) -> bool:
        """Whether one side has no label yet. Weak evidence is not a label."""
        targets = [target for target, weight in self.examples.values() if weight >= 1]
        return not (targets and min(targets) < 0.5 < max(targets))

    def evidence(self) -> tuple[Rows, Floats, Floats]:
        """The examples' rows in order, with their targets and weights."""
        rows = sorted(self.examples)
        table = np.array([self.examples[row] for row in rows], dtype=float).reshape(-1, 2)
        return np.array(rows, dtype=np.int64), table[:, 0], table[:, 1]

    @abstractmethod
    def explain(self, text: str) -> Explanation:
        """Score any text, part by part."""

    @abstractmethod
    def _update(self, row: int, old: Example | None, new: Example | None) -> None: ...

    @abstractmethod
    def _rank(self) -> Ranking: ...
