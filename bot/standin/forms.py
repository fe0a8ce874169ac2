"""What Slack reports when a person fills in a field or picks from a menu."""

from collections.abc import Mapping
from typing import Any

from bot.standin.blockkit import Json, controls, options, plain
from bot.standin.workspace import View, Workspace

# The key under which each control reports. Its starting value is under "initial_" + the same noun.
VALUE_KEYS = {
    "channels_select": "selected_channel",
    "checkboxes": "selected_options",
    "conversations_select": "selected_conversation",
    "datepicker": "selected_date",
    "file_input": "files",
    "multi_static_select": "selected_options",
    "multi_users_select": "selected_users",
    "overflow": "selected_option",
    "radio_buttons": "selected_option",
    "static_select": "selected_option",
    "timepicker": "selected_time",
    "users_select": "selected_user",
}


def control_state(slack: Workspace, control: Json, entered: Any = None) -> Json:
    """A control's state once `entered` is put into it. None leaves it as the bot sent it."""
    key = VALUE_KEYS.get(control["type"], "value")
    many = key.endswith("s")
    if entered is None:
        initial = control.get("initial_" + key.removeprefix("selected_"), [] if many else None)
        return {"type": control["type"], key: control.get("value", initial)}
    items = entered if isinstance(entered, list) else [entered] if entered != "" else []
    if key == "files":
        items = [slack.file_json(slack.upload(name, content)) for name, content in items]
    elif key.startswith("selected_option"):
        items = [_option(control, item) for item in items]
    elif key == "value":
        items = [str(item) for item in items]
    return {"type": control["type"], key: items if many else next(iter(items), None)}


def view_state(slack: Workspace, view: View, values: Mapping[str, Any]) -> Json:
    """The state of every field, with `values` entered by block id, action id or label."""
    state: Json = {}
    unused = set(values)
    for block in view.blocks:
        for control in controls(block):
            if control["type"] not in ("button", "overflow"):
                names = (block["block_id"], control["action_id"], plain(block.get("label")))
                entered = next((values[name] for name in names if name in values), None)
                unused -= set(names)
                fields = state.setdefault(block["block_id"], {})
                fields[control["action_id"]] = control_state(slack, control, entered)
    if unused:
        raise LookupError(f"No field {sorted(unused)} among {list(state)} in:\n{view.plain}")
    return {"values": state}


def check_required(view: View, state: Json) -> None:
    """Slack does not submit a dialog while a required field is empty."""
    for block in view.blocks:
        if block["type"] == "input" and not block.get("optional"):
            (field,) = state["values"][block["block_id"]].values()
            if not field[VALUE_KEYS.get(field["type"], "value")]:
                raise ValueError(f"Please fill in “{plain(block['label'])}”.")


def _option(control: Json, wanted: str) -> Json:
    for option in options(control):
        if wanted in (option["value"], plain(option["text"])):
            return option
    raise LookupError(f"No option {wanted!r} in {plain(control)}")
