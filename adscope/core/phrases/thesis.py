"""Phrase discovery as in Çoğalmış (2015), chapter 5. It has no safety rules of its own."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from adscope.core.labels import Side
from adscope.core.phrases.evidence import Account
from adscope.core.phrases.ngrams import NO_WORD, Ngrams
from adscope.core.phrases.significance import Tables

# The levels of its tables 5.1 and 5.2: chi-square above 3.84 and 2.71.
BIGRAM_LEVEL, TRIGRAM_LEVEL = 0.05, 0.10


@dataclass(frozen=True)
class Pick:
    text: str
    jaccard: float
    rsv: float
    p_value: float
    q_value: float | None = None


def significant_phrases(
    account: Account, ngrams: Ngrams, side: Side, weigh: Callable[[str], float], limit: int
) -> list[Pick]:
    """Bigrams and trigrams that pass the test, by Jaccard × RSV. `weigh` gives a word's RSV."""
    weights = np.array([*map(weigh, ngrams.spellings), 0.0])  # The last is NO_WORD's.
    first, second, third = ngrams.words.T
    # The model is binary: a word that a phrase repeats counts once.
    rsv = (
        weights[first]
        + weights[second] * (second != first)
        + weights[third] * ((third != first) & (third != second))
    )
    score = ngrams.jaccard * rsv * (1 if side is Side.INCLUDE else -1)
    tables = Tables.of(ngrams, side, account.relevant, account.non_relevant)
    p_values = tables.chi_square()
    level = np.where(third == NO_WORD, BIGRAM_LEVEL, TRIGRAM_LEVEL)
    passed = np.flatnonzero(
        (second != NO_WORD) & (score > 0) & tables.leaning & (p_values <= level)
    )
    return [
        Pick(ngrams.text(n), float(ngrams.jaccard[n]), float(rsv[n]), float(p_values[n]))
        for n in passed[np.argsort(-score[passed], kind="stable")[:limit]]
    ]
