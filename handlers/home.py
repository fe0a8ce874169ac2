"""The Home tab, drawn afresh each time someone opens it."""

from collections.abc import Mapping
from typing import Any

from adscope.services import batches, disputes, panes, scopes
from adscope.services.disputes import Case
from adscope.services.scopes import Scope
from handlers import errors, setup
from handlers.blocks import home as blocks
from handlers.blocks.home import Action, Desk
from handlers.bot import Bot
from handlers.roster import Role
from handlers.router import Router


def register(router: Router) -> None:
    router.event("app_home_opened", _opened)
    router.button(Action.SETTINGS, setup.open_settings, Role.MANAGER)


def publish(bot: Bot, user: str, just_ruled: Mapping[int, Case]) -> None:
    desks = []
    for scope in scopes.every(bot.db):
        # One channel that the bot can no longer read must not blank the whole tab.
        with errors.logged(f"The Home tab for scope {scope.name}"):
            if desk := _desk(bot, scope, user, just_ruled.get(scope.id)):
                desks.append(desk)
    bot.client.views_publish(user_id=user, view=blocks.view(desks))


def _opened(bot: Bot, event: dict[str, Any]) -> None:
    if event.get("tab") == "home":
        publish(bot, event["user"], just_ruled={})


def _desk(bot: Bot, scope: Scope, user: str, just_ruled: Case | None) -> Desk | None:
    # Asked first, because `role` would go back to Slack for each channel that they are not in.
    if not scope.channel or user not in bot.roster.members(scope.channel):
        return None
    role = bot.roster.role(scope.settings, user)
    if role < Role.RATER:
        return None
    own = [
        pane
        for batch_id in batches.open_ids(bot.db, scope.id)
        for pane in panes.of_batch(bot.db, scope.id, batch_id, user)
    ]
    page = disputes.waiting(bot.db, scope, blocks.DISPUTES_SHOWN) if role is Role.MANAGER else None
    return Desk(scope, own, page, just_ruled)
