"""What a phrase would hit, in figures and examples."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from adscope.core.labels import Side
from adscope.core.matching import Blocklist, Negative
from adscope.core.phrases.ngrams import Floats, Ints, Mask

EXAMPLES = 3


@dataclass(frozen=True)
class Account:
    """A scope's queries, one row each. An unknown figure is NaN."""

    texts: Sequence[str]
    cost: Floats
    conversions: Floats
    relevant: Mask
    non_relevant: Mask
    # The model's view: log-odds measured from its threshold, and the chance of being relevant.
    rsv: Floats
    probability: Floats


@dataclass(frozen=True)
class Evidence:
    queries: int
    relevant: int
    non_relevant: int
    cost: float | None
    conversions: float | None
    # The dearest queries.
    examples: tuple[str, ...]
    # How many unlabeled queries the model puts on the other side, and the one nearest to that.
    doubtful: int
    riskiest: str | None


def hits(texts: Iterable[str], negatives: Iterable[Negative]) -> dict[Negative, Ints]:
    """The rows that each negative blocks."""
    found: dict[Negative, list[int]] = {negative: [] for negative in negatives}
    blocking = Blocklist(found).blocking
    for row, text in enumerate(texts if found else ()):
        for negative in blocking(text):
            found[negative].append(row)
    return {negative: np.array(rows, dtype=np.int64) for negative, rows in found.items()}


def evidence(account: Account, rows: Ints, side: Side) -> Evidence:
    relevant, non_relevant = account.relevant[rows], account.non_relevant[rows]
    unlabeled = rows[~(relevant | non_relevant)]
    doubt = account.rsv[unlabeled] * (1 if side is Side.EXCLUDE else -1)
    dearest = rows[np.argsort(-np.nan_to_num(account.cost[rows]), kind="stable")[:EXAMPLES]]
    return Evidence(
        queries=len(rows),
        relevant=int(relevant.sum()),
        non_relevant=int(non_relevant.sum()),
        cost=_total(account.cost[rows]),
        conversions=_total(account.conversions[rows]),
        examples=tuple(account.texts[row] for row in dearest),
        doubtful=int((doubt > 0).sum()),
        riskiest=account.texts[unlabeled[doubt.argmax()]] if len(unlabeled) else None,
    )


def _total(figures: Floats) -> float | None:
    return None if np.isnan(figures).all() else round(float(np.nansum(figures)), 6)
