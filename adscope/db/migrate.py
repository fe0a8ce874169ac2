"""Bringing a database's schema up to date."""

from pathlib import Path

from sqlalchemy import inspect, text

from adscope.core.errors import AdScopeError
from adscope.db.engine import Database, configured_url

_POSTGRES_LOCK = 0xAD5C09E


def open_database() -> Database:
    """The configured database, migrated."""
    db = Database(configured_url())
    upgrade(db)
    return db


def migrations_folder() -> Path:
    package = Path(__file__).parents[1]
    in_wheel = package / "_migrations"
    return in_wheel if in_wheel.is_dir() else package.parent / "alembic"


def upgrade(db: Database) -> None:
    """Safe to call from several processes at once."""
    # Revisions are numbered, so the usual case needs neither Alembic's import nor a lock.
    known = sorted(path.name[:4] for path in migrations_folder().glob("versions/[0-9]*.py"))
    with db.engine.connect() as connection:
        versioned = inspect(connection).has_table("alembic_version")
        current = versioned and connection.scalar(text("SELECT version_num FROM alembic_version"))
    if current and current not in known:
        raise AdScopeError("This database belongs to a newer AdScope. Upgrade AdScope to open it.")
    if current != known[-1]:
        _run_alembic(db)


def _run_alembic(db: Database) -> None:
    from alembic.command import upgrade
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(migrations_folder()).replace("%", "%%"))
    with db.writer.connect() as connection:
        if db.is_sqlite:
            # Altering a table drops and remakes it, which must not cascade to other tables.
            connection.connection.cursor().execute("PRAGMA foreign_keys = OFF")
            connection.detach()
        with connection.begin():
            if not db.is_sqlite:
                connection.execute(text(f"SELECT pg_advisory_xact_lock({_POSTGRES_LOCK})"))
            config.attributes["connection"] = connection
            upgrade(config, "head")
