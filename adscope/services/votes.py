"""Reading votes out of the log of clicks."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from sys import intern
from typing import NamedTuple

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from adscope.core.labels import Label, Side, Vote
from adscope.db.engine import Database
from adscope.db.tables.queries import QueryRow
from adscope.db.tables.voting import BatchRow, ClickRow, ClickState, SuggestionRow

CLOSED = BatchRow.closed_at.is_not(None)
OPEN = BatchRow.closed_at.is_(None)


def in_state(*states: ClickState) -> ColumnElement[bool]:
    """Put negatively, or SQLite would go through every click by the index on states."""
    return ClickRow.state.not_in([other for other in ClickState if other not in states])


class CastVote(NamedTuple):
    suggestion_id: int
    rater: str
    vote: Vote
    clicked_at: dt.datetime
    suggested: Side
    batch_id: int
    query_id: int
    query: str

    @property
    def label(self) -> Label:
        return self.vote.label(self.suggested)


def current(db: Database, scope_id: int) -> list[CastVote]:
    """Each rater's newest vote on each query, open batches included."""
    with db.read() as session:
        return newest(read(session, scope_id))


def read(session: Session, scope_id: int, *where: ColumnElement[bool]) -> list[CastVote]:
    """Each rater's vote on each suggestion, oldest suggestion first.

    `where` may name batches, suggestions, queries and the rater.
    """
    clicks = session.connection().execute(
        select(
            ClickRow.suggestion_id,
            ClickRow.rater,
            ClickRow.vote,
            ClickRow.clicked_at,
            SuggestionRow.side,
            SuggestionRow.batch_id,
            SuggestionRow.query_id,
            QueryRow.text,
        )
        .join_from(ClickRow, SuggestionRow)
        .join(BatchRow)
        .join(QueryRow, QueryRow.id == SuggestionRow.query_id)
        # The scope twice, so that the database can start from whichever table `where` narrows.
        .where(BatchRow.scope_id == scope_id, QueryRow.scope_id == scope_id)
        .where(in_state(ClickState.COUNTED), *where)
        .order_by(ClickRow.suggestion_id, ClickRow.clicked_at, ClickRow.id)
    )
    found = []
    for _, rows in groupby(clicks, itemgetter(0)):
        latest = {row[1]: row for row in rows}
        # Shared between the votes, of which a large team casts 100,000 a year.
        suggestion, _, _, _, side, batch_id, query_id, text = next(iter(latest.values()))
        found += [
            CastVote(suggestion, intern(rater), row[2], row[3], side, batch_id, query_id, text)
            for rater, row in latest.items()
            if row[2]  # An Undo leaves no vote.
        ]
    return found


def newest(votes: Iterable[CastVote]) -> list[CastVote]:
    """Where a query was offered again, a rater's newest vote replaces their earlier one."""
    return list({(vote.query_id, vote.rater): vote for vote in votes}.values())


def labels_by_query(votes: Iterable[CastVote]) -> dict[int, list[Label]]:
    """What each rater's newest vote says of each query."""
    labels = defaultdict(list)
    for vote in newest(votes):
        labels[vote.query_id].append(vote.label)
    return dict(labels)


def as_table(votes: Iterable[CastVote]) -> tuple[list[str], Iterable[tuple[object, ...]]]:
    """The header and rows of the votes CSV."""
    return ["query", "rater", "suggested", "vote", "label", "batch", "time"], (
        (v.query, v.rater, v.suggested, v.vote, v.label, v.batch_id, v.clicked_at.isoformat())
        for v in votes
    )
