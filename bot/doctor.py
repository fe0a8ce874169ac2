"""`adscope doctor`: checks the set-up, and says what to do about each fault."""

import json
import shlex
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from http.client import HTTPException
from tempfile import TemporaryDirectory
from typing import Literal

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.http_retry import RateLimitErrorRetryHandler
from sqlalchemy.exc import DBAPIError

from adscope.core.errors import AdScopeError
from adscope.db.engine import Database, parse_url
from adscope.db.migrate import open_database, upgrade
from adscope.services import scopes
from adscope.services.google_ads import links
from adscope.services.scopes import Scope
from bot import samples
from bot.config import Config, Secrets, from_environment
from bot.manifest import SCOPE_PURPOSES
from handlers import errors
from handlers.blocks.kit import Message
from handlers.bot import TIMEOUT_SECONDS

_FIND_BOT_TOKEN = (
    "Set SLACK_BOT_TOKEN to the Bot User OAuth Token (xoxb-…) on the Slack app's Install App page."
)
_FIND_APP_TOKEN = (
    "On the Slack app's Basic Information page, generate an app-level token (xapp-…) "
    "with connections:write, and set SLACK_APP_TOKEN to it."
)


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "note", "FAIL"]
    subject: str
    detail: str


def examine() -> Iterator[Finding]:
    """Every check that can be made. One fault does not hide those that are independent of it."""
    secrets = Secrets()
    for finding in _findings():
        yield replace(finding, detail=secrets.hide(finding.detail))


def _findings() -> Iterator[Finding]:
    every_scope: list[Scope] = []
    database = _check("Database", partial(_database, every_scope))
    yield database
    if every_scope:
        yield from _google_ads(every_scope)
    try:
        config = from_environment()
    except AdScopeError as error:
        yield Finding("FAIL", "Tokens", str(error))
        return
    client = WebClient(config.bot_token, config.api_url, TIMEOUT_SECONDS)
    client.retry_handlers.append(RateLimitErrorRetryHandler())
    token = _check("Bot token", partial(_bot_token, client), _FIND_BOT_TOKEN)
    yield token
    if config.app_token:
        yield _check("App token", partial(_app_token, client, config), _FIND_APP_TOKEN)
    else:
        detail = "Only a request from Slack can test it. With AdScope running, type /adscope help."
        yield Finding("note", "Signing secret", detail)
    if token.verdict != "ok":
        return
    yield _check("Permissions", partial(_permissions, client))
    yield _check("Messages", partial(_messages, client))
    for scope in every_scope:
        subject = f"Scope {scope.name}"
        if scope.channel:
            yield _check(subject, partial(_channel, client, scope))
        else:
            bind = f"adscope config --scope {shlex.quote(scope.name)} channel=CHANNEL_ID"
            yield Finding("note", subject, f"It has no channel, so it posts nothing. Run `{bind}`.")
    if not every_scope and database.verdict == "ok":
        detail = "None yet. Start `adscope run`, then type /adscope setup in a channel."
        yield Finding("note", "Channels", detail)


def _check(subject: str, check: Callable[[], str], if_refused: str = "") -> Finding:
    try:
        return Finding("ok", subject, check())
    except AdScopeError as error:
        detail = str(error)
    except SlackApiError as error:
        code = errors.slack_code(error) or "no reason given"
        advice = (
            if_refused if if_refused and not errors.is_outage(error) else "Try again in a minute."
        )
        detail = f"Slack refused ({code}). {advice}"
    except (OSError, HTTPException) as error:
        detail = f"Could not reach Slack: {error}. Check the network, and SLACK_API_URL if set."
    return Finding("FAIL", subject, detail)


def _database(found: list[Scope]) -> str:
    try:
        with closing(open_database()) as db:
            found += scopes.every(db)
            place = db.engine.url.database
            return f"{'SQLite' if db.is_sqlite else 'PostgreSQL'} ({place}), up to date."
    except (DBAPIError, OSError) as error:
        reason = str(getattr(error, "orig", error)).partition("\n")[0]
        raise AdScopeError(f"It cannot be used: {reason}. Check DATABASE_URL.") from None


def _google_ads(every_scope: list[Scope]) -> Iterator[Finding]:
    with closing(open_database()) as db:
        for scope in every_scope:
            if link := links.find(db, scope.id):
                yield _check(f"Google Ads for {scope.name}", partial(links.check, db, link))


def _bot_token(client: WebClient) -> str:
    identity = client.auth_test()
    if not identity.get("bot_id"):
        raise AdScopeError(f"This is not a bot's token. {_FIND_BOT_TOKEN}")
    return f"@{identity['user']} in the workspace {identity['team']}."


def _app_token(client: WebClient, config: Config) -> str:
    # Asking for an address does not connect, so a running bot loses no clicks to this check.
    client.apps_connections_open(app_token=config.app_token)
    return "Socket Mode is available."


def _permissions(client: WebClient) -> str:
    headers = {name.lower(): value for name, value in client.auth_test().headers.items()}
    granted = {scope.strip() for scope in headers.get("x-oauth-scopes", "").split(",")}
    if missing := [f"{s} (to {why})" for s, why in SCOPE_PURPOSES.items() if s not in granted]:
        raise AdScopeError(
            f"Missing {'; '.join(missing)}. On the Slack app's OAuth & Permissions page, "
            "add each under Bot Token Scopes, then reinstall the app."
        )
    return f"All {len(SCOPE_PURPOSES)} are granted."


def _channel(client: WebClient, scope: Scope) -> str:
    try:
        channel = client.conversations_info(channel=scope.channel)["channel"]
    except SlackApiError as error:
        if errors.slack_code(error) == "missing_scope":
            raise AdScopeError("AdScope may not look at it. Add the missing permissions.") from None
        if errors.slack_code(error) != "channel_not_found":
            raise
        raise AdScopeError(
            f"AdScope cannot see channel {scope.channel}. If it is private, type "
            "`/invite @AdScope` there. Otherwise correct its id with `adscope config channel=…`."
        ) from None
    name = f"#{channel.get('name', scope.channel)}"
    if channel.get("is_archived"):
        raise AdScopeError(f"{name} is archived. Unarchive it.")
    if not channel.get("is_member"):
        raise AdScopeError(f"AdScope is not in {name}. Type `/invite @AdScope` there.")
    return f"AdScope is in {name}."


def _messages(client: WebClient) -> str:
    """Slack's verdict on one of every kind, without posting anything."""
    me, refused = client.auth_test()["user_id"], []
    with (
        TemporaryDirectory() as folder,
        closing(Database(parse_url(f"sqlite:///{folder}/a"))) as db,
    ):
        upgrade(db)
        scope = scopes.create(db, "sample", {"channel": "C0000000000", "managers": me})
        every = list(samples.every(db, scope, (me, "USLACKBOT")))
    for name, sample in every:
        kind, body = ("blocks", sample.blocks) if isinstance(sample, Message) else ("view", sample)
        try:
            client.api_call("blocks.validate", data={kind: json.dumps(body)})
        except SlackApiError as error:
            if errors.is_outage(error):
                raise
            refused.append(f"{name} ({errors.slack_code(error)})")
    if refused:
        raise AdScopeError(f"Slack refuses {', '.join(refused)}. Upgrade AdScope, or report this.")
    return f"Slack accepts all {len(every)} kinds of message and dialog."
