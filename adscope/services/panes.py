"""Half a batch as someone sees it: the channel's post, a rater's ballot, or the outcome."""

import datetime as dt
from collections import Counter
from dataclasses import dataclass

from sqlalchemy import select

from adscope.core.consensus import Decision, Dispute
from adscope.core.errors import AdScopeError
from adscope.core.labels import Label, Side, Vote
from adscope.db.engine import Database
from adscope.db.tables.queries import QueryRow
from adscope.db.tables.voting import BatchRow, ClickRow, SuggestionRow
from adscope.services import queries, scopes, votes


@dataclass(frozen=True)
class Row:
    suggestion_id: int
    query: str
    rsv: float
    clicks: int | None
    cost: float | None
    drivers: list[tuple[str, float]]
    close_call: bool
    # The viewer's own vote, and what they said when the query was last offered.
    mark: Vote | None
    earlier: Label | None
    # Once the batch has closed.
    outcome: Decision | None
    dispute: Dispute | None
    tally: Counter[Label]


@dataclass(frozen=True)
class Pane:
    scope_id: int
    batch_id: int
    side: Side
    channel: str
    day: dt.date | None
    threshold: float
    early: bool
    closed: bool
    currency: str | None
    rows: list[Row]


def of_batch(db: Database, scope_id: int, batch_id: int, rater: str | None = None) -> list[Pane]:
    """Inclusion first. While the batch is open, it holds no votes but `rater`'s own."""
    with db.read() as session:
        scope = scopes.load(session, scope_id)
        batch = session.get(BatchRow, batch_id)
        if not batch or batch.scope_id != scope_id:
            raise AdScopeError("This batch no longer exists. `/adscope next` brings a new one.")
        suggestions = session.execute(
            select(SuggestionRow, QueryRow.text)
            .join(QueryRow)
            .where(SuggestionRow.batch_id == batch_id)
            .order_by(SuggestionRow.id)
        ).all()
        here = QueryRow.id.in_([suggestion.query_id for suggestion, _ in suggestions])
        so_far = (here, BatchRow.id <= batch_id)
        own = votes.read(session, scope_id, *so_far, ClickRow.rater == rater) if rater else []
        marks = {vote.suggestion_id: vote.vote for vote in own}
        earlier = {vote.query_id: vote.label for vote in own if vote.batch_id < batch_id}
        labels, disputes = {}, {}
        if batch.closed_at:
            labels = votes.labels_by_query(votes.read(session, scope_id, *so_far))
            disputes = {query.id: query.dispute for query in queries.read(session, scope, here)}
        rows: dict[Side, list[Row]] = {side: [] for side in Side}
        for suggestion, text in suggestions:
            rows[suggestion.side].append(
                Row(
                    suggestion.id,
                    text,
                    suggestion.rsv,
                    suggestion.clicks,
                    suggestion.cost,
                    suggestion.drivers,
                    suggestion.close_call,
                    marks.get(suggestion.id),
                    earlier.get(suggestion.query_id),
                    suggestion.outcome,
                    disputes.get(suggestion.query_id),
                    # An undecided query will be offered again, so its votes stay blind.
                    Counter(labels.get(suggestion.query_id, ()) if suggestion.outcome else ()),
                )
            )
        return [
            Pane(
                scope_id,
                batch_id,
                side,
                batch.channel,
                batch.day,
                batch.threshold,
                batch.early,
                batch.closed_at is not None,
                scope.currency,
                rows[side],
            )
            for side in Side
            if rows[side]
        ]
