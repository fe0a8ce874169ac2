"""Closing batches: the votes become the team's decisions."""

import datetime as dt
from collections import Counter
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from adscope.core import wording
from adscope.core.consensus import decide
from adscope.core.labels import Label
from adscope.db.engine import Database
from adscope.db.tables.base import utcnow
from adscope.db.tables.queries import QueryRow
from adscope.db.tables.voting import BatchRow, SuggestionRow
from adscope.services import pool, queries, scopes, votes
from adscope.services.scopes import Scope


@dataclass(frozen=True)
class Closed:
    batches: int
    decided: Counter[Label]
    disputed: int
    undecided: int

    @property
    def sentence(self) -> str:
        if not self.batches:
            return "No batch is open."
        return (
            f"Closed {wording.counted(self.batches, 'batch', 'batches')}: "
            f"{self.decided[Label.RELEVANT]} to include, "
            f"{self.decided[Label.NON_RELEVANT]} to exclude, "
            f"{self.decided[Label.WATCH]} to watch, {self.disputed} in dispute, "
            f"{self.undecided} with too few votes."
        )


def close_batches(db: Database, scope_id: int) -> Closed:
    with db.write() as session:
        return close_open(session, scopes.lock(session, scope_id), utcnow())


def close_open(session: Session, scope: Scope, now: dt.datetime) -> Closed:
    """The caller holds the scope's lock, so no click can slip in."""
    is_open = (BatchRow.scope_id == scope.id, votes.OPEN)
    cast = votes.read(session, scope.id, pool.IN_OPEN_BATCH)
    labels = votes.labels_by_query(cast)
    voted_on = {vote.suggestion_id for vote in cast}
    offered = session.execute(
        select(SuggestionRow, QueryRow).join(BatchRow).join(QueryRow).where(*is_open)
    ).all()
    decided_ids = []
    for suggestion, query in offered:
        if query.decision and suggestion.id not in voted_on:
            continue  # A watched query that nobody looked at again is still due.
        suggestion.outcome = decide(labels.get(query.id, ()), scope.settings.quorum)
        if suggestion.outcome:
            query.decision, query.decided_at = suggestion.outcome, now
            query.cost_when_decided = query.cost
            decided_ids.append(query.id)
    batches = session.scalars(select(BatchRow).where(*is_open)).all()
    for batch in batches:
        batch.closed_at, batch.shown = now, False
    session.flush()
    scopes.touch(session, scope.id, decided_ids)
    results = list(queries.read(session, scope, QueryRow.id.in_(decided_ids)))
    return Closed(
        batches=len(batches),
        decided=Counter(query.label for query in results if query.label and not query.dispute),
        disputed=sum(bool(query.dispute) for query in results),
        undecided=len(offered) - len(decided_ids),
    )
