"""What the commands share."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from adscope.db.engine import Database
    from adscope.services.scopes import Scope

scope_option = click.option(
    "--scope", "scope_name", default="default", show_default=True, metavar="NAME", help="The scope."
)


def database() -> "Database":
    """Migrated, and closed when the command ends."""
    from adscope.db.migrate import open_database

    db = open_database()
    click.get_current_context().call_on_close(db.close)
    return db


def open_scope(name: str) -> "tuple[Database, Scope]":
    from adscope.services import recount, scopes

    db = database()
    recount.catch_up(db, scopes.named(db, name).id)  # In case an import was killed half way.
    return db, scopes.named(db, name)


def say(message: str) -> None:
    """Messages go to standard error, so that standard output holds only data."""
    click.echo(message, err=True)


def print_csv(header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    from adscope.render.table import write_csv

    with click.open_file("-", "w", encoding="utf-8") as out:
        write_csv(out, header, rows)
