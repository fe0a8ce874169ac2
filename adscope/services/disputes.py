"""What waits for a manager, and their rulings, which never edit the votes."""

import datetime as dt
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from adscope.core.consensus import Decision
from adscope.core.errors import AdScopeError
from adscope.core.labels import Label
from adscope.core.text import holds_term, normalise
from adscope.db.engine import Database
from adscope.db.tables.base import utcnow
from adscope.db.tables.queries import QueryRow
from adscope.services import inconsistencies, pool, queries, scopes, votes
from adscope.services.queries import Query
from adscope.services.scopes import Scope

_UNKNOWN = "That query is no longer in this scope's reports."


@dataclass(frozen=True)
class Case:
    """A query, with all that a manager needs to rule on it."""

    query: Query
    # None while the query is in an open batch, where votes are blind.
    tally: Counter[Label] | None
    protected: bool
    # A near-identical query that is held relevant, while this one is not.
    twin: Query | None
    ruled_by: str | None
    ruled_at: dt.datetime | None


@dataclass(frozen=True)
class Page:
    total: int
    start: int
    cases: Sequence[Case]


def waiting(db: Database, scope: Scope, limit: int, start: int = 0) -> Page:
    """Open disputes, dearest first. One that is being voted on again waits for its batch."""
    pairs = {pair.non_relevant.id: pair for pair in inconsistencies.find(db, scope.id)}
    with db.read() as session:
        contested = QueryRow.decision.in_([Decision.SPLIT, Decision.NON_RELEVANT])
        found = {q.id: q for q in queries.read(session, scope, contested) if q.dispute}
        found |= {query_id: pair.non_relevant for query_id, pair in pairs.items()}
        for query_id in _being_voted_on(session, scope):
            found.pop(query_id, None)
        ranked = sorted(found.values(), key=lambda q: (-(q.cost or 0), -(q.clicks or 0), q.id))
        twins = {query_id: pair.relevant for query_id, pair in pairs.items()}
        return _page(session, scope, ranked, limit, start, twins)


def ruled(db: Database, scope: Scope, limit: int, start: int = 0) -> Page:
    """Standing rulings, the latest first."""
    has_ruling = QueryRow.ruling.is_not(None)
    with db.read() as session:
        found = {query.id: query for query in queries.read(session, scope, has_ruling)}
        latest = session.scalars(
            select(QueryRow.id)
            .where(QueryRow.scope_id == scope.id, QueryRow.present, has_ruling)
            .order_by(QueryRow.ruled_at.desc())
        )
        return _page(session, scope, [found[query_id] for query_id in latest], limit, start, {})


def by_id(db: Database, scope: Scope, query_id: int) -> Case:
    if case := _case(db, scope, QueryRow.id == query_id):
        return case
    raise AdScopeError(_UNKNOWN)


def by_text(db: Database, scope: Scope, typed: str) -> Case:
    text = normalise(typed)
    for spelling in (text, text.strip("\"'`[] "), text.replace("'", "’")):
        if case := _case(db, scope, QueryRow.text == spelling):
            return case
    raise AdScopeError(
        f"“{typed[:200]}” is not among this scope's queries. Type it whole, as the report has it."
    )


def rule(db: Database, scope_id: int, query_id: int, label: Label | None, manager: str) -> None:
    """Make or change a ruling, or with None withdraw it."""
    with db.write() as session:
        scopes.lock(session, scope_id)
        row = session.get(QueryRow, query_id)
        if not row or row.scope_id != scope_id or not row.present:
            raise AdScopeError(_UNKNOWN)
        if row.ruling is not label:
            row.ruling = label
            row.ruled_by, row.ruled_at = (manager, utcnow()) if label else (None, None)
            scopes.touch(session, scope_id, [query_id])


def _case(db: Database, scope: Scope, which: ColumnElement[bool]) -> Case | None:
    with db.read() as session:
        page = _page(session, scope, list(queries.read(session, scope, which)), 1, 0, {})
    return next(iter(page.cases), None)


def _page(
    session: Session,
    scope: Scope,
    ranked: Sequence[Query],
    limit: int,
    start: int,
    twins: Mapping[int, Query],
) -> Page:
    if start >= len(ranked):
        start = 0  # Rulings have shortened the list since the button was drawn.
    shown = ranked[start : start + limit]
    here = QueryRow.id.in_([query.id for query in shown])
    labels = votes.labels_by_query(votes.read(session, scope.id, here))
    blind = _being_voted_on(session, scope)
    rows = {row.id: row for row in session.scalars(select(QueryRow).where(here))}
    cases = [
        Case(
            query,
            tally=None if query.id in blind else Counter(labels.get(query.id, ())),
            protected=holds_term(query.text, scope.settings.protected),
            twin=twins.get(query.id),
            ruled_by=rows[query.id].ruled_by,
            ruled_at=rows[query.id].ruled_at,
        )
        for query in shown
    ]
    return Page(len(ranked), start, cases)


def _being_voted_on(session: Session, scope: Scope) -> set[int]:
    return set(
        session.scalars(
            select(QueryRow.id).where(QueryRow.scope_id == scope.id, pool.IN_OPEN_BATCH)
        )
    )
