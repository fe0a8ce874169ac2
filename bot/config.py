"""The process's settings, from the environment."""

import os
import re
from dataclasses import dataclass, field

from adscope.core.errors import AdScopeError

_SLACK_SECRETS = ("SLACK_BOT_TOKEN", "SLACK_APP_TOKEN", "SLACK_SIGNING_SECRET")
_OTHER_SECRETS = ("GOOGLE_ADS_CLIENT_SECRET", "GOOGLE_ADS_REFRESH_TOKEN", "ADSCOPE_SEARCH_KEY")


@dataclass(frozen=True)
class Config:
    bot_token: str = field(repr=False)
    # Socket Mode if there is an app token, else HTTP.
    app_token: str = field(default="", repr=False)
    signing_secret: str = field(default="", repr=False)
    api_url: str = "https://slack.com/api/"
    host: str = "127.0.0.1"
    # Without one, HTTP takes its default and Socket Mode listens on none.
    port: int | None = None


class Secrets:
    """Those in the environment, for keeping out of text that a library wrote."""

    def __init__(self) -> None:
        values = map(_read, (*_SLACK_SECRETS, *_OTHER_SECRETS))
        # Shorter than this, it is no credential, and would match inside ordinary words.
        self._values = sorted((value for value in values if len(value) >= 8), key=len, reverse=True)

    def hide(self, text: str) -> str:
        for value in self._values:
            text = text.replace(value, "[hidden]")
        return text


def from_environment() -> Config:
    if not _read("SLACK_BOT_TOKEN"):
        raise AdScopeError("Set SLACK_BOT_TOKEN. `adscope manifest` starts a Slack app to get one.")
    if not _read("SLACK_APP_TOKEN") and not _read("SLACK_SIGNING_SECRET"):
        raise AdScopeError("Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP.")
    for name in _SLACK_SECRETS:
        # The HTTP client would refuse it with an error that quotes it.
        if not re.fullmatch("[!-~]*", _read(name)):
            raise AdScopeError(f"{name} has a character that does not belong. Copy it again.")
    api_url, port = _read("SLACK_API_URL", Config.api_url), _read("PORT")
    if not re.fullmatch("https?://[!-~]+", api_url):
        raise AdScopeError(f"SLACK_API_URL must look like {Config.api_url}, or be unset.")
    if port and (not port.isdecimal() or int(port) > 65535):
        raise AdScopeError("PORT must be a number from 0 to 65535.")
    return Config(
        bot_token=_read("SLACK_BOT_TOKEN"),
        app_token=_read("SLACK_APP_TOKEN"),
        signing_secret=_read("SLACK_SIGNING_SECRET"),
        api_url=api_url.rstrip("/") + "/",
        host=_read("HOST", Config.host),
        port=int(port) if port else None,
    )


def _read(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default
