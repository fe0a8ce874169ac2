"""The default method: a greedy cover of the queries, guarded by the model."""

from collections.abc import Callable

import numpy as np

from adscope.core.keywords.terms import STOP_WORDS
from adscope.core.labels import Side
from adscope.core.phrases.evidence import Account
from adscope.core.phrases.ngrams import Floats, Mask, Ngrams
from adscope.core.phrases.significance import Tables, false_discovery_rates
from adscope.core.phrases.thesis import Pick

MIN_QUERIES = 2
# What a wrong hit costs, in right ones. A bad keyword shows in the next report; a bad negative
# never does.
CAUTION = {Side.INCLUDE: 1.0, Side.EXCLUDE: 2.0}
# A non-relevant query has a negative of its own, so a phrase gains little by blocking it too.
ALREADY_EXCLUDED = 0.1
# The most that Jaccard × RSV and significance each add to a phrase's gain.
COHESION_BONUS = 0.25
SIGNIFICANCE_BONUS = 0.25
# A plural or singular starts with the value of about three right hits, on its phrase's record.
FORM_CREDIT = 6


def query_values(account: Account, side: Side) -> Floats:
    """What a phrase gains by hitting each query. Negative where that is likely to do harm."""
    if not len(account.texts):
        return np.zeros(0)
    relevant = np.where(account.relevant, 1, np.where(account.non_relevant, 0, account.probability))
    right = relevant if side is Side.INCLUDE else 1 - relevant
    # Where the other side is rare, each of its queries is a larger share of it and weighs more.
    # Where it is common the bar stays: a phrase must never be worth hitting mostly wrong queries.
    base_rate = float(np.clip(right.mean(), 0.5, 0.999))
    value = right / base_rate - CAUTION[side] * (1 - right) / (1 - base_rate)
    if side is Side.EXCLUDE:
        value[account.non_relevant] *= ALREADY_EXCLUDED
    # The square root lets money count without one dear query outweighing all the rest.
    cost = np.nan_to_num(account.cost).clip(0)
    money = 1 + np.sqrt(cost / (cost.mean() or 1))
    return np.asarray(value * money / money.mean())


def cover(
    account: Account,
    ngrams: Ngrams,
    side: Side,
    values: Floats,
    *,
    eligible: Mask,
    allowed: Callable[[str], bool],
    limit: int,
) -> list[Pick]:
    """Pick phrases one by one, each for what it adds to those before it.

    `eligible` rules phrases out in bulk; `allowed` is the slower last word on each winner.
    """
    queries = ngrams.total(np.ones(len(values)))
    rsv = ngrams.total(account.rsv) / queries
    tables = Tables.of(ngrams, side, account.relevant, account.non_relevant)
    p_values = tables.fisher()
    q_values = false_discovery_rates(p_values, tables.held > 0)
    cohesion = np.tanh(ngrams.jaccard * rsv * (1 if side is Side.INCLUDE else -1)).clip(0)
    weight = 1 + COHESION_BONUS * cohesion + SIGNIFICANCE_BONUS * (1 - q_values)
    weight *= _reads_as_a_phrase(ngrams, side)
    if side is Side.INCLUDE:
        # A keyword must stand alone. `how much` is in many good queries, and ends none of them.
        weight *= ngrams.completeness
    # A phrase must be worth having alone, too: the manager may dismiss the ones before it.
    weight *= eligible & (queries >= MIN_QUERIES) & (ngrams.total(values) > 0)

    remaining = values.copy()
    gains = weight * ngrams.total(remaining)
    picks: list[Pick] = []
    while len(picks) < limit and gains.max(initial=0) > 0:
        best = int(gains.argmax())
        weight[best] = gains[best] = 0
        if allowed(text := ngrams.text(best)):
            figures = (ngrams.jaccard, rsv, p_values, q_values)
            picks.append(Pick(text, *(float(figure[best]) for figure in figures)))
            remaining[ngrams.rows(best)] = 0
            gains = weight * ngrams.total(remaining)
    return picks


def _reads_as_a_phrase(ngrams: Ngrams, side: Side) -> Mask:
    """Not a fragment of a longer phrase, nor filler that would match searches about anything."""
    # The last of each is NO_WORD's.
    filler = np.array([*(word in STOP_WORDS for word in ngrams.spellings), True])
    letter = np.array([*(len(word) == 1 and word.isascii() for word in ngrams.spellings), False])
    lengths, (first, second, third) = ngrams.lengths, ngrams.words.T
    last = np.choose(lengths - 1, [first, second, third])
    fragment = ~filler[ngrams.companions].all(axis=0)
    trivial = (lengths == 1) & (filler[first] | letter[first])
    if side is Side.INCLUDE:
        return np.asarray(~(trivial | fragment | filler[first] | filler[last]))
    # `what is` and `jobs near me` tell what a search is after. `of the` and `jobs in` do not.
    question = filler[ngrams.words].all(axis=1) & ngrams.usually_opens
    dangling = filler[last] & ~question & ~ngrams.usually_closes
    # The whole phrase hits the same queries, and fewer strangers. Four words are never offered.
    return np.asarray(~(trivial | dangling | (fragment & (lengths < 3))))


def form_is_worthwhile(values: Floats) -> bool:
    """Given its queries' values. The model has often seen no label with the form in it."""
    return bool(values.any() and values.sum() + FORM_CREDIT > 0)
