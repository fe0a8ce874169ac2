"""Breaking a snippet into words, stems and phrases."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from Stemmer import Stemmer

from adscope.core.matching import is_wordlike
from adscope.core.text import normalise

# A term's stems, sorted: "cost of panels" and "panel costs" are one term.
Key = tuple[str, ...]

_ENGLISH = """
a about above after again against all also although am among an and another any anyone are aren't
as at be because been before being below between both but by can can't cannot could did didn't do
does doesn't doing don't during each either else etc even ever every few for from further get gets
getting got had has have having he her here hers him his how however i i'm i've if in into is isn't
it its itself just let many may me might more most much must my near neither no nor not now of often
on once only onto or other others our ours over own per rather really same shall she should since so
some such than that the their theirs them themselves then there these they this those though through
thus to too under until upon us very via vs was we we're we've were what when where whether which
while who whom whose why will with within without won't would yet you you'll you're your yours
"""
# Those of Spanish, Portuguese, French, German, Italian and Dutch that no English ad would want.
_OTHER = """
au aux avec da dans das de dei del della dem der des di dos du een ein eine em en es est et für het
il im ist le les mit para por qu que qui se sur um uma un una und une voor von y zu
"""
STOP_WORDS = frozenset(_ENGLISH.split() + _OTHER.split())
# These make a keyword only beside another word, as in "off grid" or "best oak desk".
_MODIFIERS = """
available back best better big buy cheap cheapest cost costs deals different down el free good great
help high kind kinds la large las los low made make need needed new non off one online options out
price prices quality review reviews sale small three top two type types up use used uses using way
ways work works
"""
_WEAK = STOP_WORDS.union(_MODIFIERS.split())
_LONGEST_WORD = 30

_ADDRESS = re.compile(r"(?:https?://|www\.)\S+|[^\s@]{1,64}@\S+")
# A symbol ends a phrase, unless it is part of a word: men's, 2.5, at&t, c++, c#.
_SYMBOL = re.compile(r"(?<=\w)(?P<inner>['.&](?=\w)|[+#]+(?![\w+#]))|[^\w\s]|_")
_JOINING_HYPHEN = re.compile(r"(?<=\w)-(?=\w)")


class Mention(NamedTuple):
    key: Key
    text: str
    # The stems on either side. Empty at a stop word or the end of a clause.
    before: str
    after: str


def clauses(text: str) -> list[list[str]]:
    """The runs of words that no punctuation interrupts."""
    text = _ADDRESS.sub("\n", normalise(text).replace("’", "'"))
    text = _SYMBOL.sub(_kept, _JOINING_HYPHEN.sub(" ", text))
    return [words for clause in text.split("\n") if (words := clause.split())]


def _kept(symbol: re.Match[str]) -> str:
    return symbol[0] if symbol["inner"] or is_wordlike(symbol[0]) else "\n"


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """Porter's stem. A stop word has none."""
    word = word.removesuffix("'s")
    if word in STOP_WORDS or len(word) > _LONGEST_WORD:
        return ""
    # A stemmer cannot be shared between threads.
    return str(Stemmer("porter", 0).stemWord(word)) if len(word) > 2 else word


def stems(text: str) -> list[str]:
    return [found for clause in clauses(text) for word in clause if (found := stem(word))]


def key(text: str) -> Key:
    return tuple(sorted(stems(text)))


def mentions(text: str, longest: int) -> Iterator[Mention]:
    """Each word, and each phrase of up to `longest` words that has no stop word at an end."""
    for words in clauses(text):
        roots = ["", *map(stem, words), ""]
        for start in range(len(words)):
            for end in range(start + 1, min(start + longest, len(words)) + 1):
                if not (roots[start + 1] and roots[end]):
                    continue
                found = sorted(filter(None, roots[start + 1 : end + 1]))
                if len(set(found)) == len(found) and any(map(_has_substance, words[start:end])):
                    written = " ".join(words[start:end])
                    yield Mention(tuple(found), written, roots[start], roots[end + 1])


def _has_substance(word: str) -> bool:
    return len(word) > 1 and word not in _WEAK and any(map(str.isalpha, word))
