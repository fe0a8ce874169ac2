"""What stands in for the Slack id of someone who has been anonymised."""

from collections.abc import Collection
from itertools import count

# Slack's ids start with a capital, so this can be nobody's.
_PREFIX = "former-"


def new_alias(taken: Collection[str]) -> str:
    return next(alias for number in count(1) if (alias := f"{_PREFIX}{number}") not in taken)


def alias_name(person: str) -> str | None:
    """How an alias reads in a message; None for a real id."""
    return person.replace(_PREFIX, "Former member ") if person.startswith(_PREFIX) else None
