"""Small model-written reports."""

from adscope.services import imports, queries, scopes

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
