"""Sorting the rows under the header into data, totals and the rest."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from operator import itemgetter
from typing import TypeVar

from adscope.core.errors import AdScopeError
from adscope.core.reports import Kind
from adscope.core.text import normalise
from adscope.sources.reports.files import MAX_ROWS, Rows, splits, too_large
from adscope.sources.reports.header import Header
from adscope.sources.reports.options import quoted
from adscope.sources.reports.spellings import BLANKS, fold, is_blank, meaning, sections

T = TypeVar("T")

# PostgreSQL indexes about 2,600 bytes, a character takes up to four, and no search is so long.
_MAX_TEXT = 650
_BATCH = 500
# A totals row leaves these empty.
_DESCRIBING = ("campaign", "ad_group", "match", "status")
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")
_NEEDS_A_LOOK = re.compile(r"[:：©#'\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")
# Google and AdScope put an apostrophe before text that a spreadsheet would run.
_ESCAPE = re.compile(r"^'(?=[+=@-])")
_SPREADSHEET_ERROR = re.compile(r"#(name\?|value!|ref!|error!|div/0!|num!)")
_PRODUCT_ID = re.compile(r"b0[a-z0-9]{8}|\d{9}[\dx]")


@dataclass
class Body:
    header: Header
    # Each data row's query or keyword, normalised.
    texts: list[str] = field(default_factory=list)
    columns: dict[str, list[str]] = field(default_factory=dict)
    # The distinct cells of each column. There are few, so each is stored and parsed once.
    distinct: dict[str, dict[str, str]] = field(default_factory=dict)
    # Each totals row, by its folded name after `Total:`.
    totals: dict[str, Sequence[str]] = field(default_factory=dict)
    # Data rows, by number, that look like a bare `Total`. Only their figures can tell.
    likely_totals: list[int] = field(default_factory=list)
    first_rows: list[Sequence[str]] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)

    def parsed(self, name: str, parse: Callable[[str], T]) -> list[T | None]:
        """A column's values: None for an empty cell or a missing column."""
        if name not in self.columns:
            return [None] * len(self.texts)
        values: dict[str, T | None] = {}
        for cell in self.distinct[name]:
            try:
                values[cell] = None if is_blank(cell) else parse(cell)
            except ValueError as expected:
                raise AdScopeError(
                    f"The row for {quoted(self.texts[self.columns[name].index(cell)])} has "
                    f"{quoted(cell)} under {quoted(self.header.cells[self.header.columns[name]])}, "
                    f"where I expect {expected}. Correct it, or download the report again."
                ) from None
        return list(map(values.__getitem__, self.columns[name]))


def name(cell: str) -> str:
    """A campaign's, ad group's or list's name, as the broker has it."""
    return _INVISIBLE.sub("", cell).strip()


def read(header: Header, rows: Rows, wanted: Collection[str]) -> Body:
    body = Body(header)
    fields = [field for field in wanted if field in header.columns]
    body.columns = {field: [] for field in fields}
    body.distinct = {field: {} for field in fields}
    sorter = _Sorter(body)
    while batch := list(islice(rows, _BATCH)):
        kept = sorter.data_rows(batch)
        body.first_rows = body.first_rows or kept[:200]
        for column in fields:
            cells = list(map(itemgetter(header.columns[column]), kept))
            body.columns[column] += map(body.distinct[column].setdefault, cells, cells)
        if len(body.texts) > MAX_ROWS or sorter.row_number > 3 * MAX_ROWS:
            raise too_large(f"longer than {MAX_ROWS:,} rows")
    return body


@cache
def _typed(key: str) -> tuple[str, ...]:
    return tuple(normalise(word) for words in sections().values() for word in words.get(key, ()))


