"""The one error handler: every failure tells the user, where they are, what to do next."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from slack_sdk.errors import SlackApiError

from adscope.core.errors import AdScopeError
from adscope.db.engine import DatabaseUnavailable
from handlers.request import Call

log = logging.getLogger(__name__)

INVITE_ME = "AdScope is not in this channel. Type `/invite @AdScope` there, then try again."
_REINSTALL = "Ask whoever runs AdScope to run `adscope doctor`."
_SLACK_SAYS = {
    "channel_not_found": INVITE_ME,
    "not_in_channel": INVITE_ME,
    "is_archived": "The channel is archived. Unarchive it, then try again.",
    "restricted_action": "The channel's posting permissions keep AdScope out. Allow it to post.",
    "expired_trigger_id": "Slack would not wait for the dialog. Please try again.",
    "ratelimited": "Slack asked AdScope to slow down. Try again in a minute.",
    "missing_scope": f"AdScope's Slack app lacks a permission. {_REINSTALL}",
    "invalid_auth": f"Slack refuses AdScope's token. {_REINSTALL}",
    "token_revoked": f"AdScope's Slack token was revoked. {_REINSTALL}",
    "account_inactive": f"AdScope's Slack app was removed. {_REINSTALL}",
}


def explain(error: Exception) -> str | None:
    """What to tell a user about an expected failure; None for a bug."""
    if isinstance(error, AdScopeError):
        return str(error)
    if isinstance(error, SlackApiError):
        return _SLACK_SAYS.get(slack_code(error))
    if isinstance(error, DatabaseUnavailable):
        return "AdScope could not use its database, so nothing was saved. Try again in a minute."
    return None


def slack_code(error: SlackApiError) -> str:
    data = getattr(error.response, "data", None)
    return str(data.get("error", "")) if isinstance(data, dict) else ""


def tell(call: Call, error: Exception) -> None:
    sentence = explain(error)
    if not isinstance(error, AdScopeError):
        log.error("A request by %s failed", call.user, exc_info=error)
    with logged("Reporting a failure"):
        call.reply(
            sentence
            or "Something went wrong on AdScope's side. Try again; if it keeps happening, "
            "ask whoever runs AdScope to look at its log."
        )


@contextmanager
def reported_to(call: Call) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        tell(call, error)


@contextmanager
def logged(what: str) -> Iterator[None]:
    """For work that nobody is waiting on."""
    try:
        yield
    except Exception as error:
        sentence = explain(error)
        expected = sentence and not isinstance(error, DatabaseUnavailable)
        log.error("%s failed. %s", what, sentence or "", exc_info=not expected)
