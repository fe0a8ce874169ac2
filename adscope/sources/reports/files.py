"""From a file's bytes to rows of cells, within the limits."""

import csv
import datetime as dt
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath

from adscope.core.errors import AdScopeError

MAX_BYTES = 200 * 1024 * 1024
MAX_ROWS = 1_000_000
# A sheet is loaded whole, with 32 bytes for every cell up to its last row and column.
_MAX_CELLS = 12_000_000
_MAX_LINE = 20_000
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1254", "cp932"]
_SEPARATORS = "\t,;|"
_SMALLER = "Download a shorter date range or fewer campaigns, and import the parts one by one."
_AGAIN = "Download the report again as CSV or XLSX."

Rows = Iterator[Sequence[str]]
# A sheet's name, which is empty for a text file, and what reads its rows from the top.
Reading = tuple[str, Callable[[], Rows]]


class Number(str):
    """A workbook's numeric cell, whose decimal mark is a point whatever the file's language."""

    __slots__ = ()

    # Kept apart from text that reads the same, which may mean another number.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Number) and str.__eq__(self, other)

    __hash__ = str.__hash__


def too_large(what: str = f"larger than {MAX_BYTES >> 20} MB unpacked") -> AdScopeError:
    return AdScopeError(f"It is {what}, which is the limit. {_SMALLER}")


def readings(data: bytes) -> Iterator[Reading]:
    """The ways to see the file as a table: each sheet, or each encoding and separator."""
    try:
        data = _unpacked(data)
    except (
        zipfile.BadZipFile,
        gzip.BadGzipFile,
        zlib.error,
        EOFError,
        ValueError,
        NotImplementedError,
    ):
        raise AdScopeError(f"It is damaged or was cut short. {_AGAIN}") from None
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        return _sheets(data)
    if re.match(rb"(\xef\xbb\xbf)?\s*(%PDF|<!doctype|<html|<\?xml|\x89PNG|\xff\xd8)", data, re.I):
        raise AdScopeError(f"It is a PDF, a web page or a picture, not a table. {_AGAIN}")
    return _texts(data)


def splits(row: Sequence[str]) -> Iterator[Sequence[str]]:
    """The row; then its cells, if a spreadsheet of another locale put the whole line in one."""
    yield row
    for separator in _SEPARATORS if len(row) == 1 else ():
        with suppress(csv.Error):
            yield from csv.reader(row, delimiter=separator, strict=True)


def _unpacked(data: bytes, packed_again: bool = False) -> bytes:
    if len(data) > MAX_BYTES:
        raise too_large()
    if data.startswith(b"\x1f\x8b"):
        inner = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    elif data.startswith(b"PK\3\4"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise too_large()
        for member in archive.infolist():
            # Only these two methods can be unpacked a piece at a time.
            if member.flag_bits & 1 or member.compress_type not in (0, zipfile.ZIP_DEFLATED):
                raise AdScopeError("It has a password or an unusual packing. Unzip it first.")
        if "xl/workbook.xml" in archive.namelist():
            _check_sheet_sizes(archive)
            return data
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            raise AdScopeError(
                "It is a kind of document that I do not read. Save it as CSV or XLSX."
            )
        member = _only_report(archive)
        inner = archive.open(member).read(member.file_size + 1)
    else:
        return data
    if packed_again:
        raise AdScopeError("It is an archive inside an archive. Unzip it first.")
    return _unpacked(inner, packed_again=True)


def _only_report(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    files = [
        member
        for member in archive.infolist()
        if not member.is_dir() and not PurePosixPath(member.filename).name.startswith(".")
    ]
    tables = [file for file in files if re.search(r"\.([ct]sv|xlsx?)$", file.filename, re.I)]
    if len(tables or files) != 1:
        raise AdScopeError(
            f"The archive holds {len(files)} files. Unzip it and import the reports in it."
        )
    return (tables or files)[0]


def _check_sheet_sizes(archive: zipfile.ZipFile) -> None:
    """One far-off cell makes a tiny workbook take gigabytes, and declared sizes cannot be trusted.

    Reading each member to its end also proves that it unpacks to the size that it claims.
    """
    for member in archive.infolist():
        height, columns = 0, {b"A"}
        with archive.open(member) as sheet:
            while piece := sheet.read(1 << 20):
                if "worksheets/" in member.filename:
                    columns.update(re.findall(rb" r=.([A-Z]{1,4})", piece))
                    height = max([height, *map(int, re.findall(rb" r=.(\d{1,10})", piece))])
        width = 0
        for letter in max(columns, key=lambda name: (len(name), name)):
            width = width * 26 + letter - ord("A") + 1
        if height * width > _MAX_CELLS:
            raise AdScopeError(
                f"Its sheet spans {height:,} rows of {width:,} columns, which is too large. "
                "Save it as CSV and import that."
            )


def _sheets(data: bytes) -> Iterator[Reading]:
    from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

    def rows(sheet: CalamineSheet) -> Rows:
        for row in sheet.iter_rows():
            yield [cell if type(cell) is str else _cell_text(cell) for cell in row]

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.height > MAX_ROWS + 100:
                raise too_large(f"longer than {MAX_ROWS:,} rows")
            if sheet.height:
                yield name, partial(rows, sheet)
    except CalamineError:
        raise AdScopeError(f"It is damaged, has a password or is no workbook. {_AGAIN}") from None


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else Number(cell)
    return cell.isoformat() if isinstance(cell, dt.date) else str(cell)


def _texts(data: bytes) -> Iterator[Reading]:
    from charset_normalizer import from_bytes

    def rows(encoding: str, separator: str) -> Rows:
        text = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
        reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True, strict=True)
        try:
            yield from reader
        except csv.Error:
            raise AdScopeError(
                f"A quotation mark is out of place at or before line {reader.line_num:,}. {_AGAIN}"
            ) from None
        except UnicodeError:
            raise AdScopeError(f"Part of it is not text. {_AGAIN}") from None

    # Queries are odd text, so no encoding is ruled out for looking messy.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False)
    encodings = [match.encoding.replace("utf_8", "utf_8_sig") for match in matches]
    for encoding in sorted(encodings, key=lambda name: name != "utf_8_sig"):
        for separator in _SEPARATORS:
            yield "", partial(rows, encoding, separator)


def _lines(text: io.TextIOBase) -> Iterator[str]:
    """A file that is one endless line of separators would take gigabytes as cells."""
    while line := text.readline(_MAX_LINE):
        if len(line) == _MAX_LINE:
            raise AdScopeError(f"It has a line of over {_MAX_LINE:,} characters. {_AGAIN}")
        yield line
