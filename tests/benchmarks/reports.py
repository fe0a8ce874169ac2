"""Checks the reader against a folder of downloads, as they are and saved again in other ways.

    python -m tests.benchmarks.reports FOLDER

FOLDER/layouts holds one account in several layouts, and FOLDER/reports real downloads. In a
subfolder of the latter, download-*.csv are imported in order. An expected.csv gives the totals.
"""

import csv
import io
import sys
import tempfile
from collections import Counter
from pathlib import Path

from adscope.core.errors import AdScopeError
from adscope.db.engine import Database, parse_url
from adscope.db.migrate import upgrade
from adscope.services import imports, scopes
from adscope.sources.reports import files, header
from adscope.sources.reports.reader import read_report
from tests.reports import stored

# Separator, encoding, line end, letter case, and whether blank rows come between the others.
SAVES = [
    (";", "utf-8-sig", "\r\n", str, False),
    ("\t", "utf-16", "\r\n", str, True),
    (",", "cp1252", "\r", str, False),
    (",", "utf-8", "\n", str.upper, True),
    (";", "utf-16-le", "\n", str.lower, False),
]


def import_in_order(db, paths):
    for path in paths:
        report = read_report(path.name, path.read_bytes())
        scope_id = imports.store(db, f"{paths[0].name} of {len(paths)}", [report]).scope_id
    return stored(db, scopes.get(db, scope_id))


def matches(found, expected_path):
    """Labels are compared only if the report says what is Added or Excluded."""
    expected = list(csv.DictReader(io.StringIO(expected_path.read_text("utf-8"))))
    has_status = any(query.status for query in found.values())
    return {row["query"] for row in expected} == found.keys() and all(
        (value == (found[row["query"]].label or "") or not has_status)
        if name == "label"
        else abs(float(value) - getattr(found[row["query"]], name)) < 0.001
        for row in expected
        for name, value in list(row.items())[1:]
    )


def essence(data):
    report = read_report("report", data)
    rows = str([*report.rows, *report.keywords]).upper()
    return rows, report.start, report.end, report.currency, report.hidden_share


def saved_again(path):
    top, rows = header.find(files.readings(path.read_bytes()), {})
    table = [*([line] for line in top.preamble), top.cells, *rows]
    original = essence(path.read_bytes())
    for separator, encoding, line_end, case, gaps in SAVES:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=separator, lineterminator=line_end)
        for row in table:
            writer.writerows([list(map(case, row)), *[[]] * gaps])
        try:
            yield "same" if essence(text.getvalue().encode(encoding)) == original else "DIFFERENT"
        except UnicodeEncodeError:
            pass  # Not every file can be saved in a Western code page.
        except AdScopeError:
            yield "refused"


def main(db, folder):
    paths = [p for part in ("layouts", "reports") for p in sorted((folder / part).rglob("*.*"))]
    print(f"{'file':<26}{'queries':>8}  {'expected':<10}saved again")
    for path in (path for path in paths if path.name != "expected.csv"):
        found = import_in_order(db, [path])
        fits = path.parent.name == "layouts" and str(matches(found, path.with_name("expected.csv")))
        print(f"{path.name:<26}{len(found):>8}  {fits or '':<10}{dict(Counter(saved_again(path)))}")
    for expected in (folder / "reports").glob("*/expected.csv"):
        found = import_in_order(db, sorted(expected.parent.glob("download-*.csv")))
        print(
            f"{expected.parent.name + ', in order':<26}{len(found):>8}  {matches(found, expected)}"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        upgrade(database := Database(parse_url(f"sqlite:///{scratch}/reports.db")))
        main(database, Path(sys.argv[1]))
