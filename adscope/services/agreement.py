"""The agreement report: the team, each pair, each rater, and the trend."""

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from zoneinfo import ZoneInfo

import numpy as np
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from adscope.core import agreement
from adscope.core.agreement import Ints, Pair, Ratings, Team
from adscope.core.labels import Label, Side, Vote
from adscope.core.periods import Step
from adscope.db.engine import Database
from adscope.db.tables.base import utcnow
from adscope.db.tables.voting import BatchRow
from adscope.services import memory, pool, votes
from adscope.services.scopes import Scope
from adscope.services.votes import CastVote

LABELS = tuple(Label)
# A query that is back in an open batch hides its earlier votes too: they would sway the new ones.
REVEALED = ~pool.IN_OPEN_BATCH
_CHOICE = {(vote, side): LABELS.index(vote.label(side)) for vote in Vote for side in Side}


@dataclass(frozen=True)
class Figures:
    team: Team
    intervals: Mapping[str, tuple[float, float]]
    pairs: Sequence[Pair]


@dataclass(frozen=True)
class Rater:
    id: str
    votes: int
    approval: float
    agreement: float | None
    strictness: float | None


@dataclass(frozen=True)
class Report:
    """A pair's `raters` are places in `raters`; the labels' `shares` follow LABELS."""

    days: int | None
    votes: int
    labels: Figures
    suggestions: Figures
    raters: Sequence[Rater]
    # The two labels that people most often split between, and their share of all disagreements.
    clash: tuple[Label, Label, float] | None
    step: Step
    trend: Mapping[dt.date, float]

    def who(self, pair: Pair) -> list[str]:
        return [self.raters[place].id for place in pair.raters]

    def pairs(self) -> list[tuple[Pair, Pair]]:
        """Each pair on labels and on suggestions, those who agree least first."""
        approving = {pair.raters: pair for pair in self.suggestions.pairs}
        return [
            (pair, approving.get(pair.raters) or Pair(pair.raters, 0, None, None))
            for pair in sorted(self.labels.pairs, key=lambda pair: (pair.cohen is None, pair.cohen))
        ]

    def as_seen_by(self, rater: str) -> "Report":
        """For someone who is not a manager: the team's figures and their own."""
        return replace(
            self,
            labels=replace(self.labels, pairs=()),
            suggestions=replace(self.suggestions, pairs=()),
            raters=[own for own in self.raters if own.id == rater],
        )


@memory.turn()
def report(db: Database, scope: Scope, days: int | None, *, blind: bool = True) -> Report:
    """Agreement over the last days, or all time. Only the operator's view is not `blind`."""
    with db.read() as session:
        cast = _counted(session, scope, days, blind)
        step, starts = batch_steps(session, scope, cast)
    names, labels, suggestions = tabulate(cast)
    clash = agreement.commonest_clash(labels)
    return Report(
        days=days,
        votes=len(cast),
        labels=_figures(labels),
        suggestions=_figures(suggestions),
        raters=_raters(names, labels, suggestions),
        clash=clash and (LABELS[clash[0]], LABELS[clash[1]], clash[2]),
        step=step,
        trend=_trend(cast, labels, starts),
    )


def revealed_votes(db: Database, scope: Scope, days: int | None) -> list[CastVote]:
    """The votes that the report in Slack rests on."""
    with db.read() as session:
        return _counted(session, scope, days, blind=True)


def tabulate(cast: Sequence[CastVote]) -> tuple[list[str], Ratings, Ratings]:
    """The raters, their labels, and whether they approved each suggestion (class 1) or not."""
    names = sorted({vote.rater for vote in cast})
    place = {name: number for number, name in enumerate(names)}
    rater = _ints(place[vote.rater] for vote in cast)
    query = _ints(vote.query_id for vote in cast)
    label = _ints(_CHOICE[vote.vote, vote.suggested] for vote in cast)
    approved = _ints(vote.vote is Vote.APPROVE for vote in cast)
    # A query that returned on the other pane is another suggestion.
    suggestion = 2 * query + _ints(vote.suggested is Side.INCLUDE for vote in cast)
    return names, Ratings(query, rater, label, len(LABELS)), Ratings(suggestion, rater, approved, 2)


def batch_steps(
    session: Session, scope: Scope, cast: Iterable[CastVote]
) -> tuple[Step, dict[int, dt.date]]:
    """The step that suits a trend of these votes, and the day that each batch's step starts."""
    zone, voted = ZoneInfo(scope.settings.timezone), {vote.batch_id for vote in cast}
    batches = select(BatchRow.id, BatchRow.day, BatchRow.created_at).filter_by(scope_id=scope.id)
    days = {
        batch_id: day or created_at.astimezone(zone).date()
        for batch_id, day, created_at in session.execute(batches)
        if batch_id in voted
    }
    step = Step.across(max(days.values()) - min(days.values())) if days else Step.DAY
    return step, {batch_id: step.start(day) for batch_id, day in days.items()}


def _counted(session: Session, scope: Scope, days: int | None, blind: bool) -> list[CastVote]:
    where: list[ColumnElement[bool]] = [REVEALED] if blind else []
    if days:
        where.append(votes.OPEN | (BatchRow.closed_at > utcnow() - dt.timedelta(days)))
    return votes.newest(votes.read(session, scope.id, *where))


def _figures(ratings: Ratings) -> Figures:
    return Figures(agreement.team(ratings), agreement.intervals(ratings), agreement.pairs(ratings))


def _raters(names: Sequence[str], labels: Ratings, suggestions: Ratings) -> list[Rater]:
    cast = np.bincount(suggestions.rater)
    approval = np.bincount(suggestions.rater, suggestions.choice) / cast
    compared = agreement.against_the_rest(labels, lenient=LABELS.index(Label.RELEVANT))
    return [
        Rater(name, int(cast[place]), float(approval[place]), *compared.get(place, (None, None)))
        for place, name in enumerate(names)
    ]


def _trend(
    cast: Sequence[CastVote], labels: Ratings, starts: Mapping[int, dt.date]
) -> dict[dt.date, float]:
    start = _ints(starts[vote.batch_id].toordinal() for vote in cast)
    kappas = {
        day: agreement.team(labels.where(start == day.toordinal())).fleiss
        for day in sorted(set(starts.values()))
    }
    return {day: kappa for day, kappa in kappas.items() if kappa is not None}


def _ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int64)
