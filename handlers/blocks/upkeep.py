"""Choosing whom to anonymise, and confirming that a scope is to be deleted."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from adscope.services.scopes import Scope
from handlers.blocks import kit


class Action(StrEnum):
    ANONYMISE = "anonymise_person"
    DELETE = "delete_scope"


class Candidate(NamedTuple):
    in_channel: bool
    name: str
    id: str


NAME_FIELD = "name"
_MOST_LISTED = 12


def choose_person(scope: Scope, candidates: Sequence[Candidate]) -> kit.Message:
    blocks = [
        kit.header("Anonymise someone"),
        kit.context(
            "Their votes and rulings stay under an alias, so no statistic changes. They stop being "
            "a manager and getting ballots."
        ),
    ]
    for person in sorted(candidates)[:_MOST_LISTED]:
        question = f"Anonymise {kit.shorten(person.name, 80)}? This cannot be undone."
        button = kit.button(
            "Anonymise", Action.ANONYMISE, scope.id, person.id, style="danger", confirm=question
        )
        where = "still in the channel" if person.in_channel else "has left the channel"
        blocks.append(kit.section(f"{kit.person(person.id)}, {where}", button))
    if len(candidates) > _MOST_LISTED:
        blocks.append(kit.context("For someone else, type `/adscope anonymise NAME`."))
    return kit.Message("Anonymise someone", blocks)


def confirm_deletion(scope: Scope) -> kit.Block:
    warning = kit.rich(
        "This deletes ",
        kit.span(scope.name, bold=True),
        " for good: its reports, votes, rulings, phrases and settings. Messages already in Slack "
        "and your ad account stay as they are.",
    )
    blocks = [
        warning,
        kit.context("To stop the daily batches and keep everything, use `/adscope pause`."),
        kit.field(NAME_FIELD, f"Type {scope.name} to confirm", kit.text_input()),
    ]
    return kit.dialog(Action.DELETE, "Delete this scope", blocks, submit="Delete")
