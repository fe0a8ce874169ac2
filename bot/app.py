"""The Bolt app, with every feature attached."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.client import HTTPException

from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_bolt.error import BoltError
from slack_sdk.errors import SlackApiError

from adscope.core.errors import AdScopeError
from adscope.db.engine import Database
from bot.config import Config
from handlers import (
    agreement,
    apply,
    batches,
    daily,
    digest,
    disputes,
    errors,
    export,
    help,
    home,
    imports,
    keywords,
    phrases,
    setup,
    status,
    upkeep,
    voting,
    why,
)
from handlers.bot import Bot
from handlers.router import Router

# Modules of `handlers`, each with a `register(router)`, in the order that help lists them.
FEATURES = [
    voting,
    batches,
    daily,
    status,
    agreement,
    digest,
    disputes,
    home,
    why,
    phrases,
    keywords,
    export,
    setup,
    upkeep,
    imports,
    apply,
    help,
]
# Enough that 25 raters clicking at once do not queue for a thread.
LISTENER_THREADS = 32
_TRY_LATER = "Slack is having trouble. Start AdScope again in a minute."


def create_bot(db: Database, config: Config) -> Bot:
    with _checking("SLACK_BOT_TOKEN"):
        return Bot(db, config.bot_token, config.api_url)


def create_app(bot: Bot, config: Config) -> App:
    # Bolt reads these itself, and with the first two it would switch to OAuth.
    for name in ("SLACK_CLIENT_ID", "SLACK_CLIENT_SECRET", "SLACK_BOT_TOKEN"):
        os.environ.pop(name, None)
    with _checking("SLACK_BOT_TOKEN"):
        app = App(
            client=bot.client,
            signing_secret=config.signing_secret,
            request_verification_enabled=not config.app_token,
            # Listeners only store and hand over to a pool, so the acknowledging thread runs them.
            process_before_response=True,
        )
    router = Router(app, bot)
    for feature in FEATURES:
        feature.register(router)
    return app


@contextmanager
def socket_mode(app: App, config: Config) -> Iterator[Callable[[], bool]]:
    """Yields a check that the connection is up. One that drops is made again."""
    handler = SocketModeHandler(
        app, config.app_token, concurrency=LISTENER_THREADS, ping_interval=5
    )
    try:
        with _checking("SLACK_APP_TOKEN"):
            # Asked here, because the handler would log a refusal as well as raise it.
            opened = app.client.apps_connections_open(app_token=config.app_token)
            handler.client.wss_uri = opened["url"]
            handler.connect()  # type: ignore[no-untyped-call]
        yield handler.client.is_connected
    finally:
        handler.close()  # type: ignore[no-untyped-call]


@contextmanager
def _checking(variable: str) -> Iterator[None]:
    try:
        yield
    except SlackApiError as error:
        code = errors.slack_code(error) or "no reason given"
        if errors.is_outage(error):
            raise AdScopeError(_TRY_LATER) from None
        raise AdScopeError(f"Slack refused {variable} ({code}). Check its value.") from None
    except BoltError:  # Bolt checks the token again, a moment after Slack accepted it.
        raise AdScopeError(_TRY_LATER) from None
    except (OSError, HTTPException) as error:
        raise AdScopeError(f"Could not reach Slack: {error}. Check the network.") from None
