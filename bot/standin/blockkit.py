"""Reading Block Kit: its parts, its controls and its plain text."""

import html
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]


def nodes(value: Any) -> Iterator[Json]:
    """Every object inside `value`, in reading order."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for child in value:
            yield from nodes(child)


def controls(block: Json) -> list[Json]:
    """The buttons, menus and fields of one block."""
    if block["type"] == "actions":
        return list(block["elements"])
    control = block.get("accessory") or block.get("element")
    return [control] if control and control["type"] != "image" else []


def options(control: Json) -> list[Json]:
    groups = control.get("option_groups", [control])
    return [option for group in groups for option in group.get("options", [])]


def find_controls(
    blocks: list[Json], name: str | None, row: str | None = None
) -> list[tuple[Json, Json]]:
    """(block, control) for each control with this action id or label, from a row's text on."""
    if row is not None:
        whole = [i for i, b in enumerate(blocks) if any(n.get("text") == row for n in nodes(b))]
        starts = whole or [i for i, block in enumerate(blocks) if row in plain(block)]
        blocks = blocks[starts[0] :] if starts else []
    return [
        (block, control)
        for block in blocks
        for control in controls(block)
        if name is None or name in (control["action_id"], plain(control.get("text")))
    ]


def plain(node: Any) -> str:
    """Blocks, or any part of one, as a person would read them. Controls are in [brackets]."""
    if not node or isinstance(node, str):
        return node or ""
    if isinstance(node, list):
        return "\n".join(filter(None, map(plain, node)))
    parts = node.get("elements", [])
    match node["type"]:
        case "mrkdwn":
            return html.unescape(node["text"])
        case "plain_text" | "text" | "header" | "markdown":
            return plain(node["text"])
        case "section":
            return plain([node.get("text"), node.get("fields"), node.get("accessory")])
        case "input":
            return plain([node["label"], node["element"], node.get("hint")])
        case "rich_text":
            return plain(parts)
        case "rich_text_list":
            return plain(["• " + plain(part) for part in parts])
        case "rich_text_section" | "rich_text_quote" | "rich_text_preformatted":
            return "".join(map(plain, parts))
        case "actions" | "context":
            return " ".join(map(plain, parts))
        case "divider":
            return "---"
        case "user":
            return f"<@{node['user_id']}>"
        case "channel":
            return f"<#{node['channel_id']}>"
        case "emoji":
            return f":{node['name']}:"
        case "link":
            return str(node.get("text") or node["url"])
        case "image":
            return f"[image: {node['alt_text']}]"
    label = node.get("text") or node.get("placeholder") or node.get("initial_value")
    return f"[{plain(label) or ' | '.join(plain(option['text']) for option in options(node))}]"
