"""Copying a whole database: a backup, a restore, or a move between SQLite and PostgreSQL."""

from sqlalchemy import Connection, Table, func, insert, select

from adscope.core.errors import AdScopeError
from adscope.db.engine import Database
from adscope.db.migrate import upgrade
from adscope.db.tables.base import Base
from adscope.db.tables.scopes import ScopeRow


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
    return copied


def _continue_numbering(connection: Connection, table: Table) -> None:
    """PostgreSQL's sequences do not notice rows that arrive with their ids."""
    if (column := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        connection.execute(select(func.setval(sequence, func.max(column))))
