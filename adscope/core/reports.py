"""What a broker's report says, whether it came from a file or an API."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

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


class Rows:
    """Many rows, kept column by column: a fraction of the memory, and no work for the collector."""

    def __init__(self, columns: Sequence[list[Any]]) -> None:
        self.columns = dict(zip(Row._fields, columns, strict=True))

    @classmethod
    def of(cls, rows: Iterable[Row] = ()) -> "Rows":
        columns: list[list[Any]] = [[] for _ in Row._fields]
        for row in rows:
            for column, value in zip(columns, row, strict=True):
                column.append(value)
        return cls(columns)

    def __len__(self) -> int:
        return len(self.columns["query"])

    def __iter__(self) -> Iterator[Row]:
        return map(Row._make, zip(*self.columns.values(), strict=True))

    def total(self, figure: str) -> float | None:
        known = [value for value in self.columns[figure] if value is not None]
        return round(sum(known), 6) if known else None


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
    rows: Rows = field(default_factory=Rows.of)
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
    # The headers of a file that lacks clicks or cost, and has columns that were not understood.
    headers_to_name: tuple[str, ...] = ()
    # Equal for the same file read the same way. Without one, a report is always new.
    fingerprint: str | None = None

    @property
    def campaigns(self) -> list[str]:
        names = {*self.rows.columns["campaign"], *(keyword.campaign for keyword in self.keywords)}
        return sorted(filter(None, names))
