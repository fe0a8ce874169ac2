"""Previewing an apply or an undo, and carrying out a preview that a manager has confirmed."""

from collections.abc import Collection
from dataclasses import replace
from itertools import count

from adscope.core.ad_account import Account
from adscope.core.changes import Change, Direction, Stage, State, Step, Thing
from adscope.core.errors import AdScopeError
from adscope.core.labels import Side
from adscope.core.progress import Progress, quietly
from adscope.core.wording import counted
from adscope.db.engine import Database
from adscope.services.google_ads import additions, ledger, links, pull, quota, removals, turns
from adscope.services.google_ads.turns import Turn
from adscope.services.google_ads.writer import OPERATIONS_PER_STEP, Writer
from adscope.sources.google_ads import account
from adscope.sources.google_ads.client import Client, pause

# Confirming reads the account, which takes some of the quota too.
_READS_TO_CONFIRM = 20
_CHANGED = {
    Direction.APPLY: "It is in the account by now, or its decision or best place has changed.",
    Direction.UNDO: "It has been removed already.",
}
_NOT_READ_BACK = {
    Direction.APPLY: "Google accepted it, but it is not in the account. Look in Google Ads.",
    Direction.UNDO: "Google accepted its removal, but it is still there. Undo again.",
}


def preview_apply(
    db: Database,
    scope_id: int,
    sides: Collection[Side] = tuple(Side),
    progress: Progress = quietly,
) -> Change:
    with turns.take(db, scope_id, progress) as turn, _connect(turn) as client:
        live = _read(turn, client)
        spare = quota.left_for_writing(db) - _READS_TO_CONFIRM
        room = spare // OPERATIONS_PER_STEP[Direction.APPLY]
        drafted = additions.draft(db, turn.link, live, sides, room=room)
        notes = drafted.notes
        earlier = ledger.unfinished(db, turn.link)
        if earlier and any(step.state is State.PLANNED for step in drafted.steps):
            notes.insert(
                0,
                f"The last apply stopped after {counted(len(earlier), 'change')}. This one "
                "carries on from there, and one undo takes back both.",
            )
        return ledger.add_preview(turn, Direction.APPLY, drafted.steps, notes)


def preview_undo(
    db: Database, scope_id: int, number: int | None = None, progress: Progress = quietly
) -> Change:
    """Of the apply with that number, or else of the latest of which anything is left."""
    with turns.take(db, scope_id, progress) as turn, _connect(turn) as client:
        live = _read(turn, client)
        applies = ledger.standing(db, turn.link)
        if not applies:
            raise AdScopeError("There is nothing to undo: nothing that AdScope added is left.")
        if number is not None and number not in applies:
            raise AdScopeError(
                f"Nothing is left of an apply {number}. These can be undone: {_listed(applies)}."
            )
        number = number or max(applies)
        steps = removals.draft(turn, client, live, number)
        others = applies.keys() - {number}
        notes = [f"Other applies can be undone by their number: {_listed(others)}."] * bool(others)
        return ledger.add_preview(turn, Direction.UNDO, steps, notes, undoes=number)


def get(db: Database, scope_id: int, change_id: int) -> Change:
    return ledger.get(db, links.get(db, scope_id), change_id)


def confirm(
    db: Database, scope_id: int, change_id: int, by: str | None, progress: Progress = quietly
) -> Change:
    """Carry out whatever of a preview is still needed and safe, and nothing else.

    Safe to repeat: a change that stopped goes on, and one that finished is only reported.
    """
    with turns.take(db, scope_id, progress) as turn:
        if (change := ledger.get(db, turn.link, change_id)).stage is Stage.FINISHED:
            return change
        with _connect(turn) as client:
            live = _read(turn, client)
            change = ledger.get(db, turn.link, change_id)
            steps = _checked_again(turn, client, live, change)
            ledger.start(turn, change, by)
            ledger.record(turn, steps)
            stopped = None
            try:
                writer = Writer(turn, client, change.direction, live, progress)
                writer.write([step for step in steps if step.state is State.PLANNED])
                _read_back(turn, client, change)
                ledger.finish(turn, change_id)
            except AdScopeError as error:
                stopped = str(error)
        return replace(ledger.get(db, turn.link, change_id, stale_too=True), stopped=stopped)


def _connect(turn: Turn) -> links.Connection:
    return links.connect(turn.db, turn.link.customer, turn.link.manager)


def _read(turn: Turn, client: Client) -> Account:
    live = account.read(client)
    ledger.reconcile(turn, live)
    return live


def _checked_again(turn: Turn, client: Client, live: Account, change: Change) -> list[Step]:
    """The steps yet to be sent, each still PLANNED or else SKIPPED with the reason."""
    previewed = change.having(State.PLANNED)
    if change.undoes:
        fresh = removals.draft(turn, client, live, change.undoes)
    else:
        sides = {Side.INCLUDE if s.thing is Thing.KEYWORD else Side.EXCLUDE for s in previewed}
        keys = {step.key for step in previewed}
        fresh = additions.draft(turn.db, turn.link, live, sides, only=keys).steps
    still = {step.key: step for step in fresh if step.state is State.PLANNED}
    # A keyword that is left out has no ad group.
    reasons = {step.key: step.note for step in fresh if step.state is State.LEFT_OUT}

    def check(step: Step) -> Step:
        if step.key in still:
            return replace(step, shared_list=still[step.key].shared_list)
        reason = reasons.get(step.key) or reasons.get(replace(step, parent="").key)
        return step.to(State.SKIPPED, reason or _CHANGED[change.direction])

    return [check(step) for step in previewed]


def _read_back(turn: Turn, client: Client, change: Change) -> None:
    done = ledger.get(turn.db, turn.link, change.id, stale_too=True).having(State.DONE)
    should_be_there = change.direction is Direction.APPLY
    for attempt in count():
        live = account.read(client)
        wrong = [step for step in done if (step.resource in live.resources) != should_be_there]
        # Reading may lag a little behind writing.
        if not wrong or not pause(attempt):
            break
    ledger.record(turn, [s.to(State.FAILED, _NOT_READ_BACK[change.direction]) for s in wrong])
    ledger.reconcile(turn, live)
    pull.store_criteria(turn.db, turn.link, live)


def _listed(numbers: Collection[int]) -> str:
    return ", ".join(map(str, sorted(numbers, reverse=True)[:10]))
