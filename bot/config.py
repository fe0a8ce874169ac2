"""The process's settings, from the environment."""

import os
from dataclasses import dataclass, field

from adscope.core.errors import AdScopeError


@dataclass(frozen=True)
class Config:
    bot_token: str = field(repr=False)
    # Socket Mode if there is an app token, else HTTP.
    app_token: str = field(default="", repr=False)
    signing_secret: str = field(default="", repr=False)
    api_url: str = "https://slack.com/api/"
    host: str = "127.0.0.1"
    port: int = 3000


def from_environment() -> Config:
    def read(name: str, default: str = "") -> str:
        return os.environ.get(name, "").strip() or default

    if not read("SLACK_BOT_TOKEN"):
        raise AdScopeError("Set SLACK_BOT_TOKEN. `adscope manifest` starts a Slack app to get one.")
    if not read("SLACK_APP_TOKEN") and not read("SLACK_SIGNING_SECRET"):
        raise AdScopeError("Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP.")
    port = read("PORT", str(Config.port))
    if not port.isdecimal() or int(port) > 65535:
        raise AdScopeError("PORT must be a number from 0 to 65535.")
    return Config(
        bot_token=read("SLACK_BOT_TOKEN"),
        app_token=read("SLACK_APP_TOKEN"),
        signing_secret=read("SLACK_SIGNING_SECRET"),
        api_url=read("SLACK_API_URL", Config.api_url).rstrip("/") + "/",
        host=read("HOST", Config.host),
        port=int(port),
    )
