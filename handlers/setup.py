"""`/adscope setup`: make a channel's scope, or change its settings."""

from collections.abc import Mapping
from typing import Any

from adscope.core.errors import AdScopeError
from adscope.core.settings import Settings, parse, timezones
from adscope.services import configuring, scopes, vectors
from handlers import access, errors
from handlers.blocks import setup as blocks
from handlers.blocks.setup import Dialog
from handlers.blocks.status import schedule
from handlers.request import Call, Request
from handlers.roster import Role
from handlers.router import Router

_OPERATOR_ONLY = ("channel", "encoder")


def register(router: Router) -> None:
    router.unchecked_command("setup", "Set up this channel, or change it.", start, Role.MANAGER)
    router.unchecked_dialog(Dialog.CREATE, create, _faults)
    router.dialog(Dialog.CHANGE, change, Role.MANAGER, _faults)


def start(call: Call) -> None:
    if scopes.in_channel(call.db, call.channel):
        open_settings(access.admit(call, Role.MANAGER))
        return
    _name_of_own_channel(call)
    zone = timezones().get(call.bot.roster.profile(call.user).timezone.lower(), "UTC")
    call.open(blocks.dialog(Dialog.CREATE, Settings(managers=(call.user,), timezone=zone)))


def open_settings(request: Request) -> None:
    request.open(blocks.dialog(Dialog.CHANGE, request.scope.settings))


def create(call: Call) -> None:
    changes = _as_text(call.values)
    changes |= {"channel": call.channel, "managers": f"{call.user},{changes.get('managers', '')}"}
    scope = scopes.create(call.db, _name_of_own_channel(call), changes)
    call.reply(
        f"AdScope is set up. {schedule(scope.settings)} "
        "Next, type `/adscope import` and give it your search terms report."
    )


def change(request: Request) -> None:
    changes = _as_text(request.values)
    if changes.get("managers") == "":
        changes["managers"] = request.user
    scope = configuring.change(request.db, request.scope.id, changes)
    request.reply(f"Saved. {schedule(scope.settings)}")
    if trouble := vectors.follow(request.db, scope.id, changes):
        request.reply(trouble)


def _name_of_own_channel(call: Call) -> str:
    """Refuses unless the bot is in the channel and the user is a full member."""
    if call.channel.startswith("D"):
        raise AdScopeError(access.IN_A_DM)
    channel = call.bot.client.conversations_info(channel=call.channel)["channel"]
    if channel.get("is_member") is False:
        raise AdScopeError(errors.INVITE_ME)
    if call.bot.roster.role(Settings(channel=call.channel), call.user) < Role.MEMBER:
        raise AdScopeError("Only a full member of this channel can set AdScope up.")
    return str(channel.get("name") or call.channel)


def _as_text(values: Mapping[str, Any]) -> dict[str, str]:
    return {
        key: ",".join(value) if isinstance(value, list) else value
        for key, value in values.items()
        if key not in _OPERATOR_ONLY
    }


def _faults(values: Mapping[str, Any]) -> dict[str, str]:
    faults = {}
    for key, text in _as_text(values).items():
        try:
            parse(key, text)
        except AdScopeError as error:
            faults[key] = str(error)
    return faults
