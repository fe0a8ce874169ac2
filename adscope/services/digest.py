"""What the labeling achieved lately. It holds the team's figures only, never a person's."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from zoneinfo import ZoneInfo

import numpy as np
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from adscope.core.agreement import Team, team
from adscope.core.labels import Label, Side, Vote
from adscope.core.periods import Step
from adscope.core.schedule import due_day
from adscope.db.engine import Database
from adscope.db.tables.queries import QueryRow
from adscope.db.tables.scopes import ClaimRow
from adscope.db.tables.voting import BatchRow
from adscope.render import charts
from adscope.services import (
    account,
    agreement,
    exports,
    memory,
    phrase_log,
    phrases,
    queries,
    scoring,
    status,
    votes,
)
from adscope.services.account import Coverage
from adscope.services.exports import Awaiting
from adscope.services.phrase_log import PhraseState, Term
from adscope.services.scopes import Scope
from adscope.services.votes import CastVote

# A claim with this prefix marks a scheduled digest as posted; its result is when its period ended.
_KEY = "digest:"
_PHRASES_A_SIDE = 3
_CHARTED = dt.timedelta(weeks=26)


@dataclass(frozen=True)
class Digest:
    days: int
    today: dt.date
    # Queries that the team or a manager settled in the period.
    decided: Counter[Label]
    excluded_cost: float
    rulings: int
    raters: Sequence[str]
    agreement: Team
    earlier_kappa: float | None
    approval: Mapping[Side, float]
    # Phrases accepted in the period, and the best that nobody has accepted or dismissed yet.
    accepted: Sequence[Term]
    candidates: Sequence[Term]
    disputes: int
    awaiting: Awaiting
    coverage: Coverage
    labeled_share: float | None

    @property
    def quiet(self) -> bool:
        return not (self.raters or self.decided or self.accepted)


def due(db: Database, scope: Scope, now: dt.datetime) -> str | None:
    """The claim key of a scheduled digest that is still to be posted.

    A weekly one is due from the week's first working day, so that a late start catches up.
    """
    day, daily = due_day(scope.settings, now), scope.settings.digest == "daily"
    if not day or scope.settings.digest == "off":
        return None
    first_day = day if daily else Step.WEEK.start(day)
    midnight = dt.datetime.combine(first_day, dt.time(), ZoneInfo(scope.settings.timezone))
    # Until a batch is older than the period, there is nothing to look back on.
    begun = BatchRow.created_at < midnight
    begun = (begun | votes.CLOSED) if daily else begun
    key = f"{_KEY}{first_day}"
    with db.read() as session:
        posted = session.scalar(select(ClaimRow.result).filter_by(scope_id=scope.id, key=key))
        batch = session.scalar(
            select(BatchRow.id).filter_by(scope_id=scope.id).where(begun).limit(1)
        )
    return key if batch and not posted else None


def since_the_last(db: Database, scope: Scope, now: dt.datetime) -> Digest:
    """Starts where the previous scheduled digest ended, so nothing is told twice or missed."""
    with db.read() as session:
        ended = session.scalars(
            select(ClaimRow.result).where(
                ClaimRow.scope_id == scope.id, ClaimRow.key.startswith(_KEY)
            )
        )
        ends = [dt.datetime.fromisoformat(end) for end in ended if end]
    usual = dt.timedelta(1 if scope.settings.digest == "daily" else 7)
    return gather(db, scope, max(ends, default=now - usual), now)


@memory.turn()
def gather(db: Database, scope: Scope, since: dt.datetime, now: dt.datetime) -> Digest:
    """From the batches that closed after `since`, and the rulings made after it."""
    with db.read() as session:
        cast = _votes(session, scope, BatchRow.closed_at > since)
        before = (BatchRow.closed_at > since - (now - since)) & (BatchRow.closed_at <= since)
        earlier = _votes(session, scope, before)
        by_team = (QueryRow.decided_at > since) & QueryRow.ruling.is_(None)
        ruled = list(queries.read(session, scope, QueryRow.ruled_at > since))
        settled = [*ruled, *(q for q in queries.read(session, scope, by_team) if not q.dispute)]
    progress = status.of_scope(db, scope.id, viewer="")
    accepted = phrase_log.standing(db, scope.id, PhraseState.ACCEPTED, since=since)
    return Digest(
        days=max(1, round((now - since) / dt.timedelta(1))),
        today=now.astimezone(ZoneInfo(scope.settings.timezone)).date(),
        decided=Counter(query.label for query in settled if query.label),
        excluded_cost=sum(q.cost or 0 for q in settled if q.label is Label.NON_RELEVANT),
        rulings=len(ruled),
        raters=sorted({vote.rater for vote in cast}),
        agreement=_on_labels(cast),
        earlier_kappa=_on_labels(earlier).fleiss,
        approval=_approval(cast),
        accepted=[standing.term for standing in accepted],
        candidates=_candidates(db, scope) if settled else [],
        disputes=progress.disputes,
        awaiting=exports.awaiting(db, scope.id),
        coverage=account.coverage(db, scope),
        labeled_share=progress.labeled_cost / progress.cost if progress.cost else None,
    )


@memory.turn()
def pictures(db: Database, scope: Scope, now: dt.datetime) -> list[charts.Chart]:
    """The scores by label, and approval over time: those that there is something to show for."""
    scores = scoring.scores(db, scope.id)
    with db.read() as session:
        labeled = list(queries.read(session, scope, queries.JUDGED, agreement.REVEALED))
        cast = _votes(session, scope, BatchRow.closed_at > now - _CHARTED)
        step, starts = agreement.batch_steps(session, scope, cast)
    rsv = {
        label: scores.rsv[np.isin(scores.query_ids, ids)].tolist()
        for label in Label
        if (ids := [query.id for query in labeled if query.label is label])
    }
    by_step = defaultdict(list)
    for vote in cast:
        by_step[starts[vote.batch_id]].append(vote)
    rates: dict[Side, dict[dt.date, float]] = defaultdict(dict)
    for day in sorted(by_step):
        for side, rate in _approval(by_step[day]).items():
            rates[side][day] = rate
    drawn = [charts.rsv_by_label(rsv)] if rsv and all(rsv.values()) else []
    return [*drawn, charts.approval_over_time(rates, step)] if rates else drawn


def _candidates(db: Database, scope: Scope) -> list[Term]:
    """None while they are early guesses, which a digest has no room to qualify."""
    found = phrases.discover(db, scope.id, list(Side), _PHRASES_A_SIDE)
    return [] if found.early else [phrase.term for phrase in found.phrases]


def _votes(session: Session, scope: Scope, closed: ColumnElement[bool]) -> list[CastVote]:
    return votes.newest(votes.read(session, scope.id, closed, agreement.REVEALED))


def _on_labels(cast: Sequence[CastVote]) -> Team:
    return team(agreement.tabulate(cast)[1])


def _approval(cast: Sequence[CastVote]) -> dict[Side, float]:
    """The share of each pane's votes that were Approve."""
    panes = {side: [v.vote is Vote.APPROVE for v in cast if v.suggested is side] for side in Side}
    return {side: fmean(approved) for side, approved in panes.items() if approved}
