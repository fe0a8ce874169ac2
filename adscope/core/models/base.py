"""What every model offers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from adscope.core.labels import Example, Side
from adscope.core.models.corpus import Corpus, Floats, Rows, Singles, Vectors

# These stand among a row's driving words, none of which holds a space.
MEANING = "overall meaning"
_BY_DEFAULT = {Side.INCLUDE: "little against it", Side.EXCLUDE: "little in its favor"}
# A part of an RSV that is smaller than this drove nothing.
_SLIGHT = 0.1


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

    @property
    def ranked(self) -> list[tuple[str, float]]:
        """The words and the meaning, the strongest first."""
        parts = [*self.words, (MEANING, self.meaning)] if self.meaning else self.words
        return sorted(parts, key=lambda part: -abs(part[1]))

    def summary(self, limit: int = 12) -> list[tuple[str, float]]:
        """Named parts that add up to the RSV, however long the text."""
        parts = self.ranked[:limit]
        if rest := self.ranked[limit:]:
            parts.append(("other words", sum(weight for _, weight in rest)))
        return [*parts, ("where every query starts", self.baseline)] if self.baseline else parts

    def drivers(self, side: Side, limit: int = 3) -> list[tuple[str, float]]:
        """The parts that push hardest towards that side."""
        sign = 1 if side is Side.INCLUDE else -1
        parts = [(name, weight) for name, weight in self.ranked if sign * weight >= _SLIGHT]
        if sign * self.baseline >= _SLIGHT + 10 * sum(abs(weight) for _, weight in parts):
            parts.insert(0, (_BY_DEFAULT[side], self.baseline))
        parts = parts or sorted(self.ranked, key=lambda part: -sign * part[1])[:1]
        return [(name, round(weight, 2)) for name, weight in parts[:limit]]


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
        """Whether one side has no label yet. A lack of conversions, weighed apart, is none."""
        targets = [target for target, weight in self.examples.values() if weight == 1]
        return not (targets and min(targets) < 0.5 < max(targets))

    def evidence(self) -> tuple[Rows, Floats, Floats]:
        """The examples' rows in order, with their targets and weights."""
        rows = sorted(self.examples)
        table = np.array([self.examples[row] for row in rows], dtype=float).reshape(-1, 2)
        return np.array(rows, dtype=np.int64), table[:, 0], table[:, 1]

    def lean_on_background(self, relevant: int, non_relevant: int) -> None:  # noqa: B027
        """Say how many labels of each kind are final, for a model that weighs its background.

        Open votes are left out, so that a vote changes nothing but its own query's evidence.
        """

    @abstractmethod
    def explain(self, text: str, vector: Vectors | None = None) -> Explanation:
        """Score any text, part by part."""

    @abstractmethod
    def kernel(self, rows: Rows) -> Singles:
        """How these queries' scores vary together, before any label."""

    @abstractmethod
    def _update(self, row: int, old: Example | None, new: Example | None) -> None: ...

    @abstractmethod
    def _rank(self) -> Ranking: ...
