"""Which queries a negative keyword blocks.

There are two questions. `Blocklist` answers "is it blocked?" by the broker's known rules.
`Lookout` answers "could it be blocked?": brokers do not say how they read hyphens, apostrophes
and the like, so a safety check tries every plausible reading.

Neither reproduces Google's spelling correction, which blocks a negative's misspellings too.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from adscope.core.labels import Match
from adscope.core.text import normalise

Words = tuple[str, ...]

GOOGLE_WORDS_CHECKED = 16
GOOGLE_REFUSED = ",!@%^*()={};~`<>?\\|"
QUOTES = '"“”„«»'
APOSTROPHES = "'’‘"

_GOOGLE_BREAKS = re.compile(
    f"[{re.escape(GOOGLE_REFUSED.replace('*', '') + QUOTES + '[]')}]"
    r"|(?<![\w+])\++|\++(?=\w)"  # A plus counts only at the end of a word, as in c++.
)
_UNSPACED_SCRIPT = re.compile("([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff])")
_TURKISH_I = str.maketrans({"ı": "i", "\u0307": None})


class Broker(StrEnum):
    GOOGLE = "Google"
    MICROSOFT = "Microsoft"


class Negative(NamedTuple):
    text: str
    match: Match

    def __str__(self) -> str:
        """The brokers' notation: [exact], "phrase" or broad."""
        forms = {Match.EXACT: "[{}]", Match.PHRASE: '"{}"', Match.BROAD: "{}"}
        return forms[self.match].format(self.text)

    @classmethod
    def parse(cls, typed: str) -> "Negative":
        """Read that notation. One bare word is a phrase: it blocks the same, at both brokers."""
        text = normalise(typed)
        if len(text) > 1 and text[0] == "[" and text[-1] == "]":
            return cls(text[1:-1].strip(), Match.EXACT)
        if len(text) > 1 and {text[0], text[-1]} <= set(QUOTES + APOSTROPHES):
            return cls(text[1:-1].strip(), Match.PHRASE)
        return cls(text, Match.BROAD if " " in text else Match.PHRASE)


def typed_words(query: str) -> list[str]:
    """A normalised query's words as Google breaks them, keeping inner periods (amazon.com)."""
    if _is_plain(query):
        return query.split()
    parts = (word.strip(".") for word in _GOOGLE_BREAKS.sub(" ", query).split())
    return [word for word in parts if word]


def words(query: str, broker: Broker = Broker.GOOGLE) -> Words:
    """The words of a normalised query that the broker compares with its negatives."""
    if broker is Broker.MICROSOFT:
        return _without_symbols(query, keep="", drop="." + APOSTROPHES)
    if "." in query:
        query = query.replace(".", "")
    return tuple(typed_words(query)[:GOOGLE_WORDS_CHECKED])


class Blocklist:
    """Many negatives, indexed so that a query costs a few dictionary look-ups.

    >>> bool(Blocklist([Negative("free course", Match.BROAD)]).blocking("free python course"))
    True
    """

    def __init__(self, negatives: Iterable[Negative], broker: Broker = Broker.GOOGLE) -> None:
        self._broker = broker
        self._exact: dict[Words, list[Negative]] = defaultdict(list)
        self._by_word: dict[str, list[tuple[Words, Negative]]] = defaultdict(list)
        for negative in dict.fromkeys(negatives):
            needed = words(_operative(negative.text, broker), broker)
            if not needed:
                continue
            if negative.match is Match.EXACT:
                self._exact[needed].append(negative)
            else:
                # Filed under whichever of its words has the fewest negatives so far.
                key = min(needed, key=lambda word: (len(self._by_word.get(word, ())), -len(word)))
                self._by_word[key].append((needed, negative))

    def blocking(self, query: str) -> list[Negative]:
        """The negatives that block a normalised query."""
        present = words(query, self._broker)
        found = list(self._exact.get(present, ()))
        if not self._by_word.keys().isdisjoint(present):
            distinct = dict.fromkeys(present)
            has_all = set(present).issuperset
            for word in distinct:
                for needed, negative in self._by_word.get(word, ()):
                    if has_all(needed) and _matches(needed, negative.match, present):
                        found.append(negative)
        return found


class Lookout:
    """Normalised texts that must stay unblocked, indexed under every reading of them."""

    def __init__(self, texts: Iterable[str], broker: Broker = Broker.GOOGLE) -> None:
        self._broker = broker
        self._by_word: dict[str, list[tuple[Words, str]]] = defaultdict(list)
        for text in texts:
            for reading in _readings(text, broker):
                entry = (reading, text)
                for word in set(reading):
                    self._by_word[word].append(entry)

    def endangered_by(self, negative: Negative) -> list[str]:
        """The texts that the negative blocks under any plausible reading."""
        found: dict[str, None] = {}
        for needed in _readings(_operative(negative.text, self._broker), self._broker):
            for present, text in min((self._by_word.get(word, []) for word in needed), key=len):
                if _matches(needed, negative.match, present):
                    found[text] = None
        return list(found)


def _matches(needed: Words, match: Match, present: Words) -> bool:
    if match is Match.EXACT:
        return needed == present
    if match is Match.BROAD:
        return all(word in present for word in needed)
    return f" {' '.join(needed)} " in f" {' '.join(present)} "


def _operative(text: str, broker: Broker) -> str:
    """A negative's text without the search operators, which Google drops."""
    parts = normalise(text).split()
    if broker is Broker.GOOGLE:
        if parts[:1] == ["or"]:
            del parts[0]
        parts = [word for word in parts if not word.startswith(("-", "site:"))]
    return " ".join(parts)


def _readings(text: str, broker: Broker) -> list[Words]:
    if text.isascii() and _is_plain(text):
        return [tuple(text.split())]
    keep = "&+" if broker is Broker.GOOGLE else ""
    loose = _UNSPACED_SCRIPT.sub(r" \1 ", text.translate(_TURKISH_I))
    if broker is Broker.GOOGLE:
        loose = " ".join(typed_words(loose))
    readings = [
        words(text, broker),
        _without_symbols(loose.replace("&", " & "), keep, drop=""),
        _without_symbols(loose, keep, drop="." + APOSTROPHES),
        _without_symbols(loose, keep, drop=loose),
    ]
    return [reading for reading in dict.fromkeys(readings) if reading]


def _without_symbols(text: str, keep: str, drop: str) -> Words:
    """Split at every symbol, apart from those to `keep`, and those to `drop` without a trace."""
    if not _is_plain(text):
        text = "".join(
            char if is_wordlike(char) or char in keep else "" if char in drop else " "
            for char in text
        )
    return tuple(text.split())


def is_wordlike(char: str) -> bool:
    """A letter, a digit, a mark that belongs to a letter, or a space."""
    return char == " " or unicodedata.category(char)[0] in "LMN"


def _is_plain(text: str) -> bool:
    return text.replace(" ", "").isalnum()
