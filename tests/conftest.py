"""Real databases, built by the migrations. TEST_DATABASE_URL moves them to PostgreSQL."""

import os
import uuid

import pytest
from hypothesis import settings
from sqlalchemy import create_engine

from adscope.db.engine import Database, parse_url
from adscope.db.migrate import upgrade
from adscope.services import scopes

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture
def database_url(tmp_path, monkeypatch):
    """An empty database, which DATABASE_URL names too."""
    server = os.environ.get("TEST_DATABASE_URL")
    if not server:
        monkeypatch.setenv("DATABASE_URL", f"sqlite:///{tmp_path}/test.db")
        yield parse_url(os.environ["DATABASE_URL"])
        return
    url = parse_url(server).set(database=f"test_{uuid.uuid4().hex}")
    monkeypatch.setenv("DATABASE_URL", url.render_as_string(hide_password=False))
    admin = create_engine(parse_url(server), isolation_level="AUTOCOMMIT")
    with admin.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {url.database}")
        yield url
        connection.exec_driver_sql(f"DROP DATABASE {url.database} WITH (FORCE)")
    admin.dispose()


@pytest.fixture
def db(database_url):
    database = Database(database_url)
    upgrade(database)
    yield database
    database.close()


@pytest.fixture
def scope(db):
    return scopes.create(db, "default", {"channel": "CADS", "managers": "UMIA"})
