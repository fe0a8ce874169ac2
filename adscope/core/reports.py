"""What a broker's report says, whether it came from a file or an API."""

import datetime as dt
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from adscope.core.labels import Match

# No broker has data from before this day, so "all time" starts here.
DAWN = dt.date(2000, 1, 1)
FIGURES = ("impressions", "clicks", "cost", "conversions")
# A row's status, beside Status's two, when the report says that it is neither.
NEITHER = "neither"


class Kind(StrEnum):
    TERMS = "search terms"
    KEYWORDS = "keywords"
    NEGATIVES = "negative keywords"


class Row(NamedTuple):
    """A line of a search terms report. None is unknown, which is not zero."""

    query: str
    campaign: str | None = None
    ad_group: str | None = None
    # Ordinal days, when the row has dates of its own and does not span the whole report.
    start: int | None = None
    end: int | None = None
    impressions: int | None = None
    clicks: int | None = None
    cost: float | None = None
    conversions: float | None = None
    status: str | None = None


class Keyword(NamedTuple):
    """A keyword or negative in the ad account. With no campaign, it may apply to any."""

    text: str
    match: Match
    campaign: str | None = None
    ad_group: str | None = None
    shared_list: str | None = None


@dataclass(frozen=True)
class Report:
    name: str
    kind: Kind = Kind.TERMS
    rows: list[Row] = field(default_factory=list)
    keywords: list[Keyword] = field(default_factory=list)
    # Each campaign and a negative keyword list that is attached to it.
    attached_lists: tuple[tuple[str, str], ...] = ()
    # "All time" starts at DAWN and has no end; a report with no readable dates has neither.
    start: dt.date | None = None
    end: dt.date | None = None
    currency: str | None = None
    # The part of the spend, from 0 to 1, that went on terms which the broker does not list.
    hidden_share: float | None = None
    # How many rows were skipped, by the reason, which completes "3 rows ...".
    skipped: dict[str, int] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    # Equal for the same file read the same way. Without one, a report is always new.
    fingerprint: str | None = None
