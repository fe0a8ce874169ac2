"""The one spelling of a query."""

import unicodedata


def normalise(text: str) -> str:
    """Unicode NFC, lower case, single spaces."""
    return " ".join(unicodedata.normalize("NFC", text.lower()).split())
