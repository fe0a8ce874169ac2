"""`/adscope next` and `/adscope close`, and getting batches and their outcomes into Slack."""

import datetime as dt

from slack_sdk.errors import SlackApiError

from adscope.core.errors import AdScopeError
from adscope.services import batches, claims, closing, panes, status, subscribers
from adscope.services.panes import Pane
from adscope.services.scopes import Scope
from handlers import errors, voting
from handlers.blocks import panes as blocks
from handlers.bot import Bot
from handlers.once import dm_once, post_once
from handlers.request import Request
from handlers.roster import Role
from handlers.router import Router

# The message is beyond reach for good, so its outcome cannot be shown.
_MESSAGE_GONE = ("message_not_found", "cant_update_message", "edit_window_closed")
_CHANNEL_GONE = ("channel_not_found", "not_in_channel", "is_archived", "restricted_action")


def register(router: Router) -> None:
    router.command("next", "Post another batch to vote on.", post_next, Role.RATER)
    router.command("close", "Close the open batches and count the votes.", close, Role.MANAGER)


def post_next(request: Request) -> None:
    db, scope = request.db, request.scope
    # Asking again after a failed post must not pile up batches.
    if batch_id := _failed_to_post(request.bot, scope) or batches.open_batch(db, scope.id):
        deliver(request.bot, scope, batch_id)
    elif status.of_scope(db, scope.id, request.user).queries:
        raise AdScopeError(
            "Every query is decided, blocked or in an open batch. "
            "A manager can bring in a newer report with `/adscope import`."
        )
    else:
        raise AdScopeError("There are no queries yet. A manager adds them with `/adscope import`.")


def close(request: Request) -> None:
    voting.check_raters(request.bot, request.scope)
    request.reply(closing.close_batches(request.db, request.scope.id).sentence)
    deliver_overdue(request.bot, request.scope)


def deliver_overdue(bot: Bot, scope: Scope, now: dt.datetime | None = None) -> None:
    for batch_id in batches.unshown_ids(bot.db, scope.id):
        try:
            deliver(bot, scope, batch_id)
        except SlackApiError as error:
            if errors.slack_code(error) in _CHANNEL_GONE:
                warning = blocks.cannot_post(scope.channel, errors.explain(error) or "")
                for manager in scope.settings.managers:
                    dm_once(bot, scope, f"cannot-post:{batch_id}", manager, warning)
            raise


def deliver(bot: Bot, scope: Scope, batch_id: int) -> None:
    """Post a batch, or show its outcome, unless someone else is at it. Safe to repeat."""
    both = panes.of_batch(bot.db, scope.id, batch_id)
    closed = both[0].closed
    if closed:
        for pane in both:
            _show_outcome(bot, scope, pane)
    else:
        with errors.logged("Reading the roster"):
            bot.roster.warm(scope.channel)
        if not all(
            post_once(bot, scope, _key(pane), blocks.post(pane), pane.channel) for pane in both
        ):
            return
        if both[0].day:
            _send_ballots(bot, scope, batch_id)
    batches.mark_shown(bot.db, batch_id, as_closed=closed)


def _failed_to_post(bot: Bot, scope: Scope) -> int | None:
    for batch_id in batches.unshown_ids(bot.db, scope.id):
        for pane in panes.of_batch(bot.db, scope.id, batch_id):
            if not pane.closed and claims.is_abandoned(bot.db, scope.id, _key(pane)):
                return batch_id
    return None


def _show_outcome(bot: Bot, scope: Scope, pane: Pane) -> None:
    if ts := claims.result(bot.db, scope.id, _key(pane)):
        try:
            bot.update(pane.channel, ts, blocks.outcome(pane))
        except SlackApiError as error:
            if errors.slack_code(error) not in (*_MESSAGE_GONE, *_CHANNEL_GONE):
                raise


def _send_ballots(bot: Bot, scope: Scope, batch_id: int) -> None:
    for rater in subscribers.of_scope(bot.db, scope.id):
        if bot.roster.role(scope.settings, rater) >= Role.RATER:
            for pane in panes.of_batch(bot.db, scope.id, batch_id, rater):
                dm_once(bot, scope, _key(pane), rater, blocks.ballot(pane))


def _key(pane: Pane) -> str:
    return f"batch:{pane.batch_id}:{pane.side}:{pane.channel}"
