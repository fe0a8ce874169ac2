"""Small model-written reports."""

import csv
import io
import zipfile

import openpyxl

from adscope.services import imports, queries, scopes
from adscope.sources.reports.options import Options
from adscope.sources.reports.reader import read_report

MARCH = "March 1, 2026 - March 31, 2026"
HEADER = "Search term,Campaign,Ad group,Added/Excluded,Clicks,Cost,Conversions"


def download(*rows, dates=MARCH, header=HEADER):
    """A file in the form of Google's English CSV."""
    return "\n".join(["Search terms report", f'"{dates}"', header, *rows, ""]).encode()


def take(db, scope, *files):
    named = [(f"report-{number}.csv", data) for number, data in enumerate(files, 1)]
    return imports.import_files(db, scope.id, named).outcome


def stored(db, scope):
    with db.read() as session:
        return {q.text: q for q in queries.read(session, scopes.load(session, scope.id))}


def read(data, **options):
    return read_report(
        "r.csv", data.encode() if isinstance(data, str) else data, Options(**options)
    )


def column(data, name, **options):
    return read(data, **options).rows.columns[name]


def as_csv(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    # Excel's code pages have only the wider of the two spaces that French puts in numbers.
    return text.getvalue().replace("\u202f", "\xa0").encode(encoding)


def as_xlsx(*sheets, far_cell=None):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        if far_cell:
            sheet[far_cell] = 1
    book.save(data)
    return data.getvalue()


def zipped(**members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(f"{name}.csv", content)
    return data.getvalue()
