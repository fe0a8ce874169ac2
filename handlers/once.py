"""Posting a message exactly once, across restarts, dropped connections and processes."""

import datetime as dt
import logging
import time

from slack_sdk.errors import SlackApiError

from adscope.services import claims
from adscope.services.scopes import Scope
from handlers import errors
from handlers.blocks.kit import Message
from handlers.bot import Bot
from handlers.roster import Role

log = logging.getLogger(__name__)

_EVENT_TYPE = "adscope_post"
_CLOCK_SKEW = dt.timedelta(minutes=5)
# Lets a post that did get through reach the channel's history before we look for it there.
_SETTLE_SECONDS = 1


def post_once(bot: Bot, scope: Scope, key: str, message: Message, channel: str = "") -> str | None:
    """The message's timestamp, whoever posted it; None while another process is posting it."""
    try:
        return _attempt(bot, scope, key, message, channel or scope.channel)
    except (SlackApiError, ConnectionError) as error:
        if not errors.is_passing(error):
            raise
    time.sleep(_SETTLE_SECONDS)
    return _attempt(bot, scope, key, message, channel or scope.channel)


def _attempt(bot: Bot, scope: Scope, key: str, message: Message, channel: str) -> str | None:
    claim = claims.take(bot.db, scope.id, key)
    if claim is None:
        return claims.result(bot.db, scope.id, key)
    tag = {"event_type": _EVENT_TYPE, "event_payload": {"key": f"{scope.id}:{key}"}}
    try:
        ts = claim.earlier_attempt and _find(bot, channel, tag, claim.earlier_attempt)
        ts = ts or bot.post(channel, message, metadata=tag)
    except (SlackApiError, ConnectionError):
        # After a time-out, by contrast, Slack may still be at it: the lease runs out first.
        claims.release(bot.db, claim)
        raise
    claims.finish(bot.db, claim, ts)
    log.info("Scope %s: posted %s", scope.name, key)
    return ts


def dm_once(bot: Bot, scope: Scope, key: str, user: str, message: Message) -> None:
    """AdScope cannot read direct messages back, so one that fails is not sent again."""
    if claim := claims.take(bot.db, scope.id, f"{key}:{user}"):
        claims.finish(bot.db, claim)
        with errors.logged(f"A direct message to {user}"):
            bot.dm(user, message)


def tell_managers_once(bot: Bot, scope: Scope, key: str, message: Message) -> None:
    for user in scope.settings.managers:
        if claims.result(bot.db, scope.id, f"{key}:{user}"):
            continue
        if bot.roster.role(scope.settings, user) is Role.MANAGER:
            dm_once(bot, scope, key, user, message)


def _find(bot: Bot, channel: str, tag: object, since: dt.datetime) -> str | None:
    oldest = f"{(since - _CLOCK_SKEW).timestamp():.6f}"
    pages = bot.client.conversations_history(
        channel=channel, oldest=oldest, include_all_metadata=True, limit=200
    )
    messages = (message for page in pages for message in page["messages"])
    return next((message["ts"] for message in messages if message.get("metadata") == tag), None)
