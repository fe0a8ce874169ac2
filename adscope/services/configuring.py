"""Changing a scope's settings, with all that follows from them."""

from collections.abc import Mapping

from adscope.db.engine import Database
from adscope.services import recount, scopes
from adscope.services.scopes import Scope


def change(db: Database, scope_id: int, changes: Mapping[str, str]) -> Scope:
    scope = scopes.configure(db, scope_id, changes)
    recount.catch_up(db, scope_id)
    return scope
