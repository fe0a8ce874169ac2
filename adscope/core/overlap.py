"""Adding up one query's rows from reports whose dates overlap, without counting a day twice.

Each figure is settled apart from the others, among the rows that know it. That is why a
report which lacks a column erases nothing.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from adscope.core.labels import Status
from adscope.core.reports import DAWN, FIGURES, Row
from adscope.core.text import normalise

_COLUMNS = [Row._fields.index(figure) for figure in FIGURES]
_STATUSES: dict[str | None, Status] = {status.value: status for status in Status}


class Period(NamedTuple):
    """A report's first and last day, as ordinals."""

    start: int
    end: int
    # False when the dates could not be read, and all time up to the import is assumed.
    known: bool = True


# One query's rows in each report that holds it, newest report first.
History = Sequence[tuple[Period, Sequence[Row]]]


class Tally(NamedTuple):
    impressions: int | None
    clicks: int | None
    cost: float | None
    conversions: float | None
    converted: bool
    status: Status | None
    # A partial overlap left some days out, so the figures are a lower bound.
    days_left_out: bool = False


def recency(period: Period, import_id: int) -> tuple[int, int, int]:
    """Greater is newer: the later end, then the longer range, then the later import."""
    return period.end, -period.start, import_id


def tally(history: History) -> Tally:
    if len(history) == 1:
        return _plain_sum(history[0][1])
    totals: list[Any] = []
    left_out = False
    settled: dict[tuple[bool, ...], list[Row]] = {}
    rows = [row for _, held in history for row in held]
    for column in _COLUMNS:
        # Figures known in the same rows, as is usual, need settling only once.
        known = tuple([row[column] is not None for row in rows])
        if known not in settled:
            settled[known], partial = _counted(history, column)
            left_out |= partial
        totals.append(_sum([row[column] for row in settled[known]]))
    impressions, clicks, cost, conversions = totals
    converted = bool(conversions) or _conversion_stands(history)
    return Tally(impressions, clicks, cost, conversions, converted, _status(history), left_out)


def by_place(history: History) -> dict[tuple[str | None, str | None], Tally]:
    """A tally for each campaign and ad group, as if the query had run nowhere else."""
    places = {}
    for place in dict.fromkeys(_place(row) for _, rows in history for row in rows):
        there = [(period, [r for r in rows if _place(r) == place]) for period, rows in history]
        maybe = [(period, [r for r in rows if _may_be(r, *place)]) for period, rows in history]
        places[place] = tally(there)._replace(status=_status(maybe))
    return places


def apart(periods: Iterable[Period]) -> list[bool]:
    """For whole reports, newest first: whether each is clear of those kept before it."""
    taken = 0
    kept = []
    for period in periods:
        days = _days(period.start, period.end)
        kept.append(not days & taken)
        taken |= days if kept[-1] else 0
    return kept


def _plain_sum(rows: Sequence[Row]) -> Tally:
    """Of one report's rows. Most queries have no more, and most of those have one row."""
    if len(rows) == 1:
        _, _, _, _, _, impressions, clicks, cost, conversions, said = rows[0]
        status = _STATUSES.get(said)
    else:
        *figures, statuses = list(zip(*rows, strict=True))[_COLUMNS[0] :]
        impressions, clicks, cost, conversions = map(_sum, figures)
        status = _strongest(statuses)
    return Tally(impressions, clicks, cost, conversions, bool(conversions), status)


def _sum(values: Sequence[Any]) -> Any:
    known = [value for value in values if value is not None] if None in values else values
    return round(sum(known), 6) if known else None


@lru_cache(maxsize=4096)
def _days(start: int, end: int) -> int:
    """A set of days, one bit each."""
    return ((1 << (end - start + 1)) - 1) << (start - DAWN.toordinal())


def _row_days(row: Row, period: Period) -> int:
    return _days(row.start or period.start, row.end or period.end)


class _Calendar:
    """Sets of days by campaign. No campaign stands for all of them."""

    def __init__(self) -> None:
        self._days: dict[str | None, int] = defaultdict(int)
        self._anywhere = 0

    def add(self, campaign: str | None, days: int) -> None:
        self._days[_same(campaign)] |= days
        self._anywhere |= days

    def of(self, campaign: str | None) -> int:
        if campaign is None:
            return self._anywhere
        return self._days[_same(campaign)] | self._days[None]


def _counted(history: History, column: int) -> tuple[list[Row], bool]:
    """The rows that count towards one figure, and whether the others had days of their own."""
    counted: list[Row] = []
    taken, reported, dropped = _Calendar(), _Calendar(), []
    for period, rows in history:
        fresh = []
        for row in rows:
            if row[column] is not None:
                days = _row_days(row, period)
                if days & taken.of(row.campaign):
                    dropped.append((row.campaign, days))
                else:
                    fresh.append((row, days))
        # Only now, because the rows of one report never overlap each other.
        for row, days in fresh:
            counted.append(row)
            taken.add(row.campaign, days)
            reported.add(row.campaign, _days(period.start, period.end))
    return counted, any(days & ~reported.of(campaign) for campaign, days in dropped)


def _conversion_stands(history: History) -> bool:
    """Whether some row converted, and no newer report has restated all of its days."""
    return any(
        not any(_restates(newer, period, row) for newer in history[:place])
        for place, (period, rows) in enumerate(history)
        for row in rows
        if row.conversions
    )


def _restates(newer: tuple[Period, Sequence[Row]], period: Period, row: Row) -> bool:
    newer_period, newer_rows = newer
    # A file without dates may be of a single day: it cannot vouch for a dated one.
    if period.known and not newer_period.known:
        return False
    return not _row_days(row, period) & ~_days(newer_period.start, newer_period.end) and any(
        other.conversions is not None and _may_be(other, row.campaign, None) for other in newer_rows
    )


def _status(history: History) -> Status | None:
    """In each ad group, the newest report that says anything; then Added outranks Excluded."""
    if not _strongest([row.status for _, rows in history for row in rows]):
        return None  # True of most queries, and quick to see.
    current: list[Row] = []
    for _, rows in history:
        heard = {_place(row): row for row in current}.values()
        current += [
            row
            for row in rows
            if row.status and not any(_may_be(newer, *_place(row)) for newer in heard)
        ]
    return _strongest([row.status for row in current])


def _strongest(statuses: Sequence[str | None]) -> Status | None:
    if Status.ADDED in statuses:
        return Status.ADDED
    return Status.EXCLUDED if Status.EXCLUDED in statuses else None


@lru_cache(maxsize=4096)
def _same(name: str | None) -> str | None:
    """A name that was saved again with other capitals or spaces is not a second campaign."""
    return name and normalise(name)


def _place(row: Row) -> tuple[str | None, str | None]:
    return row.campaign, row.ad_group


def _may_be(row: Row, campaign: str | None, ad_group: str | None) -> bool:
    return (None in (campaign, row.campaign) or _same(campaign) == _same(row.campaign)) and (
        None in (ad_group, row.ad_group) or _same(ad_group) == _same(row.ad_group)
    )
