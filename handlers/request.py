"""A command, click or submitted dialog, and the ways to answer it."""

import json
import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from http.client import HTTPException
from typing import Any

from slack_sdk.errors import SlackApiError
from slack_sdk.http_retry import RateLimitErrorRetryHandler
from slack_sdk.webhook import WebhookClient

from adscope.db.engine import Database
from adscope.services.scopes import Scope
from handlers.blocks.kit import Block, Message, notice
from handlers.bot import TIMEOUT_SECONDS, Bot
from handlers.roster import Role

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Call:
    """As it arrived from Slack, before anyone's access is checked."""

    bot: Bot
    user: str
    channel: str
    # Named by a button or dialog. A command takes its channel's scope.
    scope_id: int | None
    # The words after the command, the button's value, or what the dialog was opened with.
    text: str
    # A dialog's inputs by field name: text, a list of choices, or a list of Slack's file objects.
    values: Mapping[str, Any]
    response_url: str
    trigger_id: str
    # The command, button or dialog, for the log.
    name: str = field(default="A request", kw_only=True)

    def __str__(self) -> str:
        return f"{self.name} by {self.user} in {self.channel or 'Home'}"

    @property
    def db(self) -> Database:
        return self.bot.db

    def reply(self, message: Message | str, *, replace: bool = False) -> None:
        """Answer privately, where the user is, or else by direct message.

        `replace` overwrites the clicked message, so it is only for buttons on private ones.
        """
        if isinstance(message, str):
            message = notice(message)
        if not (self.response_url and self._respond(message, replace)):
            self.bot.dm(self.user, message)

    def _respond(self, message: Message, replace: bool) -> bool:
        retry = RateLimitErrorRetryHandler(max_retry_count=2)
        webhook = WebhookClient(self.response_url, TIMEOUT_SECONDS, retry_handlers=[retry])
        try:
            # Left unsaid, Slack replaces the channel's message for everyone.
            response = webhook.send(
                text=message.text,
                blocks=message.blocks,
                response_type="ephemeral",
                replace_original=replace,
                unfurl_links=False,
                unfurl_media=False,
            )
        except (OSError, HTTPException) as error:
            log.warning("Slack did not take a reply: %r", error)
            return False
        if response.status_code != 200:
            log.warning("Slack refused a reply: %s %.200s", response.status_code, response.body)
        return response.status_code == 200

    def open(self, dialog: Block, text: str = "") -> None:
        """Show a dialog. Slack allows this only within three seconds of the call."""
        origin = json.dumps([self.channel, self.scope_id, text, self.response_url])
        view = dialog | {"private_metadata": origin}
        try:
            self.bot.client.views_open(trigger_id=self.trigger_id, view=view)
        except SlackApiError as error:
            # The dialog is open: the client sent it again because the connection dropped.
            if error.response.get("error") != "exchanged_trigger_id":
                raise


@dataclass(frozen=True)
class Request(Call):
    """A call by someone who has the role that its handler asks for."""

    scope: Scope
    role: Role

    @property
    def is_manager(self) -> bool:
        return self.role is Role.MANAGER


def from_slack(bot: Bot, body: Mapping[str, Any]) -> Call:
    channel = body.get("channel_id") or (body.get("channel") or {}).get("id", "")
    scope_id, text, values = None, body.get("text", ""), {}
    response_url = body.get("response_url", "")
    name = " ".join(["/adscope", *re.findall("[a-z]{1,20}", text.lower())[:1]])
    if body.get("type") == "block_actions":
        action = body["actions"][0]
        name = action["action_id"]
        scope, _, text = (action.get("value") or "").partition(":")
        scope_id = int(scope) if scope.isdecimal() else 0
    elif body.get("type") == "view_submission":
        channel, scope_id, text, response_url = json.loads(body["view"]["private_metadata"])
        name, fields = body["view"]["callback_id"], body["view"]["state"]["values"]
        values = {key: _entered(state[key]) for key, state in fields.items() if key in state}
    user = body.get("user_id") or body["user"]["id"]
    trigger_id = body.get("trigger_id", "")
    return Call(bot, user, channel, scope_id, text, values, response_url, trigger_id, name=name)


def _entered(state: Mapping[str, Any]) -> Any:
    if "selected_options" in state:
        return [option["value"] for option in state["selected_options"] or ()]
    if "selected_option" in state:
        return (state["selected_option"] or {}).get("value", "")
    for key in ("selected_users", "files"):
        if key in state:
            return state[key] or []
    return state.get("value") or state.get("selected_time") or state.get("selected_user") or ""
