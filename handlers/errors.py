"""The one error handler: every failure tells the user, where they are, what to do next."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from urllib.error import URLError

from slack_sdk.errors import SlackApiError

from adscope.core.errors import AdScopeError
from adscope.db.engine import DatabaseUnavailable
from handlers.request import Call

log = logging.getLogger(__name__)
_quiet_until: dict[str, float] = {}

INVITE_ME = "AdScope is not in the channel. Type `/invite @AdScope` there to carry on."
_REINSTALL = "Ask whoever runs AdScope to run `adscope doctor`."
_SLACK_DOWN = "Slack did not answer AdScope. Try again in a minute."
_SLACK_SAYS = {
    "channel_not_found": INVITE_ME,
    "not_in_channel": INVITE_ME,
    "is_archived": "The channel is archived. Unarchive it to carry on.",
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
        return _SLACK_DOWN if is_passing(error) else _SLACK_SAYS.get(slack_code(error))
    if isinstance(error, ConnectionError | TimeoutError | URLError):
        return _SLACK_DOWN
    if isinstance(error, DatabaseUnavailable):
        return "AdScope could not use its database, so nothing was saved. Try again in a minute."
    return None


def is_passing(error: Exception) -> bool:
    """A dropped connection or a fault on Slack's side, which is worth another try at once."""
    if isinstance(error, SlackApiError):
        return int(getattr(error.response, "status_code", 0)) >= 500
    return isinstance(error, ConnectionError)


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
    """For work that nobody is waiting on. A lasting fault is logged hourly, not at every tick."""
    try:
        yield
    except Exception as error:
        sentence = explain(error)
        cause = slack_code(error) if isinstance(error, SlackApiError) else repr(error)[:200]
        line = f"{what} failed ({cause}). {sentence or ''}"
        if monotonic() >= _quiet_until.get(line, 0):
            _quiet_until[line] = monotonic() + 3600
            log.error("%s", line, exc_info=sentence is None)
