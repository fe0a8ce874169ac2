"""From a seed to its measured candidates."""

from collections.abc import Callable, Sequence

import numpy as np

from adscope.core.errors import AdScopeError
from adscope.core.keywords import candidates, features, ranking, terms
from adscope.core.keywords.features import Sheet
from adscope.core.keywords.snippets import Source
from adscope.core.matching import QUOTES
from adscope.core.models.corpus import Floats, Vectors
from adscope.core.safety import MAX_WORDS
from adscope.core.text import normalise

# Without an encoder, its vectors have no columns.
Encode = Callable[[Sequence[str]], Vectors]
Rsv = Callable[[Sequence[str], Vectors], Floats]

_LONGEST_SEED = 80


def read_seed(typed: str) -> str:
    seed = normalise(typed).strip(QUOTES + "'`[] ")
    if len(seed) > _LONGEST_SEED or len(seed.split()) > MAX_WORDS:
        raise AdScopeError("That is too long for a seed. Name one product in a few words.")
    if not terms.stems(seed) or not all(map(str.isprintable, seed.replace("\u200c", ""))):
        raise AdScopeError("Name something that you sell, as in `keywords garden furniture`.")
    return seed


def study(
    seed: str,
    source: Source,
    encode: Encode,
    rsv: Rsv | None = None,
    wanted: Callable[[str], bool] = lambda _: True,
    longest: int = candidates.LONGEST,
) -> Sheet:
    document = source.document(seed)
    found = candidates.extract(seed, document, source.background(), wanted, longest)
    if not found:
        raise AdScopeError(
            f"Every term found for “{seed}” is a keyword already, blocked or refused, or there was "
            "none. Try another seed."
        )
    texts = [each.text for each in found]
    vectors = encode([seed, *texts])
    measured = features.of_candidates(found, vectors[1:], vectors[0])
    if rsv:
        measured["rsv"] = rsv(texts, vectors[1:])
    best = np.argsort(-ranking.promise(measured), kind="stable")
    results = source.search([texts[row] for row in best])
    measured |= features.of_results(seed, document, [results.get(text) for text in texts])
    return Sheet(texts, measured, vectors[1:])
