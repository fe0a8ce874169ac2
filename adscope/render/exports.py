"""The files that brokers read."""

import csv
import io
from collections.abc import Iterable, Sequence

from adscope.core.exports import Format, Line
from adscope.core.labels import Side
from adscope.core.matching import Negative

Row = Sequence[str]


def broker_file(format: Format, side: Side, lines: Sequence[Line]) -> bytes:
    """Every cell goes in as it is: the plan has left out whatever a broker would misread."""
    if format is Format.LIST:
        return "".join(f"{Negative(line.text, line.match)}\n" for line in lines).encode()
    layouts = {Format.EDITOR: _editor, Format.GOOGLE: _google, Format.MICROSOFT: _microsoft}
    text = io.StringIO()
    csv.writer(text).writerows(layouts[format](side, lines))
    # Microsoft reads a file as UTF-8 only after a byte order mark.
    return text.getvalue().encode("utf-8-sig" if format is Format.MICROSOFT else "utf-8")


def _editor(side: Side, lines: Iterable[Line]) -> Iterable[Row]:
    prefix = "Campaign Negative " if side is Side.EXCLUDE else ""
    yield "Campaign", "Ad Group", "Keyword", "Criterion Type"
    for text, match, campaign, ad_group in lines:
        yield campaign, ad_group, text, prefix + match.title()


def _google(side: Side, lines: Iterable[Line]) -> Iterable[Row]:
    row_type = "Negative keyword" if side is Side.EXCLUDE else "Keyword"
    heading, level = (["Level"], ["Campaign"]) if side is Side.EXCLUDE else ([], [])
    yield "Row Type", "Action", "Keyword status", *heading, "Campaign", "Ad group", row_type, "Type"
    for text, match, campaign, ad_group in lines:
        yield row_type, "Add", "Enabled", *level, campaign, ad_group, text, f"{match.title()} match"


def _microsoft(side: Side, lines: Iterable[Line]) -> Iterable[Row]:
    row_type = "Campaign Negative Keyword" if side is Side.EXCLUDE else "Keyword"
    yield (
        "Type",
        "Status",
        "Id",
        "Parent Id",
        "Campaign",
        "Ad Group",
        "Keyword",
        "Match Type",
        "Name",
    )
    yield "Format Version", *[""] * 7, "6.0"
    for text, match, campaign, ad_group in lines:
        yield row_type, "Active", "", "", campaign, ad_group, text, match.title(), ""
