"""A small Slack on loopback, for the tests and the demo.

The real slack_sdk and Bolt talk to it. It holds them to Slack's size limits and to the
manifest's scopes, and it plays the people in the workspace::

    with StandIn() as slack:
        ana = slack.add_user("ana", admin=True)           # also guest=, outsider=, bot=, tz=
        ads = slack.add_channel("ads", [ana])             # also private=, with_bot=
        ...                                               # start the bot with slack.env
        ack = slack.command(ana, ads, "next")             # Ack: .payload, .seconds
        pane = slack.wait_for_message(ana, "Approve")
        ack = slack.click(ana, pane, "Flip", row="red shoes")
        print(slack.reply_to(ack).plain)
        assert not slack.refusals

People and channels are their ids. Actions go over Socket Mode or, once `request_url` is set,
as signed HTTP. Each returns the bot's `Ack`, or raises `NotAcknowledgedError`.

Act
    command(user, channel, text)
    click(user, message_or_view, action id or label, row=index or text, choose=option)
    submit(user, {block id, action id or label: value}); a file is (name, bytes)
    cancel(user), open_home(user), join(user, channel), leave(user, channel)
    event(body, event_id=, retry=): the same event_id again is a redelivery

Look
    posts(channel), seen_by(user, channel=None), dms(user), dialog(user), home(user)
    A `Message` or `View` has .blocks, .plain (as text) and .buttons(name), and changes in place.
    calls (every request, with its error), calls_to(method), files
    refusals: the requests that broke one of Slack's rules. Errors that describe the workspace,
    such as not_in_channel, and injected ones are only in `calls`.

Wait (each raises TimeoutError, showing what is on screen)
    wait_for(predicate), wait_for_message(user, text), reply_to(ack, text),
    wait_for_dialog(user, text), wait_for_home(user, text), wait_until_connected()

Break
    delay = 1.0                          every reply to the bot takes this long
    fail(method, "is_archived", times=1) any error code; "response_url" counts as a method
    fail(method, RATE_LIMITED | SERVER_ERROR | DROPPED); DROPPED takes effect, then hangs up
    fail(method, HUNG)                   takes effect, and is never answered
    fail("download", SIGN_IN_PAGE)
    upload_lag = 1.0                     an image block cannot use a younger file
    scopes.discard("files:read"), disconnect()
"""

from bot.standin.driver import Ack, StandIn
from bot.standin.server import (
    DROPPED,
    HUNG,
    RATE_LIMITED,
    SERVER_ERROR,
    SIGN_IN_PAGE,
    NotAcknowledgedError,
)
from bot.standin.workspace import BOT_USER, TEAM, File, Message, View

__all__ = [
    "BOT_USER",
    "DROPPED",
    "HUNG",
    "RATE_LIMITED",
    "SERVER_ERROR",
    "SIGN_IN_PAGE",
    "TEAM",
    "Ack",
    "File",
    "Message",
    "NotAcknowledgedError",
    "StandIn",
    "View",
]
