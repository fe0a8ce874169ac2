"""Finding the header row, and what each column holds."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from adscope.core.errors import AdScopeError
from adscope.core.reports import FIGURES, Kind
from adscope.sources.reports.files import Reading, Rows, splits
from adscope.sources.reports.options import NeedsColumnsError, quoted
from adscope.sources.reports.spellings import fold, meaning, sections, spellings

_SEARCHED_ROWS = 60
_TEXT_COLUMN = {Kind.TERMS: "query", Kind.NEGATIVES: "negative", Kind.KEYWORDS: "keyword"}
_FIELDS = (
    *_TEXT_COLUMN.values(),
    *FIGURES,
    *("cost_micros", "converted_cost", "currency", "converted_currency", "day", "start", "end"),
    *("campaign", "ad_group", "status", "match", "keyword_status", "entry", "shared_list"),
)
# As in `Cost (EUR)` or `Spend €`.
_UNIT = re.compile(r"\s*(?:[(\[]([A-Z]{3}|[A-Z]{0,2}[$€£¥₺₹])[)\]]|([$€£¥₺₹]))\s*$")


@dataclass(frozen=True)
class Header:
    kind: Kind
    cells: Sequence[str]
    # Each field's position.
    columns: Mapping[str, int]
    # The lines above, which give the title and the dates.
    preamble: Sequence[str]
    # The sections of spellings.toml that alone explain one of the headers.
    dialects: frozenset[str]
    notes: tuple[str, ...] = ()

    @property
    def text_column(self) -> int:
        return self.columns[_TEXT_COLUMN[self.kind]]

    @property
    def cost_unit(self) -> str:
        unit = "cost" in self.columns and _UNIT.search(self.cells[self.columns["cost"]])
        return (unit[1] or unit[2]) if unit else ""

    @property
    def foreign(self) -> bool:
        """In a known language other than English."""
        return bool(self.dialects - {"en", "microsoft", "amazon"})

    @property
    def usual_decimal_mark(self) -> str | None:
        own = self.dialects - {"en"} or self.dialects
        marks = {sections()[name].get("decimal") for name in own}
        return marks.pop() if len(marks) == 1 else None


def find(readings: Iterable[Reading], named: Mapping[str, str]) -> tuple[Header, Rows]:
    """The row, in any reading of the file, with the most known headers; and the rows below."""
    best: tuple[tuple[int, ...], Header, Reading] | None = None
    widest: Sequence[str] = ()
    tables: dict[str, None] = {}
    for sheet, rows in readings:
        top: list[Sequence[str]] = []
        with suppress(AdScopeError):  # Quotes seem out of place under the wrong separator.
            top.extend(islice(rows(), _SEARCHED_ROWS))
        lines = [" ".join(cell.strip() for cell in row[:50] if cell.strip()) for row in top]
        for number, row in enumerate(top):
            widest = max(widest, [cell.strip() for cell in row if cell.strip()], key=_wordiness)
            for header in filter(None, (_as_header(c, lines[:number], named) for c in splits(row))):
                tables[sheet] = None
                if best is None or _merit(header, row) > best[0]:
                    best = (_merit(header, row), header, (sheet, rows))
    # A title alone must not pass for the header of a wider table.
    if best is None or (len(best[1].columns) == 1 and _is_title(best[1], widest)):
        raise _not_found(widest, named)
    _, header, (sheet, rows) = best
    if others := ", ".join(quoted(name) for name in tables if name != sheet):
        note = f"I read the sheet {quoted(sheet)}, not {others}. Save each report as its own file."
        header = replace(header, notes=(note,))
    return header, islice(rows(), len(header.preamble) + 1, None)


def _merit(header: Header, row: Sequence[str]) -> tuple[int, ...]:
    # A lone `Search terms` may be the title above a `Search term` header.
    plainest = fold(header.cells[header.text_column]) == next(iter(spellings("query")))
    return len(header.columns), len(header.cells), header.cells is row, plainest


def _wordiness(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if re.search(r"[^\W\d]", cell))


def _is_title(header: Header, widest: Sequence[str]) -> bool:
    return _wordiness(header.cells) == 1 and _wordiness(widest) > 2


def _as_header(
    cells: Sequence[str], preamble: Sequence[str], named: Mapping[str, str]
) -> Header | None:
    positions: dict[str, int] = {}
    for position, cell in enumerate(cells[:500]):
        positions.setdefault(fold(_UNIT.sub("", cell[:200])), position)
    positions.pop("", None)
    if not named and not any(spellings(f).keys() & positions for f in _TEXT_COLUMN.values()):
        return None  # True of nearly every row, and quick to see.
    chosen = {field: fold(_UNIT.sub("", name)) for field, name in named.items()}
    if not positions.keys() >= set(chosen.values()):
        return None
    dialects = set()
    for field in _FIELDS:
        for spelling, listed_in in spellings(field).items():
            if spelling in positions and field not in chosen and spelling not in chosen.values():
                chosen[field] = spelling
                dialects |= set(listed_in) if len(listed_in) == 1 else set()
    if "query" in named and not meaning(named["query"], "query"):
        dialects.discard("en")  # `Impr.` and `Conversions` occur in many languages.
    columns = {field: positions[spelling] for field, spelling in chosen.items()}
    kind = _kind(columns, cells, preamble)
    return Header(kind, cells, columns, preamble, frozenset(dialects)) if kind else None


def _kind(columns: Mapping[str, int], cells: Sequence[str], above: Sequence[str]) -> Kind | None:
    if "query" in columns:
        return Kind.TERMS
    if "negative" in columns:
        return Kind.NEGATIVES
    # A search terms report has a Keyword column too, and its query column may be unknown to us.
    if "keyword" in columns and "status" not in columns:
        marked = any(meaning(text, "keyword_marks") for text in (*above, *cells))
        all_known = "match" in columns and len(columns) == _wordiness(cells)
        return Kind.KEYWORDS if marked or all_known else None
    return None


def _not_found(headers: Sequence[str], named: Mapping[str, str]) -> AdScopeError:
    if not headers:
        return AdScopeError("It is empty, or is not a table. Download the report as CSV or XLSX.")
    absent = [name for name in named.values() if fold(name) not in map(fold, headers)]
    problem = f"It has no column {quoted(absent[0])}" if absent else "I found no search term column"
    seen = ", ".join(map(quoted, headers[:40]))
    return NeedsColumnsError(f"{problem}. The headers I see are {seen}.", tuple(headers[:100]))
