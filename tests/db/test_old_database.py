"""A database that the first version made must survive every migration since.

Never make 0001.sql again: it stands for the databases that teams already have.
"""

import csv
import io
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from adscope.db.engine import Database, parse_url
from adscope.db.tables.base import Base


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(Path(__file__).with_name("0001.sql").read_text("utf-8"))
    return path


def raw_rows(path):
    """Each table's rows, as dictionaries."""
    with closing(sqlite3.connect(path)) as connection:
        connection.row_factory = sqlite3.Row
        assert connection.execute("PRAGMA foreign_key_check").fetchall() == []
        tables = {name for (name,) in connection.execute("SELECT tbl_name FROM sqlite_master")}
        return {
            name: list(map(dict, connection.execute(f"SELECT * FROM {name} ORDER BY rowid")))
            for name in tables - {"alembic_version", "sqlite_sequence"}
        }


def typed_rows(db):
    with db.read() as session:
        return {
            table.name: session.execute(table.select().order_by(*table.primary_key)).all()
            for table in Base.metadata.sorted_tables
        }


def test_migrating_keeps_every_value(old, adscope):
    before = raw_rows(old)
    assert adscope("db", "upgrade", env={"DATABASE_URL": f"sqlite:///{old}"}).exit_code == 0
    after = raw_rows(old)
    for table, rows in before.items():
        assert rows, table
        assert [{column: row[column] for column in rows[0]} for row in after[table]] == rows, table


def test_it_is_copied_whole_and_the_team_carries_on(old, db, adscope):
    """With the tests on PostgreSQL, that is where it goes."""
    url, target = f"sqlite:///{old}", db.engine.url.render_as_string(hide_password=False)
    assert adscope("db", "copy", target, env={"DATABASE_URL": url}).exit_code == 0
    with closing(Database(parse_url(url))) as source:
        assert typed_rows(db) == typed_rows(source)

    def table(command):
        return list(csv.DictReader(io.StringIO(adscope(command).stdout)))

    queries = {row["query"]: row for row in table("queries")}
    labels = Counter(row["label"] for row in queries.values())
    assert labels == {"relevant": 4, "non-relevant": 3, "watch": 1, "": 2}
    assert float(queries["bureau en chêne"]["rsv"]) > float(queries["chair jobs"]["rsv"])
    assert Counter(row["vote"] for row in table("votes")) == {"approve": 9, "flip": 2, "reject": 2}
    assert "Oak furniture for the home" in adscope("config").stdout
    assert "[oak desk sale]" in adscope("export", "--format", "list", "--keywords").stdout
    assert "1 to watch" in adscope("close").stderr
    # Only the stored pages of the other reports can bring these figures back.
    assert float(queries["desk jobs"]["cost"]) == 12.25
    assert adscope("imports", "--take-back", 1).exit_code == 0
    assert {row["query"]: float(row["cost"]) for row in table("queries")} == {"desk jobs": 9}
