"""The scheduled digest, and `/adscope digest`."""

import datetime as dt
from uuid import uuid4

from adscope.core.errors import AdScopeError
from adscope.core.periods import parse_days
from adscope.services import claims, digest
from adscope.services.digest import Digest
from adscope.services.scopes import Scope
from handlers import errors, files, people
from handlers.blocks import digest as blocks
from handlers.blocks.kit import Message
from handlers.bot import Bot
from handlers.once import post_once
from handlers.request import Request
from handlers.roster import Role
from handlers.router import Router

_USUAL_DAYS = 7


def register(router: Router) -> None:
    router.command("digest [month|14d]", "What the last week achieved.", show, Role.MEMBER)
    router.button(blocks.Action.SHARE, share, Role.MEMBER)


def post_due(bot: Bot, scope: Scope, now: dt.datetime) -> None:
    if key := digest.due(bot.db, scope, now):
        _publish(bot, scope, key, digest.since_the_last(bot.db, scope, now), now)


def show(request: Request) -> None:
    bot, scope, now = request.bot, request.scope, dt.datetime.now(dt.UTC)
    days = parse_days(request.text) if request.text else _USUAL_DAYS
    if days is None:
        raise AdScopeError("A digest covers a period. Try `/adscope digest year`.")
    found = digest.gather(bot.db, scope, now - dt.timedelta(days), now)
    message = _message(bot, scope, found)
    if found.quiet:
        request.reply(message)
        return
    # The button's own key makes a double click share it once.
    request.reply(blocks.for_one_reader(message, scope.id, f"{days}:{uuid4().hex}"))
    with files.or_else_say(request, "The charts could not be sent. The digest above stands."):
        _send_charts(bot, scope, now, bot.dm_channel(request.user))


def share(request: Request) -> None:
    now, days = dt.datetime.now(dt.UTC), int(request.text.partition(":")[0])
    found = digest.gather(request.db, request.scope, now - dt.timedelta(days), now)
    _publish(request.bot, request.scope, f"shared:{request.text}", found, now)
    request.reply("The digest is in the channel.", replace=True)


def _publish(bot: Bot, scope: Scope, key: str, found: Digest, now: dt.datetime) -> None:
    """The text exactly once; then the charts, in its thread, at most once."""
    ts = post_once(bot, scope, f"text:{key}", _message(bot, scope, found))
    if ts and (claim := claims.take(bot.db, scope.id, key)):
        claims.finish(bot.db, claim, now.isoformat())
        if not found.quiet:
            with errors.logged("Sending the digest's charts"):
                _send_charts(bot, scope, now, scope.channel, ts)


def _send_charts(
    bot: Bot, scope: Scope, now: dt.datetime, channel: str, ts: str | None = None
) -> None:
    if charts := digest.pictures(bot.db, scope, now):
        files.send_charts(bot, channel, charts, f"Charts for <#{scope.channel}>.", ts)


def _message(bot: Bot, scope: Scope, found: Digest) -> Message:
    return blocks.digest(scope, found, people.names(bot, found.raters))
