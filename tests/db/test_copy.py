from contextlib import closing

import pytest
from sqlalchemy import delete

from adscope.core.errors import AdScopeError
from adscope.core.labels import Vote
from adscope.db.copy import copy
from adscope.db.engine import Database, parse_url
from adscope.db.migrate import upgrade
from adscope.db.tables.base import utcnow
from adscope.db.tables.scopes import ScopeRow
from adscope.services import batches, clicks, panes, scopes
from tests.history import add_batch
from tests.team import CHANNEL, RAJ, add_account


def test_a_backup_restores_whole_and_the_database_carries_on(db, scope, adscope, tmp_path):
    """With the tests on PostgreSQL, this is also the move from SQLite."""
    add_account(db, scope)
    add_batch(db, scope, {"desk jobs": "FFA", "desk sale": "AA-"})
    before = [adscope(command).stdout for command in ("queries", "votes", "config")]
    backup = f"sqlite:///{tmp_path}/backup.db"
    assert adscope("db", "copy", backup).exit_code == 0
    assert "already holds scopes" in adscope("db", "copy", backup).stderr

    with db.write() as session:
        session.execute(delete(ScopeRow))
        if not db.is_sqlite:
            session.connection().exec_driver_sql("TRUNCATE scopes RESTART IDENTITY CASCADE")
    live = db.engine.url.render_as_string(hide_password=False)
    assert adscope("db", "copy", live, env={"DATABASE_URL": backup}).exit_code == 0
    assert [adscope(command).stdout for command in ("queries", "votes", "config")] == before
    add_batch(db, scope, {"a new query": "A--"})
    assert "a new query" in adscope("votes").stdout


def test_after_a_restore_a_later_batchs_button_votes_on_no_other_query(db, tmp_path):
    with closing(Database(parse_url(f"sqlite:///{tmp_path}/lost.db"))) as lost:
        upgrade(lost)
        scope = scopes.create(lost, "default", {"channel": CHANNEL})
        add_account(lost, scope)
        copy(lost, db)
        posted = panes.of_batch(lost, scope.id, batches.open_batch(lost, scope.id))[0].rows[0]
    batches.open_batch(db, scope.id)
    with pytest.raises(AdScopeError, match="no longer exists"):
        clicks.record(db, scope.id, posted.suggestion_id, RAJ, Vote.FLIP, utcnow(), bool)
