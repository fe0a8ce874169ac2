"""The one spelling of a query, and finding a term in it."""

import re
import unicodedata
from collections.abc import Iterable

# Japanese and Chinese have no spaces, so each of their characters stands alone.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")


def normalise(text: str) -> str:
    """Unicode NFC, lower case, single spaces."""
    return " ".join(unicodedata.normalize("NFC", text.lower()).split())


def holds_term(text: str, terms: Iterable[str]) -> bool:
    """Whether a term occurs as whole words. Punctuation is ignored: `acme.com` holds `acme`."""
    padded = _padded(text)
    return any(_padded(term) in padded for term in terms)


def _padded(text: str) -> str:
    return f" {' '.join(_WORD.findall(text))} "
