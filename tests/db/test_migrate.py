import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from subprocess import run
from sys import executable
from threading import Timer

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from adscope.core.errors import AdScopeError
from adscope.db.engine import Database, configured_url, parse_url
from adscope.db.migrate import upgrade
from adscope.db.tables.base import Base


def test_the_migrations_build_exactly_the_tables(db):
    with db.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_processes_that_start_together_all_migrate(database_url):
    command = [executable, "-c", "from adscope.db.migrate import *; open_database()"]
    with ThreadPoolExecutor(3) as pool:
        done = list(pool.map(lambda _: run(command, capture_output=True, text=True), range(3)))
    assert [process.stderr for process in done] == [""] * 3


def test_a_new_sqlite_file_that_another_process_is_preparing_is_waited_for(tmp_path):
    path = tmp_path / "new.db"
    with closing(sqlite3.connect(path, check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        (release := Timer(0.5, other.commit)).start()
        with closing(Database(parse_url(f"sqlite:///{path}"))) as db, db.read() as session:
            assert session.scalar(text("PRAGMA journal_mode")) == "wal"
        release.join()


def test_a_database_from_a_newer_version_is_left_alone(db):
    with db.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(AdScopeError, match="newer AdScope"):
        upgrade(db)


def test_herokus_spelling_of_postgresql_is_understood():
    assert parse_url("postgres://u:p@localhost/d").drivername == "postgresql+psycopg"


@pytest.mark.parametrize("url", ["mysql://u:secret@h/d", "secret", "sqlite://"])
def test_other_databases_are_refused_without_repeating_the_password(url):
    with pytest.raises(AdScopeError, match="URL must look like") as error:
        parse_url(url)
    assert "secret" not in str(error.value)


def test_an_at_sign_does_not_turn_half_the_password_into_the_host():
    with pytest.raises(AdScopeError, match="%40") as error:
        parse_url("postgres://me:top@secret@127.0.0.1/ads")
    assert "secret" not in str(error.value)


@pytest.mark.parametrize("url", ["", "sqlite:///adscope.db"])
def test_sqlite_is_refused_on_a_dyno(monkeypatch, url):
    monkeypatch.setenv("DYNO", "worker.1")
    monkeypatch.setenv("DATABASE_URL", url)
    with pytest.raises(AdScopeError, match="Heroku Postgres"):
        configured_url()
