"""Each scope's model, derived from the database and cached in this process."""

import threading
from array import array
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

import numpy as np
from sqlalchemy import func, or_, select
from sqlalchemy.orm import Session

from adscope.core.consensus import Decision
from adscope.core.labels import Status
from adscope.core.models.base import Model
from adscope.core.models.corpus import Corpus, Floats, Profile, Rows
from adscope.core.models.hybrid import Hybrid
from adscope.core.models.thesis import Thesis
from adscope.core.packed import PackedTexts
from adscope.db.engine import Database
from adscope.db.tables.queries import QueryRow
from adscope.services import evidence, memory, scopes, vectors
from adscope.services.scopes import Scope

MODELS: dict[str, type[Model]] = {"hybrid": Hybrid, "thesis": Thesis}

# The cache holds about this much, or one scope of any size.
CACHE_BYTES = 200_000_000
_BYTES_PER_SCOPE = 10_000_000
_BYTES_PER_QUERY = 600
_BYTES_PER_LABEL = 5000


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
    # How many queries the reports give as relevant, and as non-relevant.
    reported: tuple[int, int]

    def rows(self, query_ids: Iterable[int]) -> Rows:
        """The model's rows for those of the queries that it holds, in order."""
        return np.flatnonzero(np.isin(self.query_ids, np.fromiter(query_ids, np.int64)))


@dataclass
class _Slot:
    lock: threading.Lock = field(default_factory=threading.Lock)
    learner: Learner | None = None
    size: int = 0


_slots: dict[tuple[Database, int], _Slot] = {}
_slots_lock = threading.Lock()


def learn(db: Database, scope_id: int) -> None:
    """Stream the latest votes into this process's model, if it holds one. It never rebuilds."""
    if slot := _slots.get((db, scope_id)):
        with slot.lock, db.read() as session:
            _catch_up(session, scope_id, slot)


def forget_deleted(db: Database) -> None:
    """Drop the models of scopes that this or another process has deleted."""
    held = [key for key in list(_slots) if key[0] is db]
    existing = {(db, scope.id) for scope in scopes.every(db)}
    with _slots_lock:
        for key in set(held) - existing:
            _slots.pop(key, None)


def forget(db: Database, scope_id: int) -> None:
    """Free a model's memory ahead of work that needs it, and that will outdate the model."""
    with _slots_lock:
        _slots.pop((db, scope_id), None)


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
        with db.read() as session:
            if learner := _catch_up(session, scope_id, slot):
                _weigh_background(session, learner)
        if learner:
            yield learner
            return
    # The turn comes before the slot's lock, since whoever has the turn may be waiting for that.
    with ExitStack() as held:
        with memory.turn():
            held.enter_context(slot.lock)
            with db.read() as session:
                learner = _catch_up(session, scope_id, slot) or _rebuild(session, scope_id, slot)
                _weigh_background(session, learner)
        slot.learner = learner
        yield learner


def _catch_up(session: Session, scope_id: int, slot: _Slot) -> Learner | None:
    """None, and an empty slot, if only a rebuild will do."""
    # Out of the slot meanwhile, so that a failure leaves no half-taught model behind.
    learner, slot.learner = slot.learner, None
    scope = scopes.load(session, scope_id)
    if not learner or scope.edition != learner.scope.edition:
        return None
    if scope.revision < learner.scope.revision:
        return None  # The database has been restored from a backup.
    if scope.revision > learner.scope.revision:
        changes = evidence.examples(
            session, scope, learner.surprising_clicks, learner.scope.revision
        )
        for query_id, example in changes.items():
            row = int(learner.query_ids.searchsorted(query_id))
            if query_id not in learner.query_ids[row : row + 1]:
                return None
            learner.model.learn(row, example)
    learner.scope, slot.learner = scope, learner
    return learner


def _weigh_background(session: Session, learner: Learner) -> None:
    relevant, non_relevant = learner.reported
    decided = select(func.count()).where(
        QueryRow.scope_id == learner.scope.id,
        QueryRow.revision > 0,
        QueryRow.decision == Decision.NON_RELEVANT,
    )
    learner.model.lean_on_background(relevant, non_relevant + (session.scalar(decided) or 0))


def _rebuild(session: Session, scope_id: int, slot: _Slot) -> Learner:
    scope = scopes.load(session, scope_id)
    present = (QueryRow.scope_id == scope.id, QueryRow.present)
    good = or_(QueryRow.converted, QueryRow.status == Status.ADDED)
    bad = ~QueryRow.converted & (QueryRow.status == Status.EXCLUDED)
    size, relevant, non_relevant = session.execute(
        select(func.count(), func.count().filter(good), func.count().filter(bad)).where(*present)
    ).one()
    surprising = evidence.surprising_clicks(session, scope)
    by_id = evidence.examples(session, scope, surprising)
    _make_room(slot, _BYTES_PER_SCOPE + _BYTES_PER_QUERY * size + _BYTES_PER_LABEL * len(by_id))

    ids = array("q")

    def in_order() -> Iterator[str]:
        wanted = select(QueryRow.id, QueryRow.text).where(*present).order_by(QueryRow.id)
        found = session.connection().execute(wanted.execution_options(yield_per=5000))
        for part in found.partitions():
            some_ids, some_texts = zip(*part, strict=True)
            ids.extend(some_ids)
            yield from some_texts

    texts, query_ids = PackedTexts(in_order()), np.array(ids, np.int64)
    query_ids.setflags(write=False)
    rows = query_ids.searchsorted(list(by_id)).tolist()
    examples = {row: found for row, found in zip(rows, by_id.values(), strict=True) if found}

    stored, settings = vectors.load(session, scope, query_ids), scope.settings
    corpus = Corpus(
        texts, stored.queries, Profile(settings.about, stored.about, settings.protected)
    )
    model = MODELS[settings.model](corpus, examples)
    return Learner(scope, query_ids, model, surprising, (relevant, non_relevant))


def _make_room(slot: _Slot, size: int) -> None:
    """Forget the models used longest ago. A thread that is using one keeps it until done."""
    with _slots_lock:
        slot.size = size
        for key, other in list(_slots.items()):
            if other is not slot and sum(each.size for each in _slots.values()) > CACHE_BYTES:
                del _slots[key]
