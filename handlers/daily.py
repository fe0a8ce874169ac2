"""The scheduled batch or reminder, and `/adscope dm` for getting it by direct message."""

import datetime as dt

from adscope.core.errors import AdScopeError
from adscope.core.schedule import due_day
from adscope.services import batches, daily, panes, subscribers
from adscope.services.google_ads import daily_pull
from adscope.services.scopes import Scope
from handlers import imports
from handlers.blocks import panes as blocks
from handlers.bot import Bot
from handlers.once import post_once
from handlers.request import Request
from handlers.roster import Role
from handlers.router import Router


def register(router: Router) -> None:
    router.command("dm [on|off]", "Get each day's ballots by direct message.", dm, Role.RATER)


def start_day(bot: Bot, scope: Scope, now: dt.datetime) -> None:
    day = due_day(scope.settings, now)
    if not day or daily_pull.holds_batch(bot.db, scope, day, now):
        return
    if imports.importing.locked():
        return  # Until an import has read its queries' meaning, a batch would go by words alone.
    if reminder := daily.start(bot.db, scope.id, day, now):
        post_once(bot, scope, f"reminder:{day}", blocks.reminder(scope.id, reminder.batch_id))


def dm(request: Request) -> None:
    db, scope, choice = request.db, request.scope, request.text.lower()
    if choice not in ("", "on", "off"):
        raise AdScopeError("Type `/adscope dm on` or `/adscope dm off`.")
    subscribers.choose(db, scope.id, request.user, subscribed=choice != "off")
    if choice == "off":
        request.reply("No more ballots by direct message. `/adscope dm` brings them back.")
        return
    request.reply(
        "You will get each day's ballots by direct message. `/adscope dm off` stops them."
    )
    for batch_id in batches.open_ids(db, scope.id)[-1:]:
        for pane in panes.of_batch(db, scope.id, batch_id, request.user):
            request.bot.dm(request.user, blocks.ballot(pane))
