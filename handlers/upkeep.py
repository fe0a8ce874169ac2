"""`/adscope pause`, `resume`, `anonymise` and `delete`."""

from adscope.core.errors import AdScopeError
from adscope.core.people import alias_name
from adscope.core.text import normalise
from adscope.services import upkeep
from handlers import people
from handlers.blocks import upkeep as blocks
from handlers.blocks.status import schedule
from handlers.blocks.upkeep import Action, Candidate
from handlers.request import Request
from handlers.roster import Role
from handlers.router import Router


def register(router: Router) -> None:
    router.command("pause", "Stop the daily batches and the digest.", pause, Role.MANAGER)
    router.command("resume", "Start them again.", resume, Role.MANAGER)
    router.command("anonymise [NAME]", "Remove a leaver's name.", choose_person, Role.MANAGER)
    router.command("delete", "Delete this scope and all its data.", confirm_deletion, Role.MANAGER)
    router.button(Action.ANONYMISE, anonymise, Role.MANAGER)
    router.dialog(Action.DELETE, delete, Role.MANAGER)


def pause(request: Request) -> None:
    upkeep.set_paused(request.db, request.scope.id, paused=True)
    request.reply(
        "Paused: no daily batches, reminders or digests until `/adscope resume`. "
        "Open batches and commands still work."
    )


def resume(request: Request) -> None:
    upkeep.set_paused(request.db, request.scope.id, paused=False)
    request.reply(f"Resumed. {schedule(request.scope.settings)}")


def choose_person(request: Request) -> None:
    """A list of our own, because Slack's people picker leaves out deactivated accounts."""
    known = upkeep.people(request.db, request.scope.id)
    members = request.bot.roster.members(request.scope.channel)
    wanted = normalise(request.text.strip("<@>").partition("|")[0])
    candidates = [
        Candidate(person in members, name, person)
        for person, name in zip(known, people.names(request.bot, known), strict=True)
        if wanted in normalise(name) or wanted == person.lower()
    ]
    if not candidates:
        raise AdScopeError(
            "This scope names nobody like that. `/adscope anonymise` lists everyone."
        )
    request.reply(blocks.choose_person(request.scope, candidates))


def anonymise(request: Request) -> None:
    alias = upkeep.anonymise(request.db, request.scope.id, request.text)
    request.reply(f"Done. Reports now say “{alias_name(alias)}”.", replace=True)


def confirm_deletion(request: Request) -> None:
    request.open(blocks.confirm_deletion(request.scope))


def delete(request: Request) -> None:
    scope = request.scope
    if normalise(request.values[blocks.NAME_FIELD]) != normalise(scope.name):
        raise AdScopeError(f"Nothing was deleted: the name to type is “{scope.name}”.")
    upkeep.delete(request.db, scope.id)
    request.bot.roster.forget(scope.channel)
    request.reply(f"“{scope.name}” and all its data are deleted. `/adscope setup` starts afresh.")