class _Sorter:
    def __init__(self, body: Body) -> None:
        self._body = body
        self._header = header = body.header
        self._describing = [header.columns[f] for f in _DESCRIBING if f in header.columns]
        self._last_needed = max(header.columns.values())
        self._from_amazon = "amazon" in header.dialects
        self._suspects = {*BLANKS, *_typed("hidden"), normalise(header.cells[header.text_column])}
        self._last_gap = self._last_total = 0
        self._above: Sequence[str] = ()
        self.row_number = len(header.preamble) + 1

    def data_rows(self, batch: list[Sequence[str]]) -> list[Sequence[str]]:
        """Nearly every row is plain data, so only one that might not be gets a close look."""
        width, column = len(self._header.cells), self._header.text_column
        texts, suspects, needs_a_look = self._body.texts, self._suspects, _NEEDS_A_LOOK.search
        totals, kept = _typed("total"), []
        careful = self._from_amazon or self._last_gap == self.row_number
        for number, row in enumerate(batch, self.row_number + 1):
            text = normalise(row[column]) if len(row) > column else ""
            if (
                careful
                or len(row) != width
                or text in suspects
                or text.startswith(totals)
                or len(text) > _MAX_TEXT
                or needs_a_look(text)
            ):
                self.row_number = number
                row = next((cells for cells in splits(row) if len(cells) == width), row)
                text = row[column] if len(row) > column else ""
                text = _ESCAPE.sub("", normalise(_INVISIBLE.sub("", text)))
                is_data = self._is_data(row, text)
                careful = self._from_amazon or not is_data
                if not is_data:
                    self._above = row
                    continue
            self._above = row
            texts.append(text)
            kept.append(row)
        self.row_number = number
        return kept

    def _is_data(self, row: Sequence[str], text: str) -> bool:
        filled = [cell.strip() for cell in row if not is_blank(cell)]
        if not filled or self._took_as_total(row, filled[0], text) or self._is_footer(row):
            self._last_gap = self.row_number
            return False
        if len(row) <= self._last_needed or any(map(str.strip, row[len(self._header.cells) :])):
            raise AdScopeError(
                f"Row {self.row_number:,}, which starts {quoted(filled[0])}, does not fit the "
                f"header's {len(self._header.cells)} columns. The file was cut short or "
                "edited: download the report again."
            )
        if why := self._why_skipped(row, text):
            self._body.skipped[why] += 1
        return not why

    def _why_skipped(self, row: Sequence[str], text: str) -> str | None:
        if text in ("", "--"):
            return "with no search term or keyword"
        if len(row) > 1 and list(row) == list(self._header.cells):
            if sum(map(bool, self._above)) == 1:  # A second title, with dates of its own.
                raise AdScopeError(
                    f"A second report starts at row {self.row_number:,}. Its dates may overlap "
                    "the first one's, so save each as a file of its own."
                )
            return "repeating the header"
        if meaning(text, "hidden"):
            return "standing for the search terms that the broker hides"
        if self._from_amazon and _PRODUCT_ID.fullmatch(text):
            return "with a product id (ASIN) in place of a search term"
        if _SPREADSHEET_ERROR.fullmatch(text):
            return "where a spreadsheet replaced the text with an error such as #NAME?"
        if len(text.encode()) > 4 * _MAX_TEXT:
            return "too long to be a search"
        return None

    def _took_as_total(self, row: Sequence[str], first: str, text: str) -> bool:
        """The label is in the first column, whichever that is. `total: recall` can be a query."""
        label = row[self._header.text_column].strip() if not is_blank(text) else first
        word, colon, rest = label.replace("：", ":").partition(":")
        if not colon:
            word, _, rest = label.partition(" ")
        beside = [row[column].strip() for column in self._describing if column < len(row)]
        # Brokers write queries in lower case, and totals rows one after the other.
        stands_out = (
            is_blank(text) or not label.islower() or self._last_total == self.row_number - 1
        )
        if meaning(word, "total") and meaning(rest, "listed", "hidden"):
            is_total = True
        elif not all(is_blank(cell) or cell == label for cell in beside):
            is_total = False
        elif meaning(label, "total"):
            is_total, rest = stands_out or len(beside) > 1, ""
            if is_total and not is_blank(text) and self._header.kind is Kind.TERMS:
                self._body.likely_totals.append(len(self._body.texts))
                return False
        elif colon and meaning(word, "total"):
            is_total = bool(beside or stands_out or meaning(rest, "whole"))
        else:  # In a language that spellings.toml lacks.
            is_total = bool(colon and rest[:1] == " " and word.istitle() and beside)
        if is_total:
            self._body.totals.setdefault(fold(rest), row)
            self._last_total = self.row_number
        return is_total

    def _is_footer(self, row: Sequence[str]) -> bool:
        """Such as Microsoft's copyright line: text alone, set apart from a table of figures."""
        filled = [cell.strip() for cell in row if cell.strip()]
        if filled[0].startswith("©") and "microsoft" in filled[0].lower():
            return True
        set_apart = self._last_gap == self.row_number - 1
        if set_apart and len(filled) == 1 and len(self._header.columns) > 1:
            self._body.skipped["with a remark and no figures"] += 1
            return True
        return False
