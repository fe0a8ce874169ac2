from sqlalchemy import insert, update

from adscope.core.labels import Label, Side, Status
from adscope.db.tables.queries import QueryRow
from adscope.services import inconsistencies, picking, scopes, scoring


def test_a_ruling_moves_the_score(db, scope):
    with db.write() as session:
        rows = [("oak desk", Status.ADDED), ("oak desks", Status.EXCLUDED), ("desk jobs", None)]
        session.execute(
            insert(QueryRow), [{"scope_id": scope.id, "text": t, "status": s} for t, s in rows]
        )
    before = scoring.scores(db, scope.id)
    last = int(before.query_ids[-1])
    with db.write() as session:
        session.execute(update(QueryRow).filter_by(id=last).values(ruling=Label.NON_RELEVANT))
        scopes.touch(session, scope.id, [last])
    assert scoring.scores(db, scope.id).rsv[-1] < before.rsv[-1]
    assert picking.pick(db, scope.id, before.query_ids).rows[0].side is Side.INCLUDE
    assert len(inconsistencies.find(db, scope.id)) == 1


def test_an_empty_scope_has_an_empty_batch(db, scope):
    assert picking.pick(db, scope.id, []).rows == ()
