"""Runs on the connection that AdScope passes in, or, from `alembic`, on DATABASE_URL."""

from typing import Any, Literal

from alembic import context
from sqlalchemy import Connection, TypeDecorator

from adscope.db.engine import Database, configured_url
from adscope.db.tables.base import Base


def render_item(kind: str, item: Any, _: object) -> str | Literal[False]:
    """Migrations name plain SQL types, so that they outlive changes to AdScope's own."""
    if kind == "type" and isinstance(item, TypeDecorator):
        return f"sa.{item.impl!r}"
    return False


def run(connection: Connection) -> None:
    context.configure(
        connection, target_metadata=Base.metadata, render_as_batch=True, render_item=render_item
    )
    context.run_migrations()


if given := context.config.attributes.get("connection"):
    run(given)
else:
    with Database(configured_url()).writer.begin() as own:
        run(own)
