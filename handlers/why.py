"""`/adscope why`, and keeping the vectors that scores rest on up to date."""

import datetime as dt
import logging

from adscope.services import vectors, why
from adscope.services.scopes import Scope
from handlers import errors
from handlers.blocks import why as blocks
from handlers.bot import Bot
from handlers.request import Request
from handlers.roster import Role
from handlers.router import Router

log = logging.getLogger(__name__)

# Away from the usual times of a batch.
_MINUTE = 40


def register(router: Router) -> None:
    router.command(
        "why QUERY", "What AdScope makes of any search term, and why.", show, Role.MEMBER
    )


def show(request: Request) -> None:
    found = why.explain(request.db, request.scope.id, request.text)
    request.reply(blocks.why(request.scope, found))


def fill_vectors(bot: Bot, scope: Scope, now: dt.datetime) -> None:
    """Once an hour, encode whatever an import could not."""

    def fill() -> None:
        if trouble := vectors.fill(bot.db, scope.id):
            log.warning("Scope %s: %s", scope.name, trouble)

    if now.minute == _MINUTE:
        bot.learning.submit(errors.logged(f"Encoding for scope {scope.name}")(fill))
