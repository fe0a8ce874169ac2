"""Connections and transactions, alike on SQLite and PostgreSQL."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any

from platformdirs import user_data_path
from sqlalchemy import URL, Connection, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, OperationalError
from sqlalchemy.orm import Session

from adscope.core.errors import AdScopeError

# Unreachable, locked, or out of disk.
DatabaseUnavailable = OperationalError


def configured_url() -> URL:
    """DATABASE_URL, or else a SQLite file in the user's data folder."""
    text = os.environ.get("DATABASE_URL", "")
    if "DYNO" in os.environ and not text.startswith("postgres"):
        raise AdScopeError(
            "Heroku wipes a dyno's disk every day, so SQLite would lose every vote. "
            "Add Heroku Postgres, which sets DATABASE_URL."
        )
    if text:
        return parse_url(text)
    folder = user_data_path("adscope")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return URL.create("sqlite", database=str(folder / "adscope.db"))


def parse_url(text: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = URL.create("unreadable")
    if "@" in (url.host or ""):  # Connecting would fail with an error that quotes the password.
        raise AdScopeError("In a database URL, write the password's @ as %40. Check DATABASE_URL.")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    # The text is not repeated, because it may hold a password.
    raise AdScopeError(
        "A database URL must look like sqlite:///FILE or postgres://USER@HOST/NAME. "
        "Check DATABASE_URL."
    )


class Database:
    def __init__(self, url: URL) -> None:
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self._one_writer: AbstractContextManager[object] = nullcontext()
        if self.is_sqlite:
            self.engine = create_engine(
                url,
                connect_args={"timeout": 30, "isolation_level": None},
                max_overflow=-1,
                hide_parameters=True,
            )
            event.listen(self.engine, "connect", _prepare_sqlite)
            event.listen(self.engine, "begin", _begin_sqlite)
            self._reader = self.engine
            # Queueing here is far quicker than SQLite's own sleep and retry.
            self._one_writer = threading.Lock()
        else:
            # Heroku's smallest plan allows 20 connections, and a release needs one too.
            self.engine = create_engine(
                url,
                connect_args={"connect_timeout": 10},
                pool_size=6,
                max_overflow=0,
                pool_pre_ping=True,
                hide_parameters=True,
            )
            self._reader = self.engine.execution_options(isolation_level="REPEATABLE READ")
        self.writer = self.engine.execution_options(writes=True)

    @contextmanager
    def read(self) -> Iterator[Session]:
        """A consistent snapshot. It never blocks a writer."""
        with Session(self._reader) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction, committed on leaving. Keep it short: clicks wait for it."""
        with self._one_writer, Session(self.writer) as session, session.begin():
            yield session

    def close(self) -> None:
        self.engine.dispose()


def _prepare_sqlite(connection: Any, _: object) -> None:
    pragmas = "PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON"
    for _attempt in range(10):
        with suppress(sqlite3.OperationalError):
            connection.executescript(pragmas)
            return
        # Switching a new file to WAL does not wait for another process at the same work. This does.
        connection.executescript("BEGIN IMMEDIATE; COMMIT")
    connection.executescript(pragmas)


def _begin_sqlite(connection: Connection) -> None:
    # A writer takes its lock first: upgrading a read lock later would fail instead of waiting.
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
