"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import IO

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")


def looks_like_formula(text: str) -> bool:
    return text.startswith(_FORMULA_STARTS)


def write_csv(out: IO[str], header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """None is an empty cell, and text that would be taken for a formula gets an apostrophe."""
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(
        [f"'{cell}" if isinstance(cell, str) and looks_like_formula(cell) else cell for cell in row]
        for row in rows
    )


def csv_file(header: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    """For people to open. Excel needs the byte order mark."""
    write_csv(text := io.StringIO(), header, rows)
    return text.getvalue().encode("utf-8-sig")
