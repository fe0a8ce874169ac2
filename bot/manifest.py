"""The Slack app manifest: everything AdScope asks of a workspace."""

import json
from typing import Any
from urllib.parse import quote

COMMAND = "/adscope"
EVENTS_PATH = "/slack/events"

# Each permission, with what it is for in words that finish "AdScope needs it to ...".
SCOPE_PURPOSES = {
    "channels:history": "check whether a batch was posted when the connection dropped",
    "channels:read": "see who is in a public channel",
    "chat:write": "post batches and digests",
    "commands": f"answer {COMMAND}",
    "files:read": "read the reports that managers upload",
    "files:write": "send exports and charts",
    "groups:history": "check whether a batch was posted in a private channel",
    "groups:read": "see who is in a private channel",
    "im:write": "send ballots and exports by direct message",
    "users:read": "tell members from guests, and find admins and time zones",
}
BOT_SCOPES = tuple(SCOPE_PURPOSES)
BOT_EVENTS = ("app_home_opened", "member_joined_channel", "member_left_channel")


def manifest(url: str | None = None) -> dict[str, Any]:
    """The manifest for Socket Mode or, given the bot's public address, for HTTP."""
    endpoint = url and url.rstrip("/").removesuffix(EVENTS_PATH) + EVENTS_PATH
    request_url = {"request_url": endpoint} if endpoint else {}
    return {
        "display_information": {
            "name": "AdScope",
            "description": "Decide as a team which search terms to pay for, twenty a day.",
            "background_color": "#1f4e79",
        },
        "features": {
            "app_home": {
                "home_tab_enabled": True,
                "messages_tab_enabled": True,
                "messages_tab_read_only_enabled": False,
            },
            "bot_user": {"display_name": "AdScope", "always_online": True},
            "slash_commands": [
                {
                    "command": COMMAND,
                    "description": "Review search terms with your team",
                    "usage_hint": "help | setup | import | next | status | phrases | export",
                    # Queries must arrive as typed, not with links and names wrapped in <...>.
                    "should_escape": False,
                    **({"url": endpoint} if endpoint else {}),
                }
            ],
        },
        "oauth_config": {"scopes": {"bot": list(BOT_SCOPES)}},
        "settings": {
            "event_subscriptions": {"bot_events": list(BOT_EVENTS), **request_url},
            "interactivity": {"is_enabled": True, **request_url},
            "org_deploy_enabled": False,
            "socket_mode_enabled": not endpoint,
            "token_rotation_enabled": False,
        },
    }


def create_link(url: str | None = None) -> str:
    """A link that opens Slack's "Create an app" page with the manifest filled in."""
    compact = json.dumps(manifest(url), separators=(",", ":"))
    return "https://api.slack.com/apps?new_app=1&manifest_json=" + quote(compact, safe="")
