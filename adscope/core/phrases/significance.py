"""Whether the labels bear a phrase out."""

from dataclasses import dataclass

import numpy as np
from scipy.special import erfc, gammaln

from adscope.core.labels import Side
from adscope.core.phrases.ngrams import Floats, Ints, Mask, Ngrams

# Below this expected count in a cell, the chi-square distribution is a poor fit.
_SMALL_EXPECTED = 5


@dataclass(frozen=True)
class Tables:
    """Each phrase's two-by-two table: `held` of `size` queries hold it, and `agreeing` of those
    are among the `on_side` that have the side's label."""

    agreeing: Ints
    held: Ints
    on_side: int
    size: int

    @classmethod
    def of(cls, ngrams: Ngrams, side: Side, relevant: Mask, non_relevant: Mask) -> "Tables":
        if not non_relevant.any():
            # Most accounts start so. The contrast is then the thesis's: converted or not.
            non_relevant = ~relevant
        ours, labeled = relevant if side is Side.INCLUDE else non_relevant, relevant | non_relevant
        agreeing, held = (ngrams.total(mask).astype(np.int64) for mask in (ours, labeled))
        return cls(agreeing, held, int(ours.sum()), int(labeled.sum()))

    @property
    def leaning(self) -> Mask:
        """Whether a phrase is commoner on the side than off it."""
        return self.agreeing * self.size > self.held * self.on_side

    def fisher(self, *, two_sided: bool = False) -> Floats:
        """Fisher's exact p-values. One-sided, they ask for a lean towards the side."""
        width = self.size + 1
        keys, table_of = np.unique(self.held * width + self.agreeing, return_inverse=True)
        log_factorial = gammaln(np.arange(width) + 1)
        off_side = self.size - self.on_side
        p_values = np.ones(len(keys))
        for number, (held, agreeing) in enumerate(zip(*divmod(keys, width), strict=True)):
            fewest = max(0, held - off_side)
            possible = np.arange(fewest, min(held, self.on_side) + 1)
            cells = (possible, held - possible, self.on_side - possible, off_side - held + possible)
            log_chance = -np.sum([log_factorial[cell] for cell in cells], axis=0)
            chance = np.exp(log_chance - log_chance.max())
            as_rare = log_chance <= log_chance[agreeing - fewest] + 1e-7
            extreme = as_rare if two_sided else possible >= agreeing
            p_values[number] = chance[extreme].sum() / chance.sum()
        return p_values[table_of]

    def chi_square(self) -> Floats:
        """The chi-square test's p-values, or Fisher's where an expected count is small."""
        held, size = self.held.astype(float), max(self.size, 1)
        rarer_side = min(self.on_side, self.size - self.on_side)
        sound = np.minimum(held, size - held) * rarer_side / size >= _SMALL_EXPECTED
        spread = held * (size - held) * self.on_side * (size - self.on_side)
        statistic = size * (self.agreeing * size - held * self.on_side) ** 2 / spread.clip(1)
        return np.where(sound, erfc(np.sqrt(statistic / 2)), self.fisher(two_sided=True))


def false_discovery_rates(p_values: Floats, tested: Mask) -> Floats:
    """Benjamini and Hochberg's q-values, which allow for how many phrases were tested.

    `scipy.stats` has them, but is slow to import.
    """
    order = np.flatnonzero(tested)[np.argsort(p_values[tested])]
    scaled = p_values[order] * len(order) / np.arange(1, len(order) + 1)
    q_values = np.ones(len(p_values))
    q_values[order] = np.minimum.accumulate(scaled[::-1])[::-1].clip(max=1)
    return q_values
