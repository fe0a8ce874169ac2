import pytest

from adscope.services.google_ads import changes, pull
from tests.shop import exclude
from tests.team import MIA


@pytest.fixture
def ads(db, scope, linked):
    """A pulled account with two queries that the team excluded and two that converted."""
    linked.term("desk jobs", cost=9.0)
    linked.term("free desk plans")
    linked.term("buy oak desk", conversions=1.0)
    linked.term("oak table sale", "Tables", "Dining", conversions=2.0)
    linked.term("oak table sale")
    linked.term("desk repair")
    linked.keyword(linked.ad_group("Desks", "Oak"), "oak desk", "PHRASE")
    pull.sync(db, scope.id)
    exclude(db, scope, "desk jobs", "free desk plans")
    return linked


@pytest.fixture
def preview(db, scope):
    return lambda *sides: changes.preview_apply(db, scope.id, *sides)


@pytest.fixture
def confirm(db, scope):
    return lambda change: changes.confirm(db, scope.id, change.id, MIA)


@pytest.fixture
def undo(db, scope, confirm):
    return lambda number=None: confirm(changes.preview_undo(db, scope.id, number))
