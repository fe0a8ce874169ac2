"""A change to a Google Ads account: an apply or an undo, and the steps that make it up."""

import datetime as dt
from dataclasses import dataclass, replace
from enum import StrEnum

from adscope.core.ad_account import Account
from adscope.core.labels import Match

EXISTS = "It is in the account already."


class Direction(StrEnum):
    APPLY = "apply"
    UNDO = "undo"


class Stage(StrEnum):
    PREVIEWED = "previewed"
    STARTED = "started"
    FINISHED = "finished"


class Thing(StrEnum):
    """In the order of their creation. They are removed in reverse."""

    LIST = "list"
    NEGATIVE = "negative"
    ATTACHMENT = "attachment"
    KEYWORD = "keyword"


class State(StrEnum):
    LEFT_OUT = "left out"  # of the preview
    PLANNED = "planned"
    SKIPPED = "skipped"  # previewed, but no longer needed or safe when confirmed
    SENDING = "sending"  # Google may or may not have it
    FAILED = "failed"
    DONE = "done"
    GONE = "gone"  # created, and removed since


@dataclass(frozen=True)
class Step:
    thing: Thing
    # The keyword or negative, or else the list's name.
    text: str
    match: Match | None = None
    # Resource names. `parent` is a keyword's ad group or an attachment's campaign.
    parent: str = ""
    shared_list: str = ""
    resource: str = ""
    # When the account was last seen without it, before it was sent.
    absent_at: dt.datetime | None = None
    # For people: where it goes, what it reaches, and why it is in its state.
    place: str = ""
    queries: int = 0
    cost: float | None = None
    note: str = ""
    state: State = State.PLANNED
    id: int = 0

    @property
    def key(self) -> tuple[object, ...]:
        """The same in a preview and in the check at its confirmation."""
        return self.thing, self.match and self.text, self.match, self.parent

    def to(self, state: State, note: str = "") -> "Step":
        return replace(self, state=state, note=note)


@dataclass(frozen=True)
class Change:
    id: int
    direction: Direction
    stage: Stage
    account: str
    currency: str | None
    steps: tuple[Step, ...]
    notes: tuple[str, ...] = ()
    undoes: int | None = None
    # Why it did not finish.
    stopped: str | None = None

    @property
    def complete(self) -> bool:
        return not self.stopped and not self.having(State.FAILED)

    def having(self, *states: State) -> list[Step]:
        return [step for step in self.steps if step.state in states]


def settled(sent: list[Step], direction: Direction, account: Account) -> list[Step]:
    """What became of one request whose answer never came, going by the account."""
    if direction is Direction.UNDO:
        still_there = account.resources
        return [s.to(State.PLANNED if s.resource in still_there else State.DONE) for s in sent]
    found = _found_in(account, sent)
    # A request arrives whole or not at all. If most of it is missing, someone else made the rest.
    arrived = 2 * sum(map(bool, found)) > len(found)
    return [
        replace(step, state=State.DONE, resource=resource)
        if resource and arrived
        else step.to(State.SKIPPED, EXISTS)
        if resource
        else step.to(State.PLANNED)
        for step, resource in zip(sent, found, strict=True)
    ]


def _found_in(account: Account, steps: list[Step]) -> list[str | None]:
    """For each step, the resource in the account that is just what it would create."""
    lists = {name: resource for resource, name in account.lists.items()}
    attachments = {each[1:]: each.resource for each in account.attachments}
    keywords = {each[1:]: each.resource for each in account.keywords}
    negatives = {each[1:]: each.resource for each in account.negatives}

    def find(step: Step) -> str | None:
        if step.match is None:
            attached = attachments.get((step.parent, step.shared_list))
            return lists.get(step.text) if step.thing is Thing.LIST else attached
        held = keywords if step.thing is Thing.KEYWORD else negatives
        return held.get((step.parent or step.shared_list, step.text, step.match))

    return [find(step) for step in steps]
