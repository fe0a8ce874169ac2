"""The team's side of the tests that use the fake."""

from sqlalchemy import update

from adscope.core.consensus import Decision
from adscope.db.tables.queries import QueryRow
from adscope.services import queries, scopes

LIST = "AdScope: default"


def decide(db, scope, *texts, decision=Decision.NON_RELEVANT):
    """As if a batch with these queries had closed."""
    with db.write() as session:
        named = update(QueryRow).where(QueryRow.scope_id == scope.id, QueryRow.text.in_(texts))
        session.execute(named.values(decision=decision))


def figures(db, scope):
    with db.read() as session:
        return {
            query.text: query for query in queries.read(session, scopes.load(session, scope.id))
        }


def notes(change, state):
    """By each step's campaign if it attaches the list, and else by its text."""
    return {s.place if s.thing == "attachment" else s.text: s.note for s in change.having(state)}
