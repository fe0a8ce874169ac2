"""Finding, creating and configuring scopes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import Any

from sqlalchemy import ColumnElement, Row, bindparam, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from adscope.core.errors import AdScopeError
from adscope.core.settings import Settings
from adscope.db.engine import Database
from adscope.db.tables.imports import ImportRow, ImportState
from adscope.db.tables.queries import QueryRow
from adscope.db.tables.scopes import ScopeRow
from adscope.db.tables.voting import BatchRow

_GONE = "This scope has been deleted. `/adscope setup` makes a new one."
_TAKEN = "That channel already has a scope. One channel serves one scope."

# Every click runs these, and building a statement takes longer than running it.
_ADVANCE = (
    update(ScopeRow)
    .where(ScopeRow.id == bindparam("scope"))
    .values(revision=ScopeRow.revision + 1)
    .returning(*ScopeRow.__table__.columns)
)
_TOUCH = update(QueryRow).where(QueryRow.id == bindparam("query"))


@dataclass(frozen=True)
class Scope:
    id: int
    name: str
    settings: Settings
    currency: str | None
    paused: bool
    revision: int
    edition: int

    @property
    def channel(self) -> str:
        return self.settings.channel


def get(db: Database, scope_id: int) -> Scope:
    with db.read() as session:
        return load(session, scope_id)


def named(db: Database, name: str) -> Scope:
    scopes = every(db)
    for scope in scopes:
        if scope.name == name:
            return scope
    others = f" Scopes here: {', '.join(scope.name for scope in scopes)}." if scopes else ""
    raise AdScopeError(f"There is no scope “{name}”. `adscope import FILE` creates it.{others}")


def in_channel(db: Database, channel: str) -> Scope | None:
    return next(iter(every(db, ScopeRow.channel == channel)), None)


def every(db: Database, *where: ColumnElement[bool]) -> list[Scope]:
    with db.read() as session:
        rows = session.scalars(select(ScopeRow).where(*where).order_by(ScopeRow.id))
        return [_scope(row) for row in rows]


def check_name(name: str) -> None:
    if not name.strip() or len(name) > 100:
        raise AdScopeError("A scope's name needs 1 to 100 characters.")


def ensure(db: Database, name: str) -> Scope:
    """The scope of that name, created if need be."""
    check_name(name)
    try:
        with db.write() as session:
            if not session.scalar(select(ScopeRow.id).where(ScopeRow.name == name)):
                session.add(ScopeRow(name=name))
    except IntegrityError:
        pass  # Another process has just made it.
    return named(db, name)


def create(db: Database, name: str, changes: Mapping[str, str]) -> Scope:
    """Always a new scope: a name that is taken gets a number."""
    try:
        with db.write() as session:
            taken = set(session.scalars(select(ScopeRow.name)))
            names = (name if number == 1 else f"{name}-{number}" for number in count(1))
            row = ScopeRow(name=next(free for free in names if free not in taken))
            _store(row, Settings().changed(changes))
            session.add(row)
            session.flush()
            return _scope(row)
    except IntegrityError:
        raise AdScopeError(_TAKEN) from None


def configure(db: Database, scope_id: int, changes: Mapping[str, str]) -> Scope:
    """Apply all the changes or none."""
    try:
        with db.write() as session:
            before = lock(session, scope_id).settings
            row = session.get_one(ScopeRow, scope_id)
            if (after := before.changed(changes)) != before:
                _store(row, after)
                row.edition += 1
            if after.channel != before.channel:
                # Open batches follow the scope, and are posted afresh in its new channel.
                still_open = update(BatchRow).filter_by(scope_id=scope_id, closed_at=None)
                session.execute(still_open.values(channel=after.channel, shown=False))
            if after.campaigns != before.campaigns:
                # recount.catch_up then brings the queries' totals into line.
                row.revision += 1
                imports = update(ImportRow).filter_by(scope_id=scope_id, state=ImportState.LIVE)
                session.execute(imports.values(uncounted_since=row.revision))
            return _scope(row)
    except IntegrityError:
        raise AdScopeError(_TAKEN) from None


def load(session: Session, scope_id: int) -> Scope:
    if row := session.get(ScopeRow, scope_id):
        return _scope(row)
    raise AdScopeError(_GONE)


def lock(session: Session, scope_id: int) -> Scope:
    """Make the scope's other writers wait until this transaction ends."""
    # FOR NO KEY UPDATE, so that inserting rows which point at the scope does not wait too.
    if row := session.get(
        ScopeRow, scope_id, with_for_update={"key_share": True}, populate_existing=True
    ):
        return _scope(row)
    raise AdScopeError(_GONE)


def advance(session: Session, scope_id: int) -> Scope:
    """`lock` the scope and start its next revision, in one statement."""
    if row := session.connection().execute(_ADVANCE, {"scope": scope_id}).first():
        return _scope(row)
    raise AdScopeError(_GONE)


def touch(session: Session, scope_id: int, query_ids: Collection[int]) -> None:
    """Record that these queries' evidence changed, so that every process's model learns it."""
    stamp(session, advance(session, scope_id), query_ids)


def stamp(session: Session, advanced: Scope, query_ids: Collection[int]) -> None:
    """`touch`, for a caller who has advanced the scope already."""
    changes = [{"query": query_id, "revision": advanced.revision} for query_id in query_ids]
    if changes:
        session.connection().execute(_TOUCH, changes)


def _store(row: ScopeRow, settings: Settings) -> None:
    row.settings = settings.as_text()
    row.channel = settings.channel or None


@lru_cache(256)
def _parsed(settings: tuple[tuple[str, str], ...]) -> Settings:
    return Settings().changed(dict(settings))


def _scope(row: ScopeRow | Row[*tuple[Any, ...]]) -> Scope:
    settings = _parsed(tuple(row.settings.items()))
    return Scope(row.id, row.name, settings, row.currency, row.paused, row.revision, row.edition)
