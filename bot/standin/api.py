"""The Web API methods that AdScope calls, and response URLs."""

import time
from collections.abc import Callable
from typing import Any

from bot.standin.blockkit import Json
from bot.standin.limits import RuleError, SlackError, check_message, check_view
from bot.standin.workspace import BOT_ID, BOT_USER, TEAM, Channel, File, View, Workspace

TRIGGER_SECONDS = 3
RESPONSE_URL_SECONDS = 30 * 60
RESPONSE_URL_USES = 5
PAGE_SIZE = 100  # Slack may return fewer than the limit asked for, so callers must page


def call(slack: Workspace, method: str, token: str, args: Json) -> Json:
    if method not in METHODS:
        raise RuleError("unknown_method")
    if token != (slack.app_token if method == "apps.connections.open" else slack.bot_token):
        known = token in (slack.app_token, slack.bot_token)
        raise SlackError("not_allowed_token_type" if known else "invalid_auth")
    scope, answer = METHODS[method]
    if scope:
        _need(slack, scope)
    return answer(slack, args)


def respond(slack: Workspace, key: str, content: Json) -> Json:
    """Handle a post to a response URL. As in Slack, it replaces the clicked message by default."""
    url = slack.response_urls[key]
    if time.monotonic() - url.created > RESPONSE_URL_SECONDS:
        raise RuleError("expired_url")
    if url.uses == RESPONSE_URL_USES:
        raise RuleError("used_url")
    url.uses += 1
    if content.get("delete_original"):
        slack.messages[:] = [message for message in slack.messages if message is not url.clicked]
    elif url.clicked and content.get("replace_original", True):
        slack.edit(url.clicked, content)
    else:
        shared = content.get("response_type") == "in_channel"
        slack.post(url.channel, content, only_for=None if shared else url.user)
    return {}


def _need(slack: Workspace, scope: str) -> None:
    if scope not in slack.scopes:
        raise RuleError("missing_scope", scope)


def _channel(slack: Workspace, id: str, *, joined: bool = True, access: str = "") -> Channel:
    channel = slack.channels.get(slack.dm_channel(id) if id in slack.users else id)
    if not channel or (channel.private and BOT_USER not in channel.members):
        raise SlackError("channel_not_found")
    if access:
        kind = "im" if channel.is_dm else "groups" if channel.private else "channels"
        _need(slack, f"{kind}:{access}")
    if joined and BOT_USER not in channel.members:
        raise SlackError("not_in_channel")
    return channel


def _user(slack: Workspace, id: str) -> Json:
    if id not in slack.users:
        raise SlackError("user_not_found")
    return slack.users[id]


def _file(slack: Workspace, id: str) -> File:
    if id not in slack.files:
        raise SlackError("file_not_found")
    return slack.files[id]


def _page(key: str, items: list[Any], args: Json) -> Json:
    start = int(args.get("cursor") or 0)
    end = start + min(int(args.get("limit") or PAGE_SIZE), PAGE_SIZE)
    more = end < len(items)
    cursor = {"next_cursor": str(end) if more else ""}
    return {key: items[start:end], "has_more": more, "response_metadata": cursor}


def _auth_test(slack: Workspace, args: Json) -> Json:
    team = {"url": slack.url, "team": "Stand-in", "team_id": TEAM}
    return team | {"user": "adscope", "user_id": BOT_USER, "bot_id": BOT_ID}


def _post_message(slack: Workspace, args: Json) -> Json:
    message = slack.post(_channel(slack, args["channel"]).id, args)
    return {"channel": message.channel, "ts": message.ts, "message": message.as_json()}


def _post_ephemeral(slack: Workspace, args: Json) -> Json:
    channel = _channel(slack, args["channel"])
    if args["user"] not in channel.members:
        raise SlackError("user_not_in_channel")
    return {"message_ts": slack.post(channel.id, args, only_for=args["user"]).ts}


def _update(slack: Workspace, args: Json) -> Json:
    for message in slack.posts(_channel(slack, args["channel"]).id):
        if message.ts == args["ts"]:
            slack.edit(message, args)
            return {"channel": message.channel, "ts": message.ts}
    raise SlackError("message_not_found")


def _open_dm(slack: Workspace, args: Json) -> Json:
    user = _user(slack, args["users"])
    if user["is_bot"]:
        raise SlackError("cannot_dm_bot")
    return {"channel": {"id": slack.dm_channel(user["id"])}}


def _channel_info(slack: Workspace, args: Json) -> Json:
    channel = _channel(slack, args["channel"], joined=False, access="read")
    flags = {"is_private": channel.private, "is_im": channel.is_dm, "is_archived": False}
    member = BOT_USER in channel.members
    return {"channel": {"id": channel.id, "name": channel.name, "is_member": member} | flags}


