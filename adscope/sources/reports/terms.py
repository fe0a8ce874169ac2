"""Making a Report of a search terms table."""

import datetime as dt
import re
from collections import Counter
from functools import partial

from adscope.core.errors import AdScopeError
from adscope.core.reports import DAWN, FIGURES, NEITHER, Report, Rows
from adscope.sources.reports import dates, numbers
from adscope.sources.reports.body import Body, name
from adscope.sources.reports.header import Header
from adscope.sources.reports.options import Options, quoted
from adscope.sources.reports.spellings import is_blank, meaning, spellings

_COSTS = ("cost", "cost_micros", "converted_cost")
FIELDS = (
    *("impressions", "clicks", "conversions", *_COSTS, "currency", "converted_currency"),
    *("campaign", "ad_group", "day", "start", "end", "status", "keyword_status"),
)


def report(file_name: str, body: Body, options: Options) -> Report:
    cost = next((field for field in _COSTS if field in body.columns), "cost")
    fields = dict(zip(FIGURES, ("impressions", "clicks", cost, "conversions"), strict=True))
    mark = options.decimal_mark or _decimal_mark(body, cost)
    figures = [body.parsed(field, partial(_figure, field, mark)) for field in fields.values()]
    start, end, starts, ends = _dates(body, options)
    status_field = _status_field(body)
    places = [body.parsed("campaign", name), body.parsed("ad_group", name)]
    rows = Rows([body.texts, *places, starts, ends, *figures, body.parsed(status_field, _status)])
    totals = _Totals(body, fields, mark)
    sums = {figure: rows.total(figure) or 0 for figure in FIGURES}
    lacking = _lacking(body.header, cost)
    return Report(
        file_name,
        rows=rows,
        start=start,
        end=end,
        currency=_currency(body, cost),
        hidden_share=totals.hidden_share(sums["cost"]),
        skipped=dict(body.skipped),
        notes=(*_unknown_statuses(body, status_field), *totals.differences(sums), *lacking),
        headers_to_name=tuple(cell.strip() for cell in body.header.cells) if lacking else (),
    )


def _lacking(header: Header, cost: str) -> list[str]:
    """A figure may be missing only because its header is spelled in a way that we do not know."""
    missing = [field for field in ("clicks", cost) if field not in header.columns]
    read = set(header.columns.values())
    unread = [quoted(cell) for n, cell in enumerate(header.cells) if n not in read and cell.strip()]
    if not missing or not unread:
        return []
    return [f"I found no {' or '.join(missing)} column, and did not use {', '.join(unread[:15])}."]


def _figure(field: str, mark: str, cell: str) -> float | None:
    if field in ("impressions", "clicks"):
        return numbers.count(cell, mark)
    value = numbers.amount(cell, mark)
    return value and round(value / 1e6 if field == "cost_micros" else value, 6)


def _decimal_mark(body: Body, cost: str) -> str:
    header = body.header
    counts, amounts = (
        [cell for field in fields for cell in body.distinct.get(field, ())]
        for fields in (("impressions", "clicks", "cost_micros"), (cost, "conversions"))
    )
    figures = {header.columns.get(field) for field in FIGURES}
    described = set(header.columns.values()) - figures
    others = (
        cell
        for row in (*body.first_rows, *body.totals.values())
        for column, cell in enumerate(row)
        if column not in described
    )
    usual = header.usual_decimal_mark
    # English headers are common in files made elsewhere, so they vouch only for `1,234.5` files.
    if not header.foreign and not header.preamble:
        usual = None
    return numbers.decimal_mark(counts, amounts, others, usual)


def _currency(body: Body, cost: str) -> str | None:
    column = "converted_currency" if cost == "converted_cost" else "currency"
    codes = set(body.parsed(column, lambda cell: numbers.currency(cell.strip()))) - {None}
    if not codes:
        signs = {numbers.unit(cell) for cell in body.distinct.get(cost, ())}
        codes = {numbers.currency(sign) for sign in signs} - {None}
    if not codes and (unit := body.header.cost_unit):
        try:
            return numbers.currency(unit)
        except ValueError:
            return None
    if len(codes) > 1:
        raise AdScopeError(
            f"It mixes currencies ({', '.join(sorted(map(str, codes)))}), which cannot be added "
            "up. Download one account at a time, and give each currency a scope of its own."
        )
    return next(iter(codes), None)


