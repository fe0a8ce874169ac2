"""What a query is held to be, and what a vote says about it."""

from enum import StrEnum
from typing import NamedTuple


class Label(StrEnum):
    RELEVANT = "relevant"
    NON_RELEVANT = "non-relevant"
    WATCH = "watch"

    @property
    def target(self) -> float:
        """The probability of relevance that this label teaches the model."""
        return {Label.RELEVANT: 1.0, Label.NON_RELEVANT: 0.0, Label.WATCH: 0.5}[self]


class Side(StrEnum):
    INCLUDE = "include"
    EXCLUDE = "exclude"

    @property
    def label(self) -> Label:
        return Label.RELEVANT if self is Side.INCLUDE else Label.NON_RELEVANT

    @property
    def other(self) -> "Side":
        return Side.EXCLUDE if self is Side.INCLUDE else Side.INCLUDE


class Vote(StrEnum):
    APPROVE = "approve"
    REJECT = "reject"
    FLIP = "flip"

    def label(self, suggested: Side) -> Label:
        """The label that a rater means by this button, on that pane."""
        if self is Vote.REJECT:
            return Label.WATCH
        return suggested.label if self is Vote.APPROVE else suggested.other.label


class Status(StrEnum):
    """The report's Added/Excluded column. Added in any row outranks Excluded."""

    ADDED = "added"
    EXCLUDED = "excluded"


class Match(StrEnum):
    EXACT = "exact"
    PHRASE = "phrase"
    BROAD = "broad"


class Example(NamedTuple):
    """All that one query teaches the model."""

    target: float
    weight: float = 1.0
