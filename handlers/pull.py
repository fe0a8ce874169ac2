"""The scheduled pull from Google Ads, which runs beside the schedule so as to hold up nothing."""

import datetime as dt
import threading

from adscope.services.google_ads import daily_pull
from adscope.services.scopes import Scope
from handlers import errors
from handlers.blocks import apply as blocks
from handlers.bot import Bot
from handlers.once import tell_managers_once

# More than one, so that an account that hangs does not starve the rest; few, for memory's sake.
_at_once = threading.Semaphore(2)


def start_if_due(bot: Bot, scope: Scope, now: dt.datetime) -> None:
    name = f"pull-{scope.id}"
    running = any(thread.name == name for thread in threading.enumerate())
    if daily_pull.is_due(bot.db, scope, now) and not running:
        # A daemon, so that stopping does not wait for it. The next process pulls again.
        threading.Thread(target=_pull, args=(bot, scope), name=name, daemon=True).start()


def _pull(bot: Bot, scope: Scope) -> None:
    with errors.logged(f"The Google Ads pull for scope {scope.name}"):
        with _at_once:
            failure = daily_pull.run(bot.db, scope.id)
        if failure:
            sentence = errors.explain(failure.error) or "Ask whoever runs it to look at its log."
            with errors.logged("Reporting a failed pull"):
                message = blocks.pull_failed(scope, sentence)
                tell_managers_once(bot, scope, f"pull-failed:{failure.spell}", message)
            raise failure.error
