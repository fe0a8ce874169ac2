"""Bringing the queries' totals into line with the stored reports.

An import, a take-back or a change of `campaigns` commits in one short transaction, which marks
imports as uncounted. The totals follow here in many short ones. These can be repeated, so
whoever comes next finishes the work of a process that died.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from adscope.core.overlap import Tally, tally
from adscope.core.reports import Kind
from adscope.db.engine import Database
from adscope.db.tables.imports import ImportRow
from adscope.db.tables.scopes import ScopeRow
from adscope.services import scopes, stored_reports
from adscope.services.stored_reports import Import

# SQLite takes 32,766 values in one statement.
_QUERIES_PER_WRITE = 2000
Derived = tuple[Any, ...]
_DERIVED = ("present", "impressions", "clicks", "cost", "conversions", "converted", "status")
_ABSENT = (False, None, None, None, None, False, None)
# Spares threads from doing the same work. Correctness does not rest on it.
_counting = threading.RLock()


class _OvertakenError(Exception):
    """The reports changed again, or another process finished first."""


def catch_up(db: Database, scope_id: int, progress: Callable[[int], None] | None = None) -> None:
    """Finish any counting that is due; at once if none is. `progress` hears of queries done."""
    with db.read() as session:
        if not _due(session, scope_id):
            return
    with _counting:
        while _attempt(db, scope_id, progress):
            pass


def _attempt(db: Database, scope_id: int, progress: Callable[[int], None] | None) -> bool:
    """False if nothing was due."""
    with db.read() as session:
        due = _due(session, scope_id)
        campaigns = scopes.load(session, scope_id).settings.campaigns
        imports = stored_reports.load(session, scope_id)
    if due:
        with suppress(_OvertakenError):
            _recount(db, scope_id, due, _tallies(db, imports, due, campaigns), progress)
            for each in imports:
                if each.id in due and not each.live:
                    stored_reports.erase(db, each.id)
    return bool(due)


def _due(session: Session, scope_id: int) -> dict[int, int | None]:
    marks = select(ImportRow.id, ImportRow.uncounted_since).where(
        ImportRow.scope_id == scope_id, ImportRow.uncounted_since.is_not(None)
    )
    return dict(session.connection().execute(marks).all())


def _tallies(
    db: Database, imports: Sequence[Import], due: dict[int, int | None], campaigns: Sequence[str]
) -> Iterator[tuple[str, Tally | None]]:
    """For each query in an uncounted import; None if nothing that counts holds it any more."""
    imports = [i for i in imports if i.kind is Kind.TERMS and (i.live or i.id in due)]
    changed = {place for place, each in enumerate(imports) if each.id in due}
    if not changed:
        return
    periods = {place: each.period for place, each in enumerate(imports) if each.live}
    wanted = stored_reports.campaign_filter(campaigns)
    for query, found in stored_reports.histories(db, imports):
        history, touched = [], False
        for place, rows in found:
            touched = touched or place in changed
            if campaigns:
                rows = [row for row in rows if wanted(row.campaign)]
            if rows and place in periods:
                history.append((periods[place], rows))
        if touched:
            yield query, tally(history) if history else None


def _recount(
    db: Database,
    scope_id: int,
    due: dict[int, int | None],
    tallies: Iterator[tuple[str, Tally | None]],
    progress: Callable[[int], None] | None,
) -> None:
    def check(session: Session) -> None:
        scopes.lock(session, scope_id)
        if _due(session, scope_id) != due:
            raise _OvertakenError

    done = partial_overlaps = 0
    analyse_at = 4 * _QUERIES_PER_WRITE
    while chunk := dict(islice(tallies, _QUERIES_PER_WRITE)):
        partial_overlaps += sum(1 for each in chunk.values() if each and each.days_left_out)
        values = {text: _derived(each) for text, each in chunk.items()}
        with db.write() as session:
            check(session)
            _store(db, session, scope_id, values)
        done += len(chunk)
        if not db.is_sqlite and done >= analyse_at:
            # While it takes the scope to be small, PostgreSQL scans all of it for every chunk.
            analyse_at = 2 * done
            with db.write() as session:
                session.connection().exec_driver_sql("ANALYZE (SKIP_LOCKED) queries")
        if progress:
            progress(done)
    with db.write() as session:
        check(session)
        session.execute(
            update(ImportRow)
            .where(ImportRow.id.in_(due))
            .values(uncounted_since=None, partial_overlaps=partial_overlaps)
        )
        session.get_one(ScopeRow, scope_id).edition += 1


def _derived(tally: Tally | None) -> Derived:
    if tally is None:
        return _ABSENT
    impressions, clicks, cost, conversions, converted, status, _ = tally
    return True, impressions, clicks, cost, conversions, converted, status and status.value


def _store(db: Database, session: Session, scope_id: int, values: dict[str, Derived]) -> None:
    """Write only what differs. A query is never deleted, so its votes and rulings stay.

    This goes straight to the driver, as SQLAlchemy's work on each row would double the time.
    """
    run = session.connection().exec_driver_sql
    mark = "?" if db.is_sqlite else "%s"
    stored = run(
        f"SELECT id, text, {', '.join(_DERIVED)} FROM queries "
        f"WHERE scope_id = {mark} AND text IN ({', '.join([mark] * len(values))})",
        (scope_id, *values),
    )
    changed = [(*new, row[0]) for row in stored.all() if (new := values.pop(row[1])) != row[2:]]
    if changed:
        settings = ", ".join(f"{name} = {mark}" for name in _DERIVED)
        run(f"UPDATE queries SET {settings} WHERE id = {mark}", changed)
    if added := [(scope_id, text, *new) for text, new in values.items() if new is not _ABSENT]:
        rows = ", ".join([f"({', '.join([mark] * len(added[0]))})"] * len(added))
        run(
            f"INSERT INTO queries (scope_id, text, {', '.join(_DERIVED)}) VALUES {rows}",
            tuple(chain.from_iterable(added)),
        )
