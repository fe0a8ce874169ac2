"""An apply or an undo in words, the same in Slack and on a terminal."""

from collections import Counter
from typing import NamedTuple

from adscope.core.changes import Change, Direction, Stage, State, Step, Thing
from adscope.core.matching import Negative
from adscope.core.wording import counted, money, queries
from adscope.render.table import csv_file

_HEADER = ("state", "kind", "text", "match", "where", "queries", "cost", "note")


class Section(NamedTuple):
    title: str
    lines: list[str]


def headline(change: Change) -> str:
    applying = change.direction is Direction.APPLY
    if change.stage is Stage.PREVIEWED:
        what = _tally(change.having(State.PLANNED))
        if applying:
            return (
                f"Add {what} to {change.account}?"
                if what
                else f"Nothing to add to {change.account}."
            )
        verb = f"remove {what} from" if what else "nothing can be removed from"
        return f"Undo apply {change.undoes}: {verb} {change.account}{'?' if what else '.'}"
    what = _tally(change.having(State.DONE, State.GONE)) or "nothing"
    if applying:
        return f"Apply {change.id} added {what} to {change.account}."
    return f"Undoing apply {change.undoes} removed {what} from {change.account}."


def remarks(change: Change) -> list[str]:
    if change.stage is Stage.PREVIEWED:
        return list(change.notes)
    if change.stage is Stage.FINISHED:
        gone = len(change.having(State.GONE))
        return [f"Of these, {gone:,} {'has' if gone == 1 else 'have'} been removed since."] * bool(
            gone
        )
    waiting = len(change.having(State.PLANNED, State.SENDING))
    when = f"with {counted(waiting, 'change')} to go" if waiting else "before reading back"
    return [
        f"It stopped {when}. {change.stopped or ''}".strip(),
        f"Ask for the {change.direction} again to carry on. Nothing is done twice.",
    ]


def sections(change: Change) -> list[Section]:
    if change.stage is Stage.PREVIEWED:
        kept = "Left out" if change.direction is Direction.APPLY else "Kept"
        found = [*_planned(change), _explained(kept, change.having(State.LEFT_OUT))]
    else:
        found = [
            _explained("Failed", change.having(State.FAILED)),
            _explained("Skipped", change.having(State.SKIPPED)),
        ]
    return [section for section in found if section.lines]


def table(change: Change) -> bytes:
    """Every step, as a CSV for people."""
    rows = (
        (s.state, s.thing, s.text, s.match, s.place, s.queries or None, _rounded(s.cost), s.note)
        for s in change.steps
    )
    return csv_file(_HEADER, rows)


def _planned(change: Change) -> list[Section]:
    planned = change.having(State.PLANNED)
    lists, negatives, attachments, keywords = (
        [step for step in planned if step.thing is thing] for thing in Thing
    )
    if change.direction is Direction.UNDO:
        return [
            Section("Negatives to remove", [str(_pattern(step)) for step in negatives]),
            Section("Keywords to remove", [f"{_pattern(s)} from {s.place}" for s in keywords]),
            Section("Campaigns to detach the list from", [step.place for step in attachments]),
            Section("List to remove", [step.text for step in lists]),
        ]
    blocking = [f"{_pattern(s)} would have blocked {_reach(s, change)}" for s in negatives]
    name = negatives[0].place if negatives else ""
    return [
        Section(f"Negatives, for the {'new ' * bool(lists)}list “{name}”", blocking),
        Section(
            "Campaigns to attach the list to",
            [f"{step.place}. {step.note}" if step.note else step.place for step in attachments],
        ),
        Section("Keywords", [f"{_pattern(step)} in {step.place}" for step in keywords]),
    ]


def _explained(title: str, steps: list[Step]) -> Section:
    return Section(title, [f"{_name(step)}: {step.note}" for step in steps])


def _name(step: Step) -> str:
    if step.match:
        return f"{step.thing.capitalize()} {_pattern(step)}"
    return f"The list “{step.text}”" if step.thing is Thing.LIST else f"The list on “{step.place}”"


def _pattern(step: Step) -> Negative | str:
    return Negative(step.text, step.match) if step.match else step.text


def _reach(step: Step, change: Change) -> str:
    return queries(step.queries) + (f", {money(step.cost, change.currency)}" if step.cost else "")


def _tally(steps: list[Step]) -> str:
    count = Counter(step.thing for step in steps)
    parts = [counted(count[t], t) for t in (Thing.NEGATIVE, Thing.KEYWORD) if count[t]]
    if not parts and count[Thing.ATTACHMENT]:
        return f"the list on {counted(count[Thing.ATTACHMENT], 'campaign')}"
    return " and ".join(parts) or "the empty list" * count[Thing.LIST]


def _rounded(cost: float | None) -> float | None:
    return cost and round(cost, 2)
