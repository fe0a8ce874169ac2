"""Anonymising a person, and pausing or deleting a scope."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sqlalchemy import Column, ColumnElement, Table, false, select, tuple_, update
from sqlalchemy import delete as delete_from
from sqlalchemy.orm import Session

from adscope.core.errors import AdScopeError
from adscope.core.people import alias_name, new_alias
from adscope.db.engine import Database
from adscope.db.tables.base import Base, Person
from adscope.db.tables.scopes import ClaimRow, ScopeRow, SubscriberRow
from adscope.services import scopes, scoring

_ROWS_AT_ONCE = 2000


def people(db: Database, scope_id: int) -> list[str]:
    """Everyone whom the scope's records or settings name."""
    with db.read() as session:
        named = _named(session, scopes.load(session, scope_id))
    return sorted(person for person in named if not alias_name(person))


def anonymise(db: Database, scope_id: int, person: str) -> str:
    """Replace a person's id with an alias of their own, so that no statistic changes.

    Returns the alias. Nothing records whose it is.
    """
    with db.write() as session:
        scope = scopes.lock(session, scope_id)
        named = _named(session, scope)
        if person not in named or alias_name(person):
            raise AdScopeError(
                "This scope holds nothing about that person. Check their Slack id; "
                "they may be anonymised already."
            )
        alias = new_alias(named)
        managers = tuple(each for each in scope.settings.managers if each != person)
        settings = replace(scope.settings, managers=managers)
        session.get_one(ScopeRow, scope_id).settings = settings.as_text()
        session.execute(delete_from(SubscriberRow).filter_by(scope_id=scope_id, rater=person))
        sent_to_them = ClaimRow.key.endswith(f":{person}", autoescape=True)
        session.execute(delete_from(ClaimRow).where(ClaimRow.scope_id == scope_id, sent_to_them))
        for column in _person_columns():
            theirs = update(column.table).where(column == person, _within(column.table, scope_id))
            session.execute(theirs.values({column: alias}))
        return alias


def set_paused(db: Database, scope_id: int, *, paused: bool) -> None:
    """A paused scope gets nothing from the schedule. Commands and open batches still work."""
    with db.write() as session:
        scopes.lock(session, scope_id)
        session.get_one(ScopeRow, scope_id).paused = paused


def delete(db: Database, scope_id: int) -> None:
    """Remove the scope and all that belongs to it.

    It leaves its channel at once and then goes piece by piece, so that other scopes' clicks never
    wait long. If that is interrupted, deleting it again finishes the job.
    """
    scopes.configure(db, scope_id, {"channel": ""})
    for table in reversed(Base.metadata.sorted_tables):
        keys = table.primary_key.columns
        some = select(*keys).where(_within(table, scope_id)).limit(_ROWS_AT_ONCE)
        while _delete_rows(db, table, tuple_(*keys).in_(some)) == _ROWS_AT_ONCE:
            pass
    scoring.forget_deleted(db)


def _delete_rows(db: Database, table: Table, which: ColumnElement[bool]) -> int:
    with db.write() as session:
        return session.connection().execute(table.delete().where(which)).rowcount


def _named(session: Session, scope: scopes.Scope) -> set[str]:
    named = set(scope.settings.managers)
    for column in _person_columns():
        here = select(column).where(column.is_not(None), _within(column.table, scope.id))
        named.update(session.scalars(here.distinct()))
    return named


def _person_columns() -> Iterator[Column[Any]]:
    for table in Base.metadata.sorted_tables:
        yield from (column for column in table.columns if isinstance(column.type, Person))


def _within(table: Table, scope_id: int) -> ColumnElement[bool]:
    """True of the rows that belong to the scope, directly or through those that they point at."""
    if table is ScopeRow.__table__:
        return table.c.id == scope_id
    if "scope_id" in table.c:
        return table.c.scope_id == scope_id
    for key in sorted(table.foreign_keys, key=lambda key: key.parent.name):
        if key.ondelete == "CASCADE":
            return key.parent.in_(select(key.column).where(_within(key.column.table, scope_id)))
    return false()
