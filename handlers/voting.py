"""A click on Approve, Reject, Flip or Undo: commit, acknowledge, then reply and learn."""

import datetime as dt
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from slack_bolt import Ack

from adscope.core.errors import AdScopeError
from adscope.services import clicks, panes, scopes, scoring
from adscope.services.clicks import Click, ClickState
from adscope.services.scopes import Scope
from handlers import errors
from handlers.access import NOT_YOURS
from handlers.blocks import kit
from handlers.blocks import panes as blocks
from handlers.blocks.panes import Action
from handlers.bot import Bot
from handlers.request import Call, Request, from_slack
from handlers.roster import Role
from handlers.router import Router

_TOO_LATE = "Too late: this batch has closed, so that click does not count."
_PATIENCE_SECONDS = 0.5


class _Rush:
    """The clicks that await acknowledgement. Replies let them have the interpreter and database."""

    def __init__(self) -> None:
        self._clicks = 0
        self._changed = threading.Condition()

    @contextmanager
    def joined(self) -> Iterator[None]:
        with self._changed:
            self._clicks += 1
        try:
            yield
        finally:
            with self._changed:
                self._clicks -= 1
                if not self._clicks:
                    self._changed.notify_all()

    def let_pass(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._clicks, _PATIENCE_SECONDS)


def register(router: Router) -> None:
    bot = router.bot
    # One rater's replies go out in turn, so that a ballot ends on their last click.
    turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
    rush = _Rush()

    def vote(ack: Ack, body: dict[str, Any], action: dict[str, Any]) -> None:
        call = from_slack(bot, body)
        with rush.joined():
            click = clicks.record(
                bot.db,
                call.scope_id or 0,
                int(call.text.removesuffix(blocks.ON_BALLOT)),
                call.user,
                blocks.VOTES.get(action["action_id"]),
                _clicked_at(action),
                may_vote=lambda settings: bot.roster.known_role(settings, call.user) >= Role.RATER,
            )
        ack()
        bot.replies.submit(
            errors.reported_to(call)(_follow_up), call, click, turns[call.user], rush
        )

    for action in (*blocks.VOTES, Action.UNDO):
        router.app.action(action)(vote)
    router.button(Action.SHOW_BALLOT, show_ballot, Role.RATER)
    router.event("member_joined_channel", _refresh_roster)
    router.event("member_left_channel", _refresh_roster)


def show_ballot(request: Request) -> None:
    batch_id, _, side = request.text.partition(":")
    for pane in panes.of_batch(request.db, request.scope.id, int(batch_id), request.user):
        if side in ("", pane.side):
            request.reply(blocks.ballot(pane))


def check_raters(bot: Bot, scope: Scope, now: dt.datetime | None = None) -> None:
    """Keep the roster at hand, and settle clicks that a crash or an outage left pending."""
    bot.roster.warm(scope.channel)
    for click in clicks.pending(bot.db, scope.id):
        _settle(bot, scope, click)


def _follow_up(call: Call, click: Click, turn: threading.Lock, rush: _Rush) -> None:
    rush.let_pass()
    state = click.state
    if state is ClickState.PENDING:
        state = _settle(call.bot, scopes.get(call.db, click.scope_id), click)
    if state is ClickState.REFUSED:
        raise AdScopeError(f"That click does not count. {NOT_YOURS}")
    call.bot.learning.submit(errors.logged("Learning")(scoring.learn), call.db, click.scope_id)
    on_ballot = call.text.endswith(blocks.ON_BALLOT)
    with turn:
        both = panes.of_batch(call.db, click.scope_id, click.batch_id, call.user)
        pane = next(pane for pane in both if pane.side is click.side)
        if state is ClickState.LATE:
            outcome = blocks.outcome(pane).blocks if on_ballot else ()
            call.reply(kit.notice(_TOO_LATE, *outcome), replace=on_ballot)
        elif on_ballot or clicks.is_first_on_pane(call.db, click):
            call.reply(blocks.ballot(pane), replace=on_ballot)
        else:
            call.reply(blocks.receipt(pane, click.suggestion_id))


def _settle(bot: Bot, scope: Scope, click: Click) -> ClickState:
    allowed = bot.roster.role(scope.settings, click.rater) >= Role.RATER
    return clicks.settle(bot.db, click, allowed=allowed)


def _clicked_at(action: dict[str, Any]) -> dt.datetime:
    """Slack's time, because two quick clicks may reach us in either order."""
    if "action_ts" in action:
        return dt.datetime.fromtimestamp(float(action["action_ts"]), dt.UTC)
    return dt.datetime.now(dt.UTC)


def _refresh_roster(bot: Bot, event: dict[str, Any]) -> None:
    if scopes.in_channel(bot.db, event["channel"]):
        bot.roster.warm(event["channel"], max_age=0)
