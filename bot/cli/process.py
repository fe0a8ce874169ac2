"""Commands that run and prepare the process."""

import click

from bot.cli.common import database, say


@click.command()
def run() -> None:
    """Run the bot and its schedule."""
    from adscope.services import memory

    memory.be_frugal()
    from bot.config import from_environment
    from bot.run import run

    config = from_environment()
    run(database(), config)


@click.group()
def db() -> None:
    """Look after the database."""


@db.command()
def upgrade() -> None:
    """Migrate the database. Every other command does so too, when it must."""
    database()
    say("The database is up to date.")


@db.command()
@click.argument("url")
def copy(url: str) -> None:
    """Copy everything into the empty database at URL: to back up, restore or move."""
    from contextlib import closing

    from adscope.db.copy import copy
    from adscope.db.engine import Database, parse_url

    with closing(Database(parse_url(url))) as target:
        say(f"Copied {copy(database(), target):,} rows.")
