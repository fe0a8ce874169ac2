"""Attaches handlers to Bolt.

A handler is a plain function of a `Request`. The router acknowledges at once, then checks access
and runs the handler on a pool, and reports whatever it raises to the user.
"""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from time import monotonic
from typing import Any
from xml.sax.saxutils import unescape

from slack_bolt import Ack, App

from adscope.core.errors import AdScopeError
from handlers import errors
from handlers.access import admit
from handlers.blocks.kit import shorten
from handlers.bot import Bot
from handlers.request import Call, Request, from_slack
from handlers.roster import Role

log = logging.getLogger(__name__)

Handler = Callable[[Request], None]
Unchecked = Callable[[Call], None]
# Finds faults in a dialog's values, by field name. It runs before the acknowledgement: no I/O.
Check = Callable[[Mapping[str, Any]], Mapping[str, str]]

# Phones substitute these as people type.
_AS_TYPED = str.maketrans({"“": '"', "”": '"', "„": '"', "‘": "'", "’": "'"})


@dataclass(frozen=True)
class Command:
    usage: str
    summary: str
    needs: Role
    run: Unchecked


class Router:
    def __init__(self, app: App, bot: Bot) -> None:
        self.app = app
        self.bot = bot
        self.commands: dict[str, Command] = {}
        app.command("/adscope")(self._listener(self._run_command))
        app.error(self._failed_before_ack)

    def command(self, usage: str, summary: str, handler: Handler, needs: Role) -> None:
        """`usage` starts with the command's word, as in `why QUERY`. Help lists both texts."""
        self.unchecked_command(usage, summary, _admitting(handler, needs), needs)

    def unchecked_command(self, usage: str, summary: str, run: Unchecked, listed_for: Role) -> None:
        """For the few that work without a scope."""
        self.commands[usage.split()[0]] = Command(usage, summary, listed_for, run)

    def button(self, action: str, handler: Handler, needs: Role) -> None:
        self.app.action(action)(self._listener(_admitting(handler, needs)))

    def dialog(
        self, callback: str, handler: Handler, needs: Role, check: Check | None = None
    ) -> None:
        self.unchecked_dialog(callback, _admitting(handler, needs), check)

    def unchecked_dialog(self, callback: str, run: Unchecked, check: Check | None = None) -> None:
        self.app.view(callback)(self._listener(run, check))

    def event(self, name: str, handler: Callable[[Bot, dict[str, Any]], None]) -> None:
        """Slack may deliver an event twice, so its handler must be safe to repeat."""

        def listen(event: dict[str, Any]) -> None:
            self.bot.work.submit(errors.logged(name)(handler), self.bot, event)

        self.app.event(name)(listen)

    def _listener(self, run: Unchecked, check: Check | None = None) -> Callable[..., None]:
        def listen(ack: Ack, body: dict[str, Any]) -> None:
            call = from_slack(self.bot, body)
            if check and (faults := check(call.values)):
                ack(response_action="errors", errors=dict(faults))
                return
            ack()
            self.bot.work.submit(_answer, run, call)

        return listen

    def _run_command(self, call: Call) -> None:
        word, *rest = unescape(call.text).translate(_AS_TYPED).split() or ["help"]
        if command := self.commands.get(word.lower()):
            command.run(replace(call, text=" ".join(rest)))
            return
        nearest = get_close_matches(word.lower(), self.commands, n=1, cutoff=0.5)
        guess = f" Did you mean `/adscope {nearest[0]}`?" if nearest else ""
        raise AdScopeError(
            f"There is no command “{shorten(word, 40)}”.{guess} `/adscope help` lists them all."
        )

    def _failed_before_ack(self, error: Exception, body: dict[str, Any]) -> None:
        self.bot.replies.submit(errors.tell, from_slack(self.bot, body), error)


def _answer(run: Unchecked, call: Call) -> None:
    started = monotonic()
    with errors.reported_to(call):
        run(call)
        log.info("%s took %.1f s", call, monotonic() - started)


def _admitting(handler: Handler, needs: Role) -> Unchecked:
    return lambda call: handler(admit(call, needs))
