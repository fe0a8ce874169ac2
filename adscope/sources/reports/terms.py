"""Making a Report of a search terms table."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from adscope.core.errors import AdScopeError
from adscope.core.reports import DAWN, FIGURES, NEITHER, Report, Rows
from adscope.sources.reports import dates, numbers, totals
from adscope.sources.reports.body import Body, name
from adscope.sources.reports.header import Header
from adscope.sources.reports.options import Options, quoted
from adscope.sources.reports.spellings import is_blank, meaning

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
    stated = {label: _stated(body, row, fields, mark) for label, row in body.totals.items()}
    rows, unlabeled = totals.without_totals(rows, body.likely_totals)
    stated = unlabeled | stated
    lacking = _lacking(body.header, cost)
    return Report(
        file_name,
        rows=rows,
        start=start,
        end=end,
        currency=_currency(body, cost),
        hidden_share=totals.hidden_share(stated, rows),
        skipped=dict(body.skipped),
        notes=(
            *body.header.notes,
            *_unknown_statuses(body, status_field),
            *totals.differences(stated, rows),
            *lacking,
        ),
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


def _stated(body: Body, row: Sequence[str], fields: dict[str, str], mark: str) -> totals.Figures:
    """Those of a totals row's figures that can be read."""
    figures = {}
    for figure, field in fields.items():
        with suppress(LookupError, ValueError):
            figures[figure] = _figure(field, mark, row[body.header.columns[field]])
    return figures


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
