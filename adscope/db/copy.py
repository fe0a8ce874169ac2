"""Copying a whole database: a backup, a restore, or a move between SQLite and PostgreSQL."""

import time

from sqlalchemy import Connection, Table, func, insert, select, text

from adscope.core.errors import AdScopeError
from adscope.db.engine import Database
from adscope.db.migrate import upgrade
from adscope.db.tables.base import Base
from adscope.db.tables.scopes import ScopeRow
from adscope.db.tables.voting import SuggestionRow


def copy(source: Database, target: Database) -> int:
    """All or nothing, from one snapshot, so the bot may keep running. Returns the rows copied."""
    upgrade(target)
    copied = 0
    with source.read() as reading, target.write() as writing:
        if writing.scalar(select(ScopeRow.id).limit(1)):
            raise AdScopeError("The target database already holds scopes. Give an empty one.")
        for table in Base.metadata.sorted_tables:
            rows = reading.execute(select(table).execution_options(yield_per=1000))
            for chunk in rows.mappings().partitions():
                writing.execute(insert(table), [dict(row) for row in chunk])
                copied += len(chunk)
            if not target.is_sqlite:
                _continue_numbering(writing.connection(), table)
        _skip_later_suggestions(writing.connection())
    return copied


def _skip_later_suggestions(connection: Connection) -> None:
    """Batches posted after a backup stay in Slack. Their buttons must not name other queries.

    So numbering resumes from a clock that runs faster than suggestions are made.
    """
    last = connection.scalar(select(func.max(SuggestionRow.id))) or 0
    values = {"name": SuggestionRow.__tablename__, "last": max(last, int(time.time()) // 10)}
    if connection.dialect.name == "sqlite":
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
        connection.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), values)
    else:
        connection.execute(
            text("SELECT setval(pg_get_serial_sequence(:name, 'id'), :last)"), values
        )


def _continue_numbering(connection: Connection, table: Table) -> None:
    """PostgreSQL's sequences do not notice rows that arrive with their ids."""
    if (column := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        connection.execute(select(func.setval(sequence, func.max(column))))
