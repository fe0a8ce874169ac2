"""Keeping every imported report whole, so that totals can always be worked out again.

A report is stored as pages in order of its text. Merging the reports' pages then yields each
query's history in turn, in little memory.
"""

import datetime as dt
import heapq
import json
import zlib
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

from sqlalchemy import ColumnElement, delete, insert, select
from sqlalchemy.orm import Session

from adscope.core.overlap import Period, recency
from adscope.core.reports import DAWN, Kind, Report, Row
from adscope.core.text import normalise
from adscope.db.engine import Database
from adscope.db.tables.imports import ImportRow, ImportState, PageRow

_PAGE_ROWS = 1000
_PAGES_PER_WRITE = 20


@dataclass(frozen=True)
class Import:
    id: int
    state: ImportState
    uncounted_since: int | None
    name: str
    kind: Kind
    fingerprint: str | None
    imported_by: str | None
    imported_at: dt.datetime
    # None if the report has no readable dates, and DAWN if it is of all time.
    start: dt.date | None
    end: dt.date
    rows: int
    cost: float | None
    currency: str | None
    hidden_share: float | None
    campaigns: Sequence[str]
    attached_lists: Sequence[tuple[str, str]]
    partial_overlaps: int

    @property
    def live(self) -> bool:
        return self.state is ImportState.LIVE

    @property
    def period(self) -> Period:
        return Period((self.start or DAWN).toordinal(), self.end.toordinal(), bool(self.start))


def load(session: Session, scope_id: int, *where: ColumnElement[bool]) -> list[Import]:
    """The scope's imports, newest first by the overlap rules."""
    columns = [getattr(ImportRow, name) for name in Import.__dataclass_fields__]
    rows = session.execute(select(*columns).where(ImportRow.scope_id == scope_id, *where))
    imports = [Import(*row) for row in rows]
    return sorted(imports, key=lambda each: recency(each.period, each.id), reverse=True)


def live(db: Database, scope_id: int, kind: Kind) -> list[Import]:
    with db.read() as session:
        return load(session, scope_id, ImportRow.kind == kind, ImportRow.state == ImportState.LIVE)


def campaign_filter(chosen: Sequence[str]) -> Callable[[str | None], bool]:
    """Whether the `campaigns` setting lets a campaign in. An unknown one may be any of them."""
    wanted = {normalise(name) for name in chosen}
    return cache(lambda name: not wanted or name is None or normalise(name) in wanted)


def write(db: Database, import_id: int, report: Report) -> None:
    """Store its rows or keywords, in transactions short enough for clicks to get in between."""
    pages = _pages(list(zip(*report.keywords, strict=True)) or list(report.rows.columns.values()))
    while some := list(islice(pages, _PAGES_PER_WRITE)):
        with db.write() as session:
            session.connection().execute(insert(PageRow).values(import_id=import_id), some)


def _pages(columns: Sequence[Sequence[Any]]) -> Iterator[dict[str, object]]:
    order = sorted(range(len(columns[0])), key=columns[0].__getitem__)
    for number, at in enumerate(range(0, len(order), _PAGE_ROWS)):
        rows = order[at : at + _PAGE_ROWS]
        page = [[column[row] for row in rows] for column in columns]
        data = zlib.compress(json.dumps(page, separators=(",", ":")).encode(), level=1)
        yield {"number": number, "first_text": page[0][0], "last_text": page[0][-1], "data": data}


def erase(db: Database, import_id: int) -> None:
    with db.write() as session:
        session.execute(delete(PageRow).where(PageRow.import_id == import_id))
        # One that was taken back stays in the list. Replaced ones would pile up unseen.
        session.execute(delete(ImportRow).filter_by(id=import_id, state=ImportState.REPLACED))


def records(
    db: Database, import_id: int, near: Sequence[str] | None = None
) -> Iterator[tuple[Any, ...]]:
    """What `write` stored; or only the pages that may hold one of the sorted texts in `near`."""
    own = PageRow.import_id == import_id
    with db.read() as session:
        bounds = select(PageRow.number, PageRow.first_text, PageRow.last_text).where(own)
        pages = session.execute(bounds.order_by(PageRow.number)).all()
    for number, first, last in pages:
        if near is not None and ((at := bisect_left(near, first)) == len(near) or near[at] > last):
            continue
        with db.read() as session:
            data = session.scalar(select(PageRow.data).where(own, PageRow.number == number))
        if data:  # Gone if the import has just been taken back.
            yield from zip(*json.loads(zlib.decompress(data)), strict=True)


def histories(
    db: Database, imports: Sequence[Import], near: Sequence[str] | None = None
) -> Iterator[tuple[str, list[tuple[int, list[Row]]]]]:
    """Each query in turn, with its rows in each import that holds it, by place in `imports`."""

    def held(place: int) -> Iterator[tuple[str, int, list[Row]]]:
        rows = map(partial(tuple.__new__, Row), records(db, imports[place].id, near))
        for query, group in groupby(rows, itemgetter(0)):
            yield query, place, list(group)

    current, found = "", list[tuple[int, list[Row]]]()
    for query, place, rows in heapq.merge(*map(held, range(len(imports)))):
        if query != current and found:
            yield current, found
            found = []
        current = query
        found.append((place, rows))
    if found:
        yield current, found
