"""Importing reports, listing the imports and taking one back."""

import datetime as dt
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import starmap
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, delete, func, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from adscope.core.errors import AdScopeError
from adscope.core.import_summary import Outcome, Reading, reading_of
from adscope.core.progress import Progress, quietly
from adscope.core.reports import Kind, Report
from adscope.core.settings import Settings
from adscope.db.engine import Database
from adscope.db.tables.base import utcnow
from adscope.db.tables.imports import ImportRow, ImportState
from adscope.db.tables.queries import QueryRow
from adscope.db.tables.scopes import ScopeRow
from adscope.services import account, memory, recount, renames, scopes, stored_reports, vectors
from adscope.services.stored_reports import Import
from adscope.sources.reports.options import Options

# By then, whoever staged an import has died.
_ABANDONED_AFTER = dt.timedelta(hours=6)


@dataclass(frozen=True)
class Imported:
    scope_id: int
    outcome: Outcome


def import_files(
    db: Database,
    scope: int | str,
    files: Iterable[tuple[str, bytes]],
    options: Options | None = None,
    *,
    by: str | None = None,
    progress: Progress = quietly,
) -> Imported:
    """As `take_in`, for each (name, content), and in turn with other heavy work."""
    from adscope.sources.reports.reader import read_report

    def read(name: str, data: bytes) -> Report:
        progress("Reading the report")
        return read_report(name, data, options)

    with memory.turn():
        # Unlike a loop, this lets go of a file's bytes as soon as they are read.
        stored = store(db, scope, starmap(read, files), by=by, progress=progress)
    return _encoded(db, stored, progress)


def take_in(
    db: Database,
    scope: int | str,
    reports: Iterable[Report],
    *,
    by: str | None = None,
    replacing: Collection[int] = (),
    progress: Progress = quietly,
) -> Imported:
    """`store` the reports, and then do what their queries need to get a score."""
    stored = store(db, scope, reports, by=by, replacing=replacing, progress=progress)
    memory.release()
    return _encoded(db, stored, progress)


def _encoded(db: Database, stored: Imported, progress: Progress) -> Imported:
    if trouble := vectors.fill(db, stored.scope_id, progress):
        return replace(
            stored, outcome=replace(stored.outcome, notes=(*stored.outcome.notes, trouble))
        )
    return stored


def store(
    db: Database,
    scope: int | str,
    reports: Iterable[Report],
    *,
    by: str | None = None,
    replacing: Collection[int] = (),
    progress: Progress = quietly,
) -> Imported:
    """Count the reports and retire the imports in `replacing`: all of it, or nothing.

    A scope given by its name is created if need be, and only if the import succeeds.
    """
    _discard(db, ImportRow.imported_at < utcnow() - _ABANDONED_AFTER)
    existing = scopes.get(db, scope) if isinstance(scope, int) else _named(db, scope)
    settings = existing.settings if existing else Settings()
    today = utcnow().astimezone(ZoneInfo(settings.timezone)).date()
    wanted = stored_reports.campaign_filter(settings.campaigns)
    if existing:
        recount.catch_up(db, existing.id)
    before = _present(db, existing.id) if existing else 0
    readings: dict[int, Reading] = {}
    try:
        for report in reports:
            import_id = _stage(db, report, today, by)
            readings[import_id] = reading_of(report, import_id, wanted, bool(settings.campaigns))
            stored_reports.write(db, import_id, report)
            del report  # Not two large ones in memory at once.
        try:
            scope_id, repeats = _commit(db, scope, list(readings), replacing)
        except IntegrityError:  # Another process has just created the scope.
            scope_id, repeats = _commit(db, scope, list(readings), replacing)
    finally:
        _discard(db, ImportRow.id.in_(readings))
    recount.catch_up(db, scope_id, lambda done: progress(f"Counted {done:,} queries"))
    total = _present(db, scope_id)
    overlaps = [each.partial_overlaps for each in listing(db, scope_id) if each.id in readings]
    outcome = Outcome(
        readings=tuple(replace(each, repeat_of=repeats.get(n)) for n, each in readings.items()),
        queries=total,
        new_queries=max(total - before, 0),
        partial_overlaps=max(overlaps, default=0),
        notes=tuple(_doubts(db, scope_id, readings)),
    )
    return Imported(scope_id, outcome)


def listing(db: Database, scope_id: int) -> list[Import]:
    """The latest import first."""
    with db.read() as session:
        imports = stored_reports.load(session, scope_id, ImportRow.state != ImportState.REPLACED)
    return sorted(imports, key=lambda each: -each.id)


def take_back(db: Database, scope_id: int, import_id: int) -> str:
    """Leave the figures as if it had never been imported, and say so."""
    taken = next((each for each in listing(db, scope_id) if each.id == import_id), None)
    if not taken:
        raise AdScopeError(f"This scope has no import {import_id}. See the list of its imports.")
    if not taken.live:
        raise AdScopeError(f"Import {import_id} has already been taken back.")
    with db.write() as session:
        scopes.lock(session, scope_id)
        _move(session, scope_id, [import_id], ImportState.LIVE, ImportState.TAKEN_BACK)
        _settle_currency(session, scope_id)
    recount.catch_up(db, scope_id)
    return f"Took back import {import_id}, {taken.name}. Votes and rulings stay."


