"""The one error handler: every failure tells the user, where they are, what to do next."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from time import monotonic
from urllib.error import URLError

from slack_sdk.errors import SlackApiError, SlackRequestError

from adscope.core.errors import AdScopeError
from adscope.db.engine import DatabaseUnavailable
from handlers.request import Call

log = logging.getLogger(__name__)
# For each piece of work that is failing: its line in the log, and when to repeat that.
_failing: dict[str, tuple[str, float]] = {}
_waiting: dict[int, Call] = {}

INVITE_ME = "AdScope is not in the channel. Type `/invite @AdScope` there to carry on."
_REINSTALL = "Ask whoever runs AdScope to run `adscope doctor`."
_SLACK_DOWN = "Slack did not answer AdScope. Try again in a minute."
_FILE_GONE = "Slack no longer has that file. Upload it again with `/adscope import`."
_CUT_SHORT = (
    "AdScope had to stop before it could finish answering you. Votes are saved. "
    "For anything else, try again in a minute."
)
_SLACK_SAYS = {
    "channel_not_found": INVITE_ME,
    "not_in_channel": INVITE_ME,
    "is_archived": "The channel is archived. Unarchive it to carry on.",
    "restricted_action": "The channel's posting permissions keep AdScope out. Allow it to post.",
    "file_not_found": _FILE_GONE,
    "file_deleted": _FILE_GONE,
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
    if isinstance(
        error, ConnectionError | TimeoutError | URLError | HTTPException | SlackRequestError
    ):
        return _SLACK_DOWN
    if isinstance(error, DatabaseUnavailable):
        return "AdScope could not use its database, so nothing was saved. Try again in a minute."
    return None


def is_passing(error: Exception) -> bool:
    """A dropped connection or a fault on Slack's side, which is worth another try at once."""
    if isinstance(error, SlackApiError):
        return int(getattr(error.response, "status_code", 0)) >= 500
    return isinstance(error, ConnectionError)


def is_outage(error: SlackApiError) -> bool:
    """Whether the refusal says nothing about the request or its token."""
    return is_passing(error) or slack_code(error) == "ratelimited"


def slack_code(error: SlackApiError) -> str:
    data = getattr(error.response, "data", None)
    return str(data.get("error", "")) if isinstance(data, dict) else ""


def tell(call: Call, error: Exception) -> None:
    sentence = explain(error)
    if not isinstance(error, AdScopeError):
        log.error("%s", _line(str(call), error), exc_info=None if sentence else error)
    with logged("Reporting a failure"):
        call.reply(
            sentence
            or "Something went wrong on AdScope's side. Try again; if it keeps happening, "
            "ask whoever runs AdScope to look at its log."
        )


@contextmanager
def reported_to(call: Call) -> Iterator[None]:
    _waiting[id(call)] = call
    try:
        yield
    except Exception as error:
        tell(call, error)
    finally:
        _waiting.pop(id(call), None)


def tell_those_waiting(seconds: float) -> None:
    """For a process that is about to exit. It returns in time even if Slack hangs."""
    deadline, error = monotonic() + seconds, AdScopeError(_CUT_SHORT)
    threads = [threading.Thread(target=tell, args=(call, error)) for call in [*_waiting.values()]]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(deadline - monotonic())


@contextmanager
def logged(what: str) -> Iterator[None]:
    """For work that nobody is waiting on. A lasting fault is logged hourly, not at every tick."""
    try:
        yield
    except Exception as error:
        line, (said, again_at) = _line(what, error), _failing.get(what, ("", 0.0))
        if line != said or monotonic() >= again_at:
            _failing[what] = line, monotonic() + 3600
            log.error("%s", line, exc_info=explain(error) is None)
    else:
        if _failing.pop(what, None):
            log.info("%s works again", what)


def _line(what: str, error: Exception) -> str:
    if isinstance(error, AdScopeError):
        return f"{what} failed. {error}"
    if isinstance(error, SlackApiError):
        cause = slack_code(error)
    else:
        cause = f"{type(error).__name__}: {getattr(error, 'orig', error)}"
    return f"{what} failed ({' '.join(cause.split())[:200]}). {explain(error) or ''}".strip()
