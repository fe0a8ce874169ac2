from sqlalchemy import delete

from adscope.db.tables.scopes import ScopeRow
from tests.history import add_batch
from tests.team import add_account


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
