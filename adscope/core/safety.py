"""The two checks on anything that goes to a broker: its text, and what it would block."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from enum import StrEnum
from typing import NamedTuple

from adscope.core.labels import Match, Side
from adscope.core.matching import GOOGLE_REFUSED, QUOTES, Broker, Lookout, Negative, is_wordlike

MAX_CHARACTERS = {Broker.GOOGLE: 80, Broker.MICROSOFT: 100}
MAX_WORDS = 10


class Stake(StrEnum):
    """Why a text must stay unblocked, gravest first. Each value ends "it would block X, ..."."""

    CONVERTED = "which converted"
    RELEVANT = "which is labeled relevant"
    KEYWORD = "which is a keyword"
    PROTECTED = "which holds a protected term"


class Conflict(NamedTuple):
    text: str
    stake: Stake


class Guard:
    """All that no negative may block.

    `ruled_out` are the queries that a manager ruled non-relevant. Each may have an exact negative
    of its own though it converted or holds a protected term. No other negative may block it.
    """

    def __init__(
        self,
        stakes: Mapping[Stake, Collection[str]],
        ruled_out: Collection[str] = (),
        broker: Broker = Broker.GOOGLE,
    ) -> None:
        self._stakes = {stake: set(stakes.get(stake, ())) for stake in Stake}
        self._ruled_out = set(ruled_out)
        self._lookout = Lookout(set[str]().union(*self._stakes.values()), broker)

    def conflicts(self, negative: Negative) -> list[Conflict]:
        """What the negative could block, gravest first."""
        endangered = sorted(self._lookout.endangered_by(negative))
        found: dict[str, Stake] = {}
        for stake, texts in self._stakes.items():
            for text in endangered:
                permitted = (
                    negative.match is Match.EXACT
                    and text in self._ruled_out
                    and stake is not Stake.KEYWORD
                )
                if text in texts and not permitted:
                    found.setdefault(text, stake)
        return [Conflict(*pair) for pair in found.items()]


def describe(conflicts: list[Conflict]) -> str:
    text, stake = conflicts[0]
    more = f", and {len(conflicts) - 1:,} more like it" if len(conflicts) > 1 else ""
    return f"It would block “{text}”, {stake}{more}."


def refusal(text: str, match: Match, side: Side, broker: Broker = Broker.GOOGLE) -> str | None:
    """Why the broker would refuse this keyword or negative, or read it as something else."""
    words = text.split()
    if not any(char.isalnum() for char in text):
        return "It has no letter or digit."
    if len(text) > MAX_CHARACTERS[broker]:
        return f"It has {len(text)} characters, and {broker} takes {MAX_CHARACTERS[broker]}."
    if len(words) > MAX_WORDS:
        return f"It has {len(words)} words, and a keyword may have {MAX_WORDS}."
    if symbol := _refused_symbol(text, side, broker):
        shown = f"“{symbol}”" if symbol.isprintable() else "an invisible character"
        return f"{broker} would refuse or drop {shown} in it."
    if any(word.startswith(("-", "site:")) for word in words) or words[0] == "or":
        return f"{broker} would read part of it as a search operator and drop that part."
    if broker is Broker.MICROSOFT and side is Side.EXCLUDE and match is Match.BROAD:
        return "Microsoft has no broad negatives."
    return None


def _refused_symbol(text: str, side: Side, broker: Broker) -> str | None:
    if broker is Broker.MICROSOFT and side is Side.EXCLUDE:
        # Of all punctuation, its negatives keep only the apostrophe of 's and 't.
        bare = re.sub(r"(?<=\w)'(?=[st]\b)", "", text)
        return next((char for char in bare if not is_wordlike(char)), None)
    # Brackets and quotes would be read as a match type.
    refused = (GOOGLE_REFUSED + QUOTES + "[]").replace("*" if side is Side.EXCLUDE else " ", "")
    for char in text:
        category = unicodedata.category(char)
        if char in refused or category == "So" or category[0] == "C":
            return char
    # Google keeps a plus only at the end of a word.
    loose_plus = r"(?<![\w+])\+|\+\w" if broker is Broker.GOOGLE else r"\+"
    return "+" if re.search(loose_plus, text) else None
