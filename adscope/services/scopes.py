"""Finding, creating and configuring scopes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import count

from sqlalchemy import ColumnElement, select, update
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


def touch(session: Session, scope_id: int, query_ids: Collection[int]) -> None:
    """Record that these queries' evidence changed, so that every process's model learns it."""
    revision = session.connection().scalar(
        update(ScopeRow)
        .where(ScopeRow.id == scope_id)
        .values(revision=ScopeRow.revision + 1)
        .returning(ScopeRow.revision)
    )
    session.connection().execute(
        update(QueryRow).where(QueryRow.id.in_(query_ids)).values(revision=revision)
    )


def _store(row: ScopeRow, settings: Settings) -> None:
    row.settings = settings.as_text()
    row.channel = settings.channel or None


def _scope(row: ScopeRow) -> Scope:
    settings = Settings().changed(row.settings)
    return Scope(row.id, row.name, settings, row.currency, row.paused, row.revision, row.edition)
