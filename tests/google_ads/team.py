"""The team's side of the tests that use the fake."""

from adscope.services import queries, scopes

LIST = "AdScope: default"


def figures(db, scope):
    with db.read() as session:
        return {
            query.text: query for query in queries.read(session, scopes.load(session, scope.id))
        }


def notes(change, state):
    """By each step's campaign if it attaches the list, and else by its text."""
    return {s.place if s.thing == "attachment" else s.text: s.note for s in change.having(state)}