def _doubts(db: Database, scope_id: int, new: Collection[int]) -> Iterator[str]:
    for old, name in renames.suspected(db, scopes.get(db, scope_id), new)[:5]:
        yield (
            f"Campaigns “{old}” and “{name}” have much the same queries, in reports whose dates "
            "overlap. If one is the other renamed, those days now count twice: take back the "
            f"imports that say “{old}”, or list today's names in the campaigns setting."
        )
    if bare := account.left_without_negatives(db, scope_id, new):
        yield (
            f"Negatives are no longer listed for {', '.join(bare[:10])}, so I take them to be "
            "removed. If they are not, import the report for all campaigns."
        )


def _named(db: Database, name: str) -> scopes.Scope | None:
    scopes.check_name(name)
    return next(iter(scopes.every(db, ScopeRow.name == name)), None)


def _present(db: Database, scope_id: int) -> int:
    with db.read() as session:
        present = select(func.count()).where(QueryRow.scope_id == scope_id, QueryRow.present)
        return session.scalar(present) or 0


def _stage(db: Database, report: Report, today: dt.date, by: str | None) -> int:
    row = ImportRow(
        name=report.name,
        kind=report.kind,
        fingerprint=report.fingerprint,
        imported_by=by,
        start=report.start,
        end=report.end or today,
        rows=len(report.rows or report.keywords),
        cost=report.rows.total("cost"),
        currency=report.currency,
        hidden_share=report.hidden_share,
        campaigns=report.campaigns,
        attached_lists=list(report.attached_lists),
    )
    with db.write() as session:
        session.add(row)
        session.flush()
        return row.id


def _commit(
    db: Database, scope: int | str, staged: Sequence[int], replacing: Collection[int]
) -> tuple[int, dict[int, int]]:
    """The one transaction that makes an import happen. Also says which files were repeats."""
    with db.write() as session:
        if isinstance(scope, str):
            row = session.scalar(select(ScopeRow).filter_by(name=scope)) or ScopeRow(name=scope)
            session.add(row)
            session.flush()
            scope = row.id
        scopes.lock(session, scope)
        _move(session, scope, replacing, ImportState.LIVE, ImportState.REPLACED)
        repeats = {}
        for import_id in staged:
            new = session.get_one(ImportRow, import_id)
            if earlier := _same_file(session, scope, new):
                repeats[import_id] = earlier
            else:
                new.scope_id = scope
                _move(session, scope, [import_id], ImportState.STAGED, ImportState.LIVE)
        _settle_currency(session, scope)
        return scope, repeats


def _same_file(session: Session, scope_id: int, new: ImportRow) -> int | None:
    alike = select(ImportRow.id, ImportRow.fingerprint).filter_by(
        scope_id=scope_id, kind=new.kind, state=ImportState.LIVE
    )
    earlier = session.execute(alike.order_by(ImportRow.id.desc())).all()
    # A list of keywords can truly return to what it once was, so only the latest is compared.
    for import_id, fingerprint in earlier if new.kind is Kind.TERMS else earlier[:1]:
        if fingerprint and fingerprint == new.fingerprint:
            return import_id
    return None


def _move(
    session: Session, scope_id: int, ids: Collection[int], old: ImportState, new: ImportState
) -> None:
    moving = select(ImportRow).where(ImportRow.id.in_(ids)).filter_by(scope_id=scope_id, state=old)
    for row in session.scalars(moving).all():
        scope = session.get_one(ScopeRow, scope_id)
        scope.revision += 1
        row.state, row.uncounted_since = new, scope.revision


def _settle_currency(session: Session, scope_id: int) -> None:
    """The scope's currency is that of its live imports, which must agree."""
    live = select(ImportRow).filter_by(scope_id=scope_id, state=ImportState.LIVE)
    rows = session.scalars(live.where(ImportRow.currency.is_not(None)).order_by(ImportRow.id)).all()
    for row in rows:
        if row.currency != rows[0].currency:
            raise AdScopeError(
                f"Nothing was imported. {row.name} is in {row.currency}, but {rows[0].name} is in "
                f"{rows[0].currency}, and one scope cannot mix currencies. Give that account a "
                "scope of its own, or take back the imports that do not belong here."
            )
    session.get_one(ScopeRow, scope_id).currency = rows[0].currency if rows else None


def _discard(db: Database, which: ColumnElement[bool]) -> None:
    staged = select(ImportRow.id).where(ImportRow.state == ImportState.STAGED, which)
    with db.read() as session:
        ids = session.scalars(staged).all()
    for import_id in ids:
        with db.write() as session:
            session.execute(delete(ImportRow).filter_by(id=import_id, state=ImportState.STAGED))
