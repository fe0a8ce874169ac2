"""Slack's rules for the size and shape of messages and views."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from bot.standin.blockkit import Json, controls, nodes, options

# Slack publishes no figure. People report msg_blocks_too_long from about 13,000 characters.
MESSAGE_CHARACTERS = 12_000
VIEW_BYTES = 250_000

BLOCKS = {"actions", "context", "divider", "header", "image", "input", "rich_text", "section"}
# For each type of object, the fields it must have, and the greatest length of its fields.
REQUIRED = {
    "actions": ["elements"],
    "button": ["text"],
    "checkboxes": ["options"],
    "context": ["elements"],
    "header": ["text"],
    "image": ["alt_text"],
    "input": ["label", "element"],
    "modal": ["title"],
    "mrkdwn": ["text"],
    "overflow": ["options"],
    "plain_text": ["text"],
    "radio_buttons": ["options"],
    "rich_text": ["elements"],
    "text": ["text"],
}
LONGEST = {
    "actions": {"elements": 25},
    "button": {"text": 75, "value": 2000, "url": 3000, "accessibility_label": 75},
    "checkboxes": {"options": 10},
    "context": {"elements": 10},
    "header": {"text": 150},
    "home": {"blocks": 100, "private_metadata": 3000},
    "image": {"alt_text": 2000, "title": 2000, "image_url": 3000},
    "input": {"label": 2000, "hint": 2000},
    "message": {"blocks": 50},
    "modal": {"blocks": 100, "private_metadata": 3000, "title": 24, "submit": 24, "close": 24},
    "mrkdwn": {"text": 3000},
    "overflow": {"options": 5},
    "plain_text": {"text": 3000},
    "radio_buttons": {"options": 10},
    "section": {"fields": 10},
}
LONGEST_ANYWHERE = {
    "action_id": 255,
    "block_id": 255,
    "callback_id": 255,
    "options": 100,
    "placeholder": 150,
}
LONGEST_IN_CONFIRM = {"title": 100, "text": 300, "confirm": 30, "deny": 30}


class SlackError(Exception):
    """An error code that describes the workspace, such as `not_in_channel`."""

    def __init__(self, code: str, detail: str = "") -> None:
        super().__init__(f"{code} ({detail})" if detail else code)
        self.code = code
        self.detail = detail


class RuleError(SlackError):
    """A request that no correct bot sends."""


def check_message(text: str, blocks: list[Json], longest_text: int = 40_000) -> None:
    if not text and not blocks:
        raise RuleError("no_text")
    if len(text) > longest_text:
        raise RuleError("msg_too_long", f"{len(text)} characters")
    _refuse("invalid_blocks", _problems({"type": "message", "blocks": blocks}))
    if (size := len(_compact(blocks))) > MESSAGE_CHARACTERS:
        raise RuleError("msg_blocks_too_long", f"{size} characters")


def check_view(view: Json) -> None:
    _refuse("invalid_arguments", _problems(view))
    has_inputs = any(block["type"] == "input" for block in view["blocks"])
    if view["type"] == "modal" and has_inputs and not view.get("submit"):
        raise RuleError("invalid_arguments", "a modal with inputs needs a submit button")
    if len(_compact(view).encode()) > VIEW_BYTES:
        raise RuleError("view_too_large")


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def _refuse(code: str, problems: Iterator[str]) -> None:
    if problem := next(problems, None):
        raise RuleError(code, problem)


def _problems(surface: Json) -> Iterator[str]:
    for node in nodes(surface):
        yield from _node_problems(node)
    yield from _repeats("block_id", surface["blocks"])
    for block in surface["blocks"]:
        if block.get("type") not in BLOCKS:
            yield f"unsupported block type {block.get('type')}"
        yield from _repeats("action_id", controls(block))
        for control in controls(block):
            yield from _control_problems(control)


def _node_problems(node: Json) -> Iterator[str]:
    kind = node.get("type", "")
    yield from (f"{kind} needs {key}" for key in REQUIRED.get(kind, []) if not node.get(key))
    yield from (f"{kind}.{key} is null" for key, value in node.items() if value is None)
    yield from _too_long(kind, node, LONGEST_ANYWHERE | LONGEST.get(kind, {}))
    if kind == "section" and not (node.get("text") or node.get("fields")):
        yield "section needs text or fields"
    for field in node.get("fields", []):
        yield from _too_long("field", field, {"text": 2000})
    if kind in ("button", "header") and node["text"].get("type") != "plain_text":
        yield f"{kind}.text must be plain_text"
    if kind == "image" and ("image_url" in node) + len(node.get("slack_file", {})) != 1:
        yield "image needs exactly one of image_url, slack_file.id and slack_file.url"


def _control_problems(control: Json) -> Iterator[str]:
    if "disabled" in control:
        yield "controls cannot be disabled"
    if control.get("value") == "" or control.get("initial_options") == []:
        yield "an empty value must be left out"
    if control.get("style", "primary") not in ("primary", "danger"):
        yield f"unknown style {control['style']}"
    if not 1 <= control.get("max_files", 1) <= 10:
        yield "max_files must be from 1 to 10"
    yield from _too_long("confirm", control.get("confirm", {}), LONGEST_IN_CONFIRM)
    offered = options(control)
    if control["type"].endswith("static_select") and not offered:
        yield "a menu needs options"
    yield from _repeats("value", offered)
    for option in offered:
        yield from _too_long("option", option, {"text": 75, "value": 150, "description": 75})
    for initial in control.get("initial_options", [control.get("initial_option")]):
        if initial and initial not in offered:
            yield f"initial option {initial.get('value')} is not among the options"


def _too_long(kind: str, node: Json, longest: dict[str, int]) -> Iterator[str]:
    for key, limit in longest.items():
        value: Any = node.get(key, "")
        if isinstance(value, dict):
            value = value.get("text", "")
        if not isinstance(value, str | list):
            yield f"{kind}.{key} must be text"
        elif len(value) > limit:
            yield f"{kind}.{key} has length {len(value)}, over {limit}"


def _repeats(key: str, items: list[Json]) -> Iterator[str]:
    counts = Counter(item[key] for item in items if key in item)
    return (f"{key} {value} is repeated" for value, count in counts.items() if count > 1)
