"""The terms that weigh most, by TF-IDF, in a seed's characteristic document."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from math import log
from typing import NamedTuple

from adscope.core.keywords import terms
from adscope.core.keywords.snippets import Document
from adscope.core.keywords.terms import Key, Mention

LIMIT = 400
LONGEST = 3
# A term is a piece of a longer one if, this often, it follows the same word ("angeles") or leads
# on to any other ("best home").
_FRAGMENT = 0.75


class Candidate(NamedTuple):
    # As people write it most often.
    text: str
    tf: int
    tfidf: float


def extract(
    seed: str,
    document: Document,
    background: Sequence[Document],
    wanted: Callable[[str], bool] = lambda _: True,
    longest: int = LONGEST,
) -> list[Candidate]:
    """The heaviest first. A term is left out if any way of writing it is not wanted."""
    found: dict[Key, list[Mention]] = defaultdict(list)
    # Mirrors of one page would make all of its phrases look common.
    texts = dict.fromkeys(snippet.text for snippet in document)
    for text in texts:
        for mention in terms.mentions(text, longest):
            found[mention.key].append(mention)
    holders: Counter[Key] = Counter()
    for other in background:
        holders.update({m.key for each in other for m in terms.mentions(each.text, longest)})

    def tfidf(key: Key) -> float:
        # The seed's document is one of the corpus. The tenth keeps a lone document's weights.
        return len(found[key]) * log((len(background) + 1.1) / (holders[key] + 1))

    def usable() -> Iterable[Candidate]:
        of_seed = set(terms.stems(seed))
        for key in sorted(found, key=tfidf, reverse=True):
            forms = Counter(mention.text for mention in found[key])
            text = forms.most_common(1)[0][0]
            by_chance = len(key) > 1 and len(found[key]) == 1
            if of_seed.issuperset(key):
                continue
            if text not in texts and (by_chance or (longest > 1 and _is_fragment(found[key]))):
                continue
            if all(map(wanted, forms)):
                yield Candidate(text, len(found[key]), tfidf(key))

    return list(islice(usable(), LIMIT))


def _is_fragment(mentions: list[Mention]) -> bool:
    before = Counter(mention.before for mention in mentions if mention.before)
    followed = sum(bool(mention.after) for mention in mentions)
    return max([followed, *before.values()]) >= max(_FRAGMENT * len(mentions), 2)
