"""Each scope's model, derived from the database and cached in this process."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from adscope.core.models.base import Model
from adscope.core.models.corpus import Corpus, Floats, Rows
from adscope.core.models.thesis import Thesis
from adscope.db.engine import Database
from adscope.db.tables.queries import QueryRow
from adscope.services import evidence, scopes
from adscope.services.scopes import Scope

# The cache holds this many queries in all, or one scope of any size.
CACHED_QUERIES = 300_000


@dataclass(frozen=True)
class Scores:
    """Read-only, aligned arrays over every present query, in id order."""

    query_ids: Rows
    rsv: Floats
    probability: Floats
    threshold: float
    # One side has no label yet, so these are early guesses.
    early: bool


@dataclass
class Learner:
    """A model, and the state of the database that it reflects."""

    scope: Scope
    query_ids: Rows
    model: Model
    surprising_clicks: float | None

    def rows(self, query_ids: Iterable[int]) -> Rows:
        """The model's rows for those of the queries that it holds, in order."""
        return np.flatnonzero(np.isin(self.query_ids, np.fromiter(query_ids, np.int64)))


@dataclass
class _Slot:
    lock: threading.RLock = field(default_factory=threading.RLock)
    learner: Learner | None = None
    size: int = 0


_slots: dict[tuple[Database, int], _Slot] = {}
_slots_lock = threading.Lock()


def learn(db: Database, scope_id: int) -> None:
    """Bring this process's model up to date with the database."""
    with current(db, scope_id):
        pass


def scores(db: Database, scope_id: int) -> Scores:
    with current(db, scope_id) as learner:
        ranking = learner.model.ranking()
        probability = ranking.probability(ranking.rsv)
        probability.setflags(write=False)
        return Scores(
            learner.query_ids, ranking.rsv, probability, ranking.threshold, learner.model.early
        )


@contextmanager
def current(db: Database, scope_id: int) -> Iterator[Learner]:
    """The up-to-date model, for this thread alone until the block ends.

    Enter it outside any transaction: it may wait for a thread that needs a connection.
    """
    with _slots_lock:
        # Putting it back last keeps the slots in order of use.
        slot = _slots[db, scope_id] = _slots.pop((db, scope_id), _Slot())
    with slot.lock:
        # Out of the slot meanwhile, so that a failure leaves no half-taught model behind.
        learner, slot.learner = slot.learner, None
        with db.read() as session:
            scope = scopes.load(session, scope_id)
            if learner and learner.scope.edition == scope.edition:
                _catch_up(session, scope, learner)
            else:
                del learner
                learner = _rebuild(session, scope, slot)
        slot.learner = learner
        yield learner


def _catch_up(session: Session, scope: Scope, learner: Learner) -> None:
    if scope.revision != learner.scope.revision:
        changes = evidence.examples(
            session, scope, learner.surprising_clicks, learner.scope.revision
        )
        for query_id, example in changes.items():
            learner.model.learn(int(learner.query_ids.searchsorted(query_id)), example)
    learner.scope = scope


def _rebuild(session: Session, scope: Scope, slot: _Slot) -> Learner:
    ids, texts = [], []
    for query_id, text in session.connection().execute(
        select(QueryRow.id, QueryRow.text)
        .where(QueryRow.scope_id == scope.id, QueryRow.present)
        .order_by(QueryRow.id)
        .execution_options(yield_per=5000)
    ):
        ids.append(query_id)
        texts.append(text)
    _make_room(slot, len(ids))
    query_ids = np.array(ids, dtype=np.int64)
    query_ids.setflags(write=False)
    surprising = evidence.surprising_clicks(session, scope)
    examples = {
        int(query_ids.searchsorted(query_id)): example
        for query_id, example in evidence.examples(session, scope, surprising).items()
        if example
    }
    return Learner(scope, query_ids, Thesis(Corpus(texts), examples), surprising)


def _make_room(slot: _Slot, queries: int) -> None:
    """Forget the models used longest ago. A thread that is using one keeps it until done."""
    with _slots_lock:
        slot.size = queries + 1000
        for key, other in list(_slots.items()):
            if other is not slot and sum(s.size for s in _slots.values()) > CACHED_QUERIES:
                del _slots[key]
