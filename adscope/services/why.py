"""Why any text has the score that it has."""

import datetime as dt
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from adscope.core import twins
from adscope.core.errors import AdScopeError
from adscope.core.labels import Label
from adscope.core.text import normalise
from adscope.db.engine import Database
from adscope.db.tables.queries import QueryRow
from adscope.db.tables.voting import BatchRow, SuggestionRow
from adscope.services import queries, scopes, scoring, vectors, votes
from adscope.services.queries import Query
from adscope.services.scopes import Scope

SIMILAR = 5
# Below this cosine, two queries have next to nothing in common.
_ALIKE = 0.3


class Score(NamedTuple):
    rsv: float
    probability: float
    threshold: float
    early: bool
    parts: list[tuple[str, float]]


class History(NamedTuple):
    votes: dict[str, Label]
    decided_at: dt.datetime | None
    ruled_by: str | None
    ruled_at: dt.datetime | None


@dataclass(frozen=True)
class Why:
    text: str
    # None if no report holds the text.
    query: Query | None
    # In an open batch, the score is as it was posted and the history is empty.
    in_open_batch: bool
    score: Score
    words_alone: bool
    history: History
    similar: list[Query]
    # A near-identical query with the opposite label.
    contradicted_by: Query | None


def explain(db: Database, scope_id: int, typed: str) -> Why:
    text = normalise(typed)
    with db.read() as session:
        scope = scopes.load(session, scope_id)
        query = _named(session, scope, text)
        if not query and len(text) > 1 and text[0] == text[-1] and text[0] in "\"'`":
            text = text[1:-1].strip()
            query = _named(session, scope, text)
        labeled = {q.id: q for q in queries.read(session, scope, queries.JUDGED) if q.label}
    if not text:
        raise AdScopeError("Name a search term, as in `/adscope why free delivery`.")

    vector = None if query else vectors.of_text(db, scope_id, text)
    with scoring.current(db, scope_id) as learner:
        model, corpus = learner.model, learner.model.corpus
        if not len(corpus):
            raise AdScopeError("There are no queries to learn from yet. Use `/adscope import`.")
        own = learner.rows([query.id] if query else [])
        if len(own):
            vector = corpus.vectors[own[0]]
        elif vector is not None and len(vector) != corpus.vectors.shape[1]:
            vector = None  # The encoder has just been changed.
        ranking, parts = model.ranking(), model.explain(text, vector)
        rsv = ranking.rsv[own] if len(own) else np.array([parts.rsv])
        probability = float(ranking.probability(rsv)[0])
        score = Score(float(rsv[0]), probability, ranking.threshold, model.early, parts.summary())
        others = np.setdiff1d(learner.rows(labeled), own)
        likeness = corpus.likeness(text, vector, others)
        nearest = [at for at in np.argsort(-likeness)[:SIMILAR] if likeness[at] >= _ALIKE]
        similar = [labeled[int(learner.query_ids[others[at]])] for at in nearest]

    # Read last, so that a batch which opened meanwhile is not missed.
    with db.read() as session:
        posted = _as_posted(session, query) if query else None
        history = History({}, None, None, None)
        if query and not posted:
            history = _history(session, scope, query)
    words_alone = scope.settings.model == "hybrid" and not parts.meaning
    twin = _contradiction(query, similar)
    return Why(text, query, bool(posted), posted or score, words_alone, history, similar, twin)


def _named(session: Session, scope: Scope, text: str) -> Query | None:
    found = list(queries.read(session, scope, QueryRow.text == text))
    return found[0] if found else None


def _as_posted(session: Session, query: Query) -> Score | None:
    found = session.execute(
        select(SuggestionRow, BatchRow)
        .join_from(SuggestionRow, BatchRow)
        .where(SuggestionRow.query_id == query.id, votes.OPEN)
    ).first()
    if not found:
        return None
    row, batch = found
    parts = [(word, weight) for word, weight in row.parts]
    return Score(row.rsv, row.probability, batch.threshold, batch.early, parts)


def _history(session: Session, scope: Scope, query: Query) -> History:
    # Votes that decided nothing stay blind, because the query will be offered again.
    decisive = SuggestionRow.query_id == query.id, SuggestionRow.outcome.is_not(None)
    last = session.scalar(select(SuggestionRow.id).where(*decisive).order_by(-SuggestionRow.id))
    cast = votes.read(session, scope.id, decisive[0], SuggestionRow.id <= (last or 0))
    row = session.get_one(QueryRow, query.id)
    said = {vote.rater: vote.label for vote in votes.newest(cast)}
    return History(said, row.decided_at, row.ruled_by, row.ruled_at)


def _contradiction(query: Query | None, similar: list[Query]) -> Query | None:
    if not query:
        return None
    sides = {Label.RELEVANT, Label.NON_RELEVANT}
    opposed = [other for other in similar if {other.label, query.label} == sides]
    pairs = twins.across([query.text], [other.text for other in opposed])
    return next((opposed[at] for _, at in pairs), None)
