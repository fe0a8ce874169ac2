"""An export in words: its summary, and the notes that trace each of its lines."""

from collections.abc import Callable, Iterable

from adscope.core.exports import KINDS, Format, Line
from adscope.core.labels import Side
from adscope.core.wording import counted
from adscope.render.table import csv_file
from adscope.services.exports import Export, Removal

_NEXT_STEPS = {
    Format.EDITOR: "Import it in Google Ads Editor, and check the preview before you post.",
    Format.GOOGLE: "Upload it as a bulk action in Google Ads, and check the preview first.",
    Format.MICROSOFT: "Upload it as a bulk file in Microsoft Advertising.",
}
_HEADER = ("outcome", "text", "match", "where", "queries", "cost", "why", "who", "when")


def file_name(export: Export, suffix: str = "") -> str:
    extension = "txt" if export.format is Format.LIST and not suffix else "csv"
    return f"adscope-{KINDS[export.side]}-{export.format}{suffix}.{extension}"


def summary(export: Export) -> str:
    kind, entries = KINDS[export.side], export.plan.entries
    if not entries:
        return f"No new {kind} to export."
    campaigns = {line.campaign for line in export.lines if line.campaign}
    where = f" for {counted(len(campaigns), 'campaign')}" if campaigns else ""
    paste = "negative keywords" if export.side is Side.EXCLUDE else "keywords"
    step = _NEXT_STEPS.get(export.format, f"Paste the list where you add {paste}.")
    return f"{counted(len(entries), kind[:-1])}{where}. {step}"


def removal(each: Removal) -> str:
    places = _places(each.lines)
    return f"{each.term.pattern}{places and ' from ' + places}. {each.reason}"


def notes(export: Export, name: Callable[[str], str] = str) -> bytes:
    """A CSV for people. `name` turns a Slack id into a name."""
    rows: list[tuple[object, ...]] = [
        ("remove", *term.pattern, _places(lines), None, None, reason, None, None)
        for term, lines, reason in export.removals
    ]
    for term, reason in export.plan.left_out:
        rows.append(("left out", *term.pattern, None, None, None, reason, None, None))
    for term, lines in export.plan.entries:
        (how, people, when), (queries, cost) = export.plan.sources[term], export.plan.reach[term]
        figures = (queries, cost and round(cost, 2))
        trace = (how, ", ".join(map(name, people)), when and when.date())
        rows.append(("exported", *term.pattern, _places(lines), *figures, *trace))
    return csv_file(_HEADER, rows)


def _places(lines: Iterable[Line]) -> str:
    places = (" > ".join(filter(None, line[2:])) for line in lines)
    return ", ".join(dict.fromkeys(filter(None, places)))
