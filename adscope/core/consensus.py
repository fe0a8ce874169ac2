"""From votes, rulings and report figures to a query's label and what it teaches the model."""

from collections import Counter
from collections.abc import Collection
from enum import StrEnum
from math import log
from statistics import fmean

from adscope.core.labels import Example, Label, Status

# A lack of conversions is evidence once chance would explain it less often than this.
_SURPRISING = 0.05
NEVER_CONVERTS = Example(target=0.0, weight=0.5)


class Decision(StrEnum):
    """The team's verdict on a query when its batch closed."""

    RELEVANT = "relevant"
    NON_RELEVANT = "non-relevant"
    WATCH = "watch"
    SPLIT = "split"


class Dispute(StrEnum):
    """Why a query waits for a manager's ruling."""

    SPLIT = "split"
    CONVERTED = "converted"
    PROTECTED = "protected"


def decide(labels: Collection[Label], quorum: int) -> Decision | None:
    """A strict majority decides. Below the quorum there is no decision."""
    if len(labels) < max(quorum, 1):
        return None
    label, count = Counter(labels).most_common(1)[0]
    return Decision(label) if 2 * count > len(labels) else Decision.SPLIT


def resolve(
    *,
    ruling: Label | None,
    converted: bool,
    decision: Decision | None,
    status: Status | None,
    protected: bool,
) -> tuple[Label | None, Dispute | None]:
    """The first that applies wins: ruling, conversion, the team, Added, Excluded."""
    if ruling:
        return ruling, None
    dispute = None
    if decision is Decision.SPLIT:
        dispute = Dispute.SPLIT
    elif decision is Decision.NON_RELEVANT and (converted or protected):
        dispute = Dispute.CONVERTED if converted else Dispute.PROTECTED
    if converted:
        return Label.RELEVANT, dispute
    if decision and not dispute:
        return Label(decision), None
    if status:
        return (Label.RELEVANT if status is Status.ADDED else Label.NON_RELEVANT), dispute
    return None, dispute


def example(
    label: Label | None, *, settled: bool, votes: Collection[Label], never_converts: bool
) -> Example | None:
    """Votes count once, as their mean, unless a ruling or a conversion has `settled` the query."""
    if votes and not settled:
        target = fmean(vote.target for vote in votes)
        if never_converts and target == Label.WATCH.target:
            # Such votes take no side. Dropping the figures' evidence would raise the score.
            weight = 1 + NEVER_CONVERTS.weight
            return Example(target / weight, weight)
        return Example(target)
    if label:
        return Example(label.target)
    return NEVER_CONVERTS if never_converts else None


def clicks_to_expect_a_conversion(clicks: float, conversions: float) -> float | None:
    """Past this many clicks, no conversion is a surprise at the scope's rate of them."""
    if clicks <= 0 or conversions <= 0:
        return None
    # One click can bring several conversions, so the ratio can pass 1; a chance cannot.
    rate = min(conversions / clicks, 0.99)
    return log(_SURPRISING) / log(1 - rate)


def worth_another_look(cost: float, cost_when_watched: float, average_click: float) -> bool:
    """A watched query returns once its cost has doubled and grown by an average click."""
    growth = cost - cost_when_watched
    return growth > 0 and growth >= max(cost_when_watched, average_click)
