"""Bringing the queries' totals into line with the stored reports.

An import, a take-back or a change of `campaigns` commits in one short transaction, which marks
imports as uncounted. The totals follow here in many short ones. These can be repeated, so
whoever comes next finishes the work of a process that died.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.orm import Session

from adscope.core.overlap import Tally, tally
from adscope.core.reports import Kind
from adscope.db.engine import Database
from adscope.db.tables.imports import ImportRow
from adscope.db.tables.queries import QueryRow
from adscope.db.tables.scopes import ScopeRow
from adscope.services import scopes, stored_reports
from adscope.services.stored_reports import Import

_QUERIES_PER_WRITE = 2000
_DERIVED = ("present", *Tally._fields[:-1])
_ABSENT = (False, None, None, None, None, False, None)


class _OvertakenError(Exception):
    """The reports changed again, or another process finished first."""


def catch_up(db: Database, scope_id: int, progress: Callable[[int], None] | None = None) -> None:
    """Finish any counting that is due; at once if none is. `progress` hears of queries done."""
    while True:
        with db.read() as session:
            due = _due(session, scope_id)
            if not due:
                return
            campaigns = scopes.load(session, scope_id).settings.campaigns
            imports = stored_reports.load(session, scope_id, ImportRow.kind == Kind.TERMS)
        try:
            _recount(db, scope_id, due, _tallies(db, imports, due, campaigns), progress)
        except _OvertakenError:
            continue
        for each in imports:
            if each.id in due and not each.live:
                stored_reports.erase(db, each.id)


def _due(session: Session, scope_id: int) -> dict[int, int | None]:
    marks = select(ImportRow.id, ImportRow.uncounted_since).where(
        ImportRow.scope_id == scope_id, ImportRow.uncounted_since.is_not(None)
    )
    return {import_id: since for import_id, since in session.connection().execute(marks)}  # noqa: C416


def _tallies(
    db: Database, imports: Sequence[Import], due: dict[int, int | None], campaigns: Sequence[str]
) -> Iterator[tuple[str, Tally | None]]:
    """For each query in an uncounted import; None if nothing that counts holds it any more."""
    imports = [each for each in imports if each.live or each.id in due]
    changed = {place for place, each in enumerate(imports) if each.id in due}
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
    while chunk := dict(islice(tallies, _QUERIES_PER_WRITE)):
        partial_overlaps += sum(1 for each in chunk.values() if each and each.days_left_out)
        values: dict[str, tuple[Any, ...]] = {
            text: (True, *each[:-1]) if each else _ABSENT for text, each in chunk.items()
        }
        with db.write() as session:
            check(session)
            _store(session, scope_id, values)
        done += len(chunk)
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


def _store(session: Session, scope_id: int, values: dict[str, tuple[Any, ...]]) -> None:
    """Write only what differs. A query is never deleted, so its votes and rulings stay."""
    connection = session.connection()
    stored = connection.execute(
        select(QueryRow.id, QueryRow.text, *(getattr(QueryRow, name) for name in _DERIVED)).where(
            QueryRow.scope_id == scope_id, QueryRow.text.in_(values)
        )
    )
    changed = []
    for row in stored.all():
        if (derived := values.pop(row[1])) != row[2:]:
            changed.append(dict(zip(_DERIVED, derived, strict=True), query_id=row[0]))
    new = [
        dict(zip(_DERIVED, derived, strict=True), scope_id=scope_id, text=text)
        for text, derived in values.items()
        if derived is not _ABSENT
    ]
    if changed:
        connection.execute(update(QueryRow).where(QueryRow.id == bindparam("query_id")), changed)
    if new:
        connection.execute(insert(QueryRow), new)