def _members(slack: Workspace, args: Json) -> Json:
    channel = _channel(slack, args["channel"], joined=False, access="read")
    return _page("members", channel.members, args)


def _history(slack: Workspace, args: Json) -> Json:
    posts = slack.posts(_channel(slack, args["channel"], access="history").id)
    oldest = float(args.get("oldest") or 0)
    found = [m.as_json() for m in reversed(posts) if float(m.ts) > oldest and not m.thread_ts]
    if str(args.get("include_all_metadata")).lower() not in ("1", "true"):
        for message in found:
            if "metadata" in message:
                message["metadata"] = {"event_type": message["metadata"]["event_type"]}
    return _page("messages", found, args)


def _spend_trigger(slack: Workspace, args: Json) -> str:
    if args["trigger_id"] not in slack.triggers:
        raise RuleError("exchanged_trigger_id")
    user, issued = slack.triggers.pop(args["trigger_id"])
    if time.monotonic() - issued > TRIGGER_SECONDS:
        raise RuleError("expired_trigger_id")
    return user


def _open_view(slack: Workspace, args: Json) -> Json:
    user = _spend_trigger(slack, args)
    slack.modals[user] = []
    return {"view": slack.push(user, args["view"]).as_json()}


def _push_view(slack: Workspace, args: Json) -> Json:
    user = _spend_trigger(slack, args)
    if not slack.dialog(user):
        raise SlackError("not_found")
    return {"view": slack.push(user, args["view"]).as_json()}


def _replace_view(slack: Workspace, view: View, args: Json) -> Json:
    if args.get("hash") not in (None, str(view.revision)):
        raise SlackError("hash_conflict")
    return {"view": slack.show(view, args["view"]).as_json()}


def _update_view(slack: Workspace, args: Json) -> Json:
    for stack in (*slack.modals.values(), list(slack.homes.values())):
        for view in stack:
            if view.id == args["view_id"]:
                return _replace_view(slack, view, args)
    raise SlackError("not_found")


def _publish(slack: Workspace, args: Json) -> Json:
    user = _user(slack, args["user_id"])["id"]
    view = slack.home(user) or View(slack.new_id("V"), user)
    answer = _replace_view(slack, view, args)
    slack.homes[user] = view
    return answer


def _start_upload(slack: Workspace, args: Json) -> Json:
    if not int(args["length"]):
        raise RuleError("invalid_arguments", "the file is empty")
    id = slack.upload(args["filename"]).id
    return {"file_id": id, "upload_url": f"{slack.url}/upload/{id}"}


def _complete_upload(slack: Workspace, args: Json) -> Json:
    files = [_file(slack, each["id"]) for each in args["files"]]
    if id := args.get("channel_id"):
        if id in slack.users:
            raise RuleError("invalid_arguments", "channel_id must name a conversation")
        comment = args.get("initial_comment")
        content = {"text": comment or " ", "blocks": None if comment else args.get("blocks")}
        content["thread_ts"] = args.get("thread_ts")
        slack.post(_channel(slack, id).id, content).files = files
    return {"files": [slack.file_json(file) for file in files]}


def _validate(slack: Workspace, args: Json) -> Json:
    if "view" in args:
        check_view(args["view"])
    else:
        check_message("", args.get("message", args)["blocks"])
    return {}


# Each method's scope and answer. Reading a conversation needs a scope that depends on its kind.
METHODS: dict[str, tuple[str | None, Callable[[Workspace, Json], Json]]] = {
    "apps.connections.open": (None, lambda s, _: {"url": f"ws{s.url[4:]}/socket?ticket=1"}),
    "auth.test": (None, _auth_test),
    "blocks.validate": (None, _validate),
    "chat.postEphemeral": ("chat:write", _post_ephemeral),
    "chat.postMessage": ("chat:write", _post_message),
    "chat.update": ("chat:write", _update),
    "conversations.history": (None, _history),
    "conversations.info": (None, _channel_info),
    "conversations.members": (None, _members),
    "conversations.open": ("im:write", _open_dm),
    "files.completeUploadExternal": ("files:write", _complete_upload),
    "files.getUploadURLExternal": ("files:write", _start_upload),
    "files.info": ("files:read", lambda s, args: {"file": s.file_json(_file(s, args["file"]))}),
    "users.info": ("users:read", lambda s, args: {"user": _user(s, args["user"])}),
    "users.list": ("users:read", lambda s, args: _page("members", [*s.users.values()], args)),
    "views.open": (None, _open_view),
    "views.publish": (None, _publish),
    "views.push": (None, _push_view),
    "views.update": (None, _update_view),
}
