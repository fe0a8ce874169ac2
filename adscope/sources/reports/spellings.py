"""Looking words up in spellings.toml."""

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

# What brokers and spreadsheets write where there is no value.
BLANKS = {"", "-", "--", "---", "–", "—", "n/a", "#n/a"}


def is_blank(text: str) -> bool:
    return text.strip().lower() in BLANKS


def fold(text: str) -> str:
    """Without case, accents, spaces or punctuation. `Clicks %` stays apart from `Clicks`."""
    plain = unicodedata.normalize("NFKD", text.casefold().replace("ı", "i"))
    return re.sub(r"[^\w%]|_", "", plain)


@cache
def sections() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def languages() -> list[str]:
    return [name for name in sections() if len(name) == 2]


@cache
def spellings(key: str) -> dict[str, tuple[str, ...]]:
    """Each folded spelling, best first, with the sections that list it."""
    found: dict[str, tuple[str, ...]] = {}
    for name, section in sections().items():
        for spelling in map(fold, section.get(key, ())):
            found[spelling] = (*found.get(spelling, ()), name)
    return found


def meaning(text: str, *keys: str) -> str | None:
    """The first of these keys that the text is a spelling of."""
    folded = fold(text)
    return next((key for key in keys if folded in spellings(key)), None)
