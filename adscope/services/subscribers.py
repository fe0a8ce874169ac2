"""Raters who get their ballots by direct message."""

from sqlalchemy import delete, select

from adscope.db.engine import Database
from adscope.db.tables.scopes import SubscriberRow
from adscope.services import scopes


def of_scope(db: Database, scope_id: int) -> list[str]:
    with db.read() as session:
        return list(session.scalars(select(SubscriberRow.rater).filter_by(scope_id=scope_id)))


def choose(db: Database, scope_id: int, rater: str, *, subscribed: bool) -> None:
    with db.write() as session:
        scopes.lock(session, scope_id)
        session.execute(delete(SubscriberRow).filter_by(scope_id=scope_id, rater=rater))
        if subscribed:
            session.add(SubscriberRow(scope_id=scope_id, rater=rater))
