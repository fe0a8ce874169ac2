"""What an import read and changed, and the sentences that tell it in Slack and on a terminal."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress

from adscope.core import wording
from adscope.core.reports import DAWN, Kind, Report, Rows
from adscope.core.wording import counted, money


@dataclass(frozen=True)
class Reading:
    """One report, as far as it concerns the scope's campaigns."""

    import_id: int
    name: str
    kind: Kind
    rows: int
    queries: int
    start: dt.date | None
    end: dt.date | None
    cost: float | None
    currency: str | None
    hidden_share: float | None
    # Queries by the label that this report gives them.
    converted: int
    added: int
    excluded: int
    skipped: dict[str, int]
    notes: tuple[str, ...]
    # The file's headers, if naming its columns might bring in a figure that is missing.
    headers_to_name: tuple[str, ...]
    # The earlier import of the same file.
    repeat_of: int | None = None


@dataclass(frozen=True)
class Outcome:
    readings: tuple[Reading, ...]
    queries: int
    new_queries: int
    partial_overlaps: int
    notes: tuple[str, ...] = ()


def reading_of(
    report: Report, import_id: int, wanted: Callable[[str | None], bool], choosy: bool
) -> Reading:
    """`wanted` tells the scope's campaigns, and `choosy` that they are not simply all."""
    rows = Rows.of(row for row in report.rows if wanted(row.campaign)) if choosy else report.rows
    kept = len(rows) + sum(wanted(keyword.campaign) for keyword in report.keywords)
    skipped = dict(report.skipped)
    if outside := len(report.rows) + len(report.keywords) - kept:
        skipped["outside the campaigns that this scope is set to"] = outside
    queries, statuses = rows.columns["query"], rows.columns["status"]
    converted = set(compress(queries, rows.columns["conversions"]))
    added = set(compress(queries, (status == "added" for status in statuses))) - converted
    excluded = set(compress(queries, (status == "excluded" for status in statuses)))
    return Reading(
        import_id=import_id,
        name=report.name,
        kind=report.kind,
        rows=kept,
        queries=len(set(queries)),
        start=report.start,
        end=report.end,
        cost=rows.total("cost"),
        currency=report.currency,
        hidden_share=report.hidden_share,
        converted=len(converted),
        added=len(added),
        excluded=len(excluded - converted - added),
        skipped=skipped,
        notes=(*report.notes, *_gaps(report, choosy, kept)),
        headers_to_name=report.headers_to_name,
    )


def _gaps(report: Report, choosy: bool, kept: int) -> list[str]:
    """What the report leaves unsaid, where that matters."""
    notes = []
    if report.kind is not Kind.TERMS:
        members = {keyword.shared_list for keyword in report.keywords}
        if lists := sorted({name for _, name in report.attached_lists} - members):
            notes.append(
                f"The file names negative keyword lists but not the words in them: "
                f"{', '.join(lists[:5])}."
            )
        return notes
    if report.start is None:
        notes.append(
            "I found no dates in it, so I take it to overlap every earlier report: "
            "its figures are never added to theirs."
        )
    if report.rows.total("conversions") is None:
        notes.append(
            "It gives no conversions. Download it with that column, so that I can protect "
            "the queries that bring customers."
        )
    if choosy and not report.campaigns:
        notes.append("It has no campaign column, so the campaigns setting could not narrow it.")
    elif choosy and not kept:
        names = report.campaigns
        notes.append(
            f"None of its campaigns is in the campaigns setting. It has: {', '.join(names[:10])}."
        )
    return notes


def dates(start: dt.date | None, end: dt.date | None) -> str:
    if start == DAWN:
        return "all time"
    if not start or not end:
        return "dates unknown"
    return day(start) if start == end else f"{day(start)} to {day(end)}"


def day(date: dt.date) -> str:
    return f"{date.day} {date:%b %Y}"


def describe(reading: Reading) -> tuple[str, list[str]]:
    """A headline, and the lines under it."""
    if reading.repeat_of:
        return (
            f"{reading.name} is the same file as import {reading.repeat_of}: nothing changed.",
            [],
        )
    headline = f"Imported {reading.name} (import {reading.import_id})."
    if reading.kind is Kind.TERMS:
        lines = _terms(reading)
    else:
        lines = [f"{counted(reading.rows, reading.kind[:-1])} now known to be in the ad account."]
    lines += [f"Skipped {counted(rows, 'row')} {why}." for why, rows in reading.skipped.items()]
    return headline, [*lines, *reading.notes]


def conclude(outcome: Outcome) -> list[str]:
    """What the reports together mean for the scope."""
    lines = []
    if any(each.kind is Kind.TERMS and not each.repeat_of for each in outcome.readings):
        new = counted(outcome.new_queries, "new query", "new queries")
        lines.append(f"{new}, {outcome.queries:,} in all.")
    if outcome.partial_overlaps:
        lines.append(
            f"For {wording.queries(outcome.partial_overlaps)}, reports partly overlap. "
            "To count no day twice I left some days out, so totals are a lower bound. "
            "Reports downloaded with the Day column add up exactly."
        )
    return [*lines, *outcome.notes]


def as_text(outcome: Outcome) -> str:
    described = ("\n  ".join([top, *lines]) for top, lines in map(describe, outcome.readings))
    return "\n".join([*described, *conclude(outcome)])


def _terms(reading: Reading) -> list[str]:
    queries = wording.queries(reading.queries)
    lines = [f"{counted(reading.rows, 'row')}, {queries}, {dates(reading.start, reading.end)}."]
    if reading.cost is not None:
        spend = f"Spend: {money(reading.cost, reading.currency or '(the file names no currency)')}."
        if reading.hidden_share:
            spend += (
                f" {1 - reading.hidden_share:.0%} of spend is visible; the broker hides the "
                f"searches behind the other {reading.hidden_share:.0%}."
            )
        lines.append(spend)
    labels = {
        "converted": reading.converted,
        "already added as keywords": reading.added,
        "already excluded": reading.excluded,
    }
    found = ", ".join(f"{number:,} {label}" for label, number in labels.items() if number)
    return [*lines, f"Labels found: {found or 'none'}."]
