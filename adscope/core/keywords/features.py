"""Measuring how each candidate relates to the seed."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from math import hypot, log, log1p

import numpy as np

from adscope.core.keywords import terms
from adscope.core.keywords.candidates import Candidate
from adscope.core.keywords.snippets import Document
from adscope.core.models.corpus import Floats, Vectors, unit

# The paper's five. The last three take a search for the candidate.
PAPER = ("tf", "tfidf", "inverse_tf", "snippet_similarity", "common_urls")
SEARCHED = PAPER[2:]


@dataclass(frozen=True)
class Sheet:
    """All that ranking needs. It holds no snippet and no address."""

    texts: Sequence[str]
    # A value for each text, or NaN if it was not measured.
    features: dict[str, Floats]
    # It has no columns if there is no encoder.
    vectors: Vectors


def of_candidates(
    candidates: Sequence[Candidate], vectors: Vectors, seed_vector: Vectors
) -> dict[str, Floats]:
    """The features that cost no search."""
    features = {
        "tf": np.array([each.tf for each in candidates], dtype=float),
        "tfidf": np.array([each.tfidf for each in candidates]),
    }
    if vectors.size:
        features["meaning"] = (unit(vectors) @ unit(seed_vector)).astype(float)
    return features


def of_results(
    seed: str, document: Document, results: Sequence[Document | None]
) -> dict[str, Floats]:
    """Compare each candidate's own results with the seed's. None was not searched for."""
    stems_of: Callable[[str], list[str]] = cache(terms.stems)
    of_seed, urls = set(terms.stems(seed)), {snippet.url for snippet in document}
    searched = {row: found for row, found in enumerate(results) if found is not None}
    counts = [
        Counter(stem for snippet in each for stem in stems_of(snippet.text))
        for each in (document, *searched.values())
    ]
    holders = Counter(stem for each in counts for stem in each)
    rarity = {stem: log((len(counts) + 1) / held) for stem, held in holders.items()}

    def weights(count: Counter[str]) -> dict[str, float]:
        raw = {stem: log1p(times) * rarity[stem] for stem, times in count.items()}
        length = hypot(*raw.values())
        return {stem: weight / length for stem, weight in raw.items()}

    seed_weights = weights(counts[0])
    table = np.full((len(results), len(SEARCHED)), np.nan)
    for (row, found), count in zip(searched.items(), counts[1:], strict=True):
        # Per result, because pages differ in length. One or two results prove little.
        size = len(found) + 2
        table[row] = (
            sum(min(map(stems_of(each.text).count, of_seed)) for each in found) / size,
            sum(weight * seed_weights.get(stem, 0) for stem, weight in weights(count).items()),
            sum(each.url in urls for each in found) / size,
        )
    return dict(zip(SEARCHED, table.T, strict=True))
