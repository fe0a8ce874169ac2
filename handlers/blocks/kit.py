"""The few Block Kit shapes that every message is built from.

Our own sentences go in `section` and `context`, which are mrkdwn. Anything a stranger wrote
(a query, a file name, a campaign) goes in `rich`, where Slack reads no markup.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from adscope.core.people import alias_name

Block = dict[str, Any]

MAX_QUERY = 200


@dataclass(frozen=True)
class Message:
    # mrkdwn, for notifications and screen readers.
    text: str
    blocks: Sequence[Block]


def notice(sentence: str, *more: Block) -> Message:
    """A sentence shown as written, whoever wrote it, with `backticks` as code."""
    sentence = shorten(sentence, 2500)
    parts = sentence.split("`") if sentence.count("`") % 2 == 0 else [sentence]
    spans = [span(part, code=index % 2 == 1) for index, part in enumerate(parts) if part]
    return Message(escape(shorten(sentence, 500)), [rich(*spans), *more])


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def shorten(text: str, limit: int = MAX_QUERY) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def plain(text: str) -> Block:
    return {"type": "plain_text", "text": text, "emoji": False}


def mrkdwn(text: str) -> Block:
    return {"type": "mrkdwn", "text": text, "verbatim": True}


def header(text: str) -> Block:
    return {"type": "header", "text": plain(shorten(text, 150))}


def section(text: str, accessory: Block | None = None) -> Block:
    return {"type": "section", "text": mrkdwn(text)} | _given(accessory=accessory)


def context(text: str) -> Block:
    return {"type": "context", "elements": [mrkdwn(text)]}


def divider() -> Block:
    return {"type": "divider"}


def span(text: str, **style: bool) -> Block:
    """Literal text for `rich`. Styles: bold, italic, code, strike."""
    return {"type": "text", "text": text} | _given(style={key: True for key in style if style[key]})


def mention(user: str) -> Block:
    return span(name) if (name := alias_name(user)) else {"type": "user", "user_id": user}


def person(user: str) -> str:
    """A mention in mrkdwn, or the alias of someone anonymised."""
    return alias_name(user) or f"<@{user}>"


def rich(*parts: str | Block) -> Block:
    elements = [span(part) if isinstance(part, str) else part for part in parts if part]
    return {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": elements}]}


def actions(*buttons: Block) -> Block:
    return {"type": "actions", "elements": list(buttons)}


def button(
    label: str,
    action: str,
    scope_id: int,
    value: object = "",
    *,
    style: Literal["primary", "danger"] | None = None,
    confirm: str | None = None,
) -> Block:
    """The router checks the clicker against `scope_id`; the handler gets `value` as its text."""
    question = confirm and {
        "title": plain("Are you sure?"),
        "text": plain(shorten(confirm, 300)),
        "confirm": plain(shorten(label, 30)),
        "deny": plain("Cancel"),
    }
    return {
        "type": "button",
        "text": {"type": "plain_text", "text": label},
        "action_id": action,
        "value": f"{scope_id}:{value}",
    } | _given(style=style, confirm=question)


def option(value: str, label: str | None = None) -> Block:
    return {"text": plain(shorten(label or value, 75)), "value": value}


def text_input(initial: str = "", *, multiline: bool = False) -> Block:
    return {"type": "plain_text_input"} | _given(initial_value=initial, multiline=multiline)


def select(options: Iterable[Block], initial: str | None = None) -> Block:
    options = list(options)
    chosen = next((item for item in options if item["value"] == initial), None)
    return {"type": "static_select", "options": options} | _given(initial_option=chosen)


def field(
    name: str, label: str, element: Block, *, hint: str = "", optional: bool = False
) -> Block:
    """A dialog's input. The handler finds what was entered in `request.values[name]`."""
    return {
        "type": "input",
        "block_id": name,
        "label": plain(label),
        "element": element | {"action_id": name},
        "optional": optional,
    } | _given(hint=hint and plain(hint))


def dialog(callback: str, title: str, blocks: Sequence[Block], submit: str = "Save") -> Block:
    return {
        "type": "modal",
        "callback_id": callback,
        "title": plain(title),
        "submit": plain(submit),
        "close": plain("Cancel"),
        "blocks": list(blocks),
    }


def _given(**values: object) -> Block:
    """Slack refuses null and empty properties."""
    return {key: value for key, value in values.items() if value}