def _dates(
    body: Body, options: Options
) -> tuple[dt.date | None, dt.date | None, list[int | None], list[int | None]]:
    """The report's first and last day, then each row's."""
    above = "\n".join(body.header.preamble).lower()
    fields = ("day", "day") if "day" in body.columns else ("start", "end")
    # Microsoft dates a week or a month by its first day, which would hide the overlaps.
    if re.search(r"aggregation: *(week|month|year|dayof|hourof)", above) or not all(
        field in body.columns for field in fields
    ):
        fields = ("", "")
    heading = dates.range_line(body.header.preamble)
    cells = [cell for field in set(fields) for cell in body.distinct.get(field, ())]
    # Microsoft's own heading is always month first, whatever a spreadsheet did to the rows.
    if "report time:" in above and (stated := dates.span(heading, day_first=False)):
        heading = f"{stated[0]} - {stated[1]}"
    day_first = options.day_first
    if day_first is None:
        day_first = dates.day_comes_first(heading, cells, body.header.foreign)

    def ordinal(which: int, cell: str) -> int:
        if found := dates.span(cell.strip(), day_first):
            return found[which].toordinal()
        raise ValueError("a date such as 2026-03-31")

    starts, ends = (body.parsed(field, partial(ordinal, n)) for n, field in enumerate(fields))
    if fields[0] == "start" and any(
        (a is None) != (b is None) or (a or 0) > (b or 0) for a, b in zip(starts, ends, strict=True)
    ):
        raise AdScopeError("A row's start and end dates do not fit. Download the report again.")
    own = {*starts, *ends}
    days = [dt.date.fromordinal(day) for day in own if day]
    whole = dates.span(heading, day_first) if heading else None
    if meaning(heading, "all_time") and None in own:
        return DAWN, None, starts, ends
    if not whole and None in own:
        return None, None, starts, ends
    days += whole or ()
    return min(days), max(days), starts, ends


def _status_field(body: Body) -> str:
    """A script's plain `Status` column is Added/Excluded only if its values say so."""
    plain = body.distinct.get("keyword_status", ())
    return (
        "keyword_status" if "status" not in body.columns and any(map(_status, plain)) else "status"
    )


def _status(cell: str) -> str | None:
    return meaning(cell, "added", "excluded", NEITHER)


def _unknown_statuses(body: Body, field: str) -> list[str]:
    unknown = {
        cell for cell in body.distinct.get(field, ()) if not (is_blank(cell) or _status(cell))
    }
    if not unknown:
        return []
    counts = Counter(cell for cell in body.columns[field] if cell in unknown)
    values = ", ".join(f"{quoted(cell)} ({rows:,})" for cell, rows in counts.most_common(5))
    return [f"I do not know these Added/Excluded values, so their rows give no label: {values}."]


class _Totals:
    """The file's own totals rows."""

    def __init__(self, body: Body, fields: dict[str, str], mark: str) -> None:
        self._body, self._fields, self._mark = body, fields, mark

    def hidden_share(self, cost: float) -> float | None:
        listed = self._value("listed", "cost") or cost
        hidden = self._value("hidden", "cost")
        if hidden is None and (whole := self._value("whole", "cost")) and whole >= listed:
            hidden = whole - listed
        return hidden / (listed + hidden) if hidden is not None and listed + hidden else None

    def differences(self, sums: dict[str, float]) -> list[str]:
        differing = []
        for figure, found in sums.items():
            stated = self._value("listed", figure)
            places = 2 if figure in ("cost", "conversions") else 0
            # Each row is rounded to a cent, and the total only once.
            slack = 0.01 * len(self._body.texts) ** 0.5 if places else 0
            if stated is not None and abs(stated - found) > slack:
                differing.append(f"{figure} {found:,.{places}f} against {stated:,.{places}f}")
        if not differing:
            return []
        return [
            f"The rows add up differently from the file's totals row: {'; '.join(differing)}. "
            "I used the rows."
        ]

    def _value(self, which: str, figure: str) -> float | None:
        field = self._fields[figure]
        column = self._body.header.columns.get(field)
        # A bare `Total` sums the rows above it.
        for label in (*spellings(which), *([""] if which == "listed" else [])):
            row = self._body.totals.get(label, ())
            if column is not None and column < len(row):
                try:
                    return _figure(field, self._mark, row[column])
                except ValueError:
                    return None
        return None
