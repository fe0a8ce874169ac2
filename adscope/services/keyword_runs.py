"""The record of each search for keywords: who waits for it, what it spent and what it found."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from math import isnan

import numpy as np
from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from adscope.core.errors import AdScopeError
from adscope.core.keywords.features import Sheet
from adscope.core.keywords.snippets import Snippet
from adscope.core.keywords.study import read_seed
from adscope.db.engine import Database
from adscope.db.tables.base import utcnow
from adscope.db.tables.keywords import KeywordRunRow, SearchPageRow
from adscope.services import scopes
from adscope.services.claims import LEASE
from adscope.sources.search.providers import Provider

# A web search that went well is not paid for again within this time.
FRESH = dt.timedelta(days=1)
PAGES_KEPT = dt.timedelta(days=7)
RUNS_KEPT = 50
_GONE = "These keywords are out of date. Ask for the seed again; your answers are kept."


@dataclass(frozen=True)
class Run:
    id: int
    scope_id: int
    seed: str
    # None for the scope's own search terms.
    provider: str | None
    asked_by: str | None
    attempts: int
    budget: int
    spent: int
    done: bool
    # Why the result is poorer than it might be.
    notes: tuple[str, ...]

    @property
    def origin(self) -> str:
        if not self.provider:
            return "Drawn from your own search terms."
        return f"Drawn from {self.provider}, with {self.spent:,} of {self.budget:,} requests."


def begin(
    db: Database, scope_id: int, typed: str, provider: Provider | None, person: str | None
) -> Run:
    """A run for the caller to work on, or a finished one that is still fresh."""
    seed, now = read_seed(typed), utcnow()
    with db.write() as session:
        scopes.lock(session, scope_id)
        ours = select(KeywordRunRow).filter_by(scope_id=scope_id).order_by(KeywordRunRow.id.desc())
        last = provider and session.scalar(
            ours.filter_by(seed=seed, provider=provider.name).limit(1)
        )
        if last and last.held_until and last.held_until > now:
            raise AdScopeError(f"AdScope is searching for “{seed}” already. Ask again in a minute.")
        if last and last.held_until:
            session.delete(last)
        elif last and not last.notes and last.asked_at > now - FRESH:
            return _run(last)
        old = ours.with_only_columns(KeywordRunRow.id).offset(RUNS_KEPT - 1)
        session.execute(delete(KeywordRunRow).where(KeywordRunRow.id.in_(old)))
        stale = SearchPageRow.fetched_at < now - PAGES_KEPT
        session.execute(delete(SearchPageRow).filter_by(scope_id=scope_id).where(stale))
        row = KeywordRunRow(scope_id=scope_id, seed=seed, asked_by=person, held_until=now + LEASE)
        row.provider, row.budget = (provider.name, provider.budget) if provider else (None, 0)
        session.add(row)
        session.flush()
        return _run(row)


def take_abandoned(db: Database, scope_id: int, now: dt.datetime) -> list[Run]:
    """The runs that a stopped process left someone in Slack waiting for, now the caller's."""
    abandoned = select(KeywordRunRow).where(
        KeywordRunRow.scope_id == scope_id,
        KeywordRunRow.asked_by.is_not(None),
        KeywordRunRow.held_until <= now,
    )
    with db.read() as session:
        if not session.scalar(abandoned.limit(1)):
            return []
    with db.write() as session:
        scopes.lock(session, scope_id)
        rows = session.scalars(abandoned).all()
        for row in rows:
            row.held_until, row.attempts = now + LEASE, row.attempts + 1
        return [_run(row) for row in rows]


def hold(db: Database, run: Run) -> None:
    """Show that the work is still in hand."""
    with db.write() as session:
        working = update(KeywordRunRow).where(KeywordRunRow.held_until.is_not(None))
        session.execute(working.filter_by(id=run.id).values(held_until=utcnow() + LEASE))


def finish(db: Database, run: Run, sheet: Sheet, notes: Sequence[str]) -> Run:
    with db.write() as session:
        scopes.lock(session, run.scope_id)
        row = _row(session, run.scope_id, run.id)
        # Buttons name candidates by position, so the first result stands.
        if row.held_until:
            row.held_until, row.notes, row.texts = None, list(notes), list(sheet.texts)
            row.vectors = sheet.vectors.tobytes()
            row.features = {
                name: [None if isnan(value) else value for value in values.tolist()]
                for name, values in sheet.features.items()
            }
        return _run(row)


def discard(db: Database, run: Run) -> None:
    with db.write() as session:
        unfinished = delete(KeywordRunRow).where(KeywordRunRow.held_until.is_not(None))
        session.execute(unfinished.filter_by(id=run.id))


def read(session: Session, scope_id: int, run_id: int) -> tuple[Run, Sheet]:
    row = _row(session, scope_id, run_id)
    if row.held_until:
        raise AdScopeError(_GONE)
    features = {name: np.array(values, dtype=float) for name, values in row.features.items()}
    vectors = np.frombuffer(row.vectors, np.int8).reshape(len(row.texts), -1)
    return _run(row), Sheet(row.texts, features, vectors)


@dataclass(frozen=True)
class StoredLedger:
    """Keeps a run to its budget even when a restart makes it begin again."""

    db: Database
    run: Run
    provider: Provider

    def spend(self) -> bool:
        affordable = update(KeywordRunRow).where(
            KeywordRunRow.id == self.run.id,
            KeywordRunRow.held_until.is_not(None),
            KeywordRunRow.spent < KeywordRunRow.budget,
        )
        one_more = affordable.values(spent=KeywordRunRow.spent + 1, held_until=utcnow() + LEASE)
        with self.db.write() as session:
            return session.connection().execute(one_more).rowcount == 1

    def recall(self, query: str, number: int) -> list[Snippet] | None:
        with self.db.read() as session:
            row = session.get(SearchPageRow, (self.run.scope_id, self._request(query, number)))
            return [Snippet(*each) for each in row.snippets] if row else None

    def keep(self, query: str, number: int, page: list[Snippet]) -> None:
        row = SearchPageRow(scope_id=self.run.scope_id, request=self._request(query, number))
        row.snippets, row.fetched_at = [list(each) for each in page], utcnow()
        with self.db.write() as session:
            scopes.lock(session, self.run.scope_id)
            session.merge(row)

    def _request(self, query: str, number: int) -> str:
        asked = (self.provider.url, self.provider.language, query, number)
        return sha256(repr(asked).encode()).hexdigest()


def _row(session: Session, scope_id: int, run_id: int) -> KeywordRunRow:
    row = session.scalar(select(KeywordRunRow).filter_by(scope_id=scope_id, id=run_id))
    if row is None:
        raise AdScopeError(_GONE)
    return row


def _run(row: KeywordRunRow) -> Run:
    return Run(
        id=row.id,
        scope_id=row.scope_id,
        seed=row.seed,
        provider=row.provider,
        asked_by=row.asked_by,
        attempts=row.attempts,
        budget=row.budget,
        spent=row.spent,
        done=row.held_until is None,
        notes=tuple(row.notes),
    )
