"""The preview of an apply or an undo, its result, and the notice of a failed pull."""

from enum import StrEnum

from adscope.core.changes import Change, Direction, Stage, State
from adscope.render import changes as words
from adscope.services.scopes import Scope
from handlers.blocks import kit
from handlers.blocks.kit import Block, Message

# Slack refuses a message of much over 10 kB, and a character may take six bytes.
_BYTES = 7000
_LINES_SHOWN = 8
_REMARKS_SHOWN = 4
_NOTATION = (
    '[Brackets] mean that exact search, "quotes" any search with that phrase. Nothing changes in '
    "Google Ads until you confirm, and each line is checked again then."
)


class Action(StrEnum):
    CONFIRM = "apply_confirm"
    CANCEL = "apply_cancel"
    DETAILS = "apply_details"


def change(scope_id: int, shown: Change) -> Message:
    headline, remarks, sections = words.headline(shown), words.remarks(shown), words.sections(shown)
    budget = _BYTES // (len(sections) + 1)
    blocks = [kit.rich(kit.span(kit.shorten(headline, 300), bold=True))]
    if remarks:
        blocks.append(kit.rich(_listed(remarks, _REMARKS_SHOWN, budget, "").lstrip()))
    for title, lines in sections:
        heading = kit.span(f"{kit.shorten(title, 150)} ({len(lines):,})", bold=True)
        blocks.append(kit.rich(heading, _listed(lines, _LINES_SHOWN, budget, "• ")))
    if buttons := _buttons(scope_id, shown):
        blocks.append(kit.actions(*buttons))
    if shown.stage is Stage.PREVIEWED and shown.having(State.PLANNED):
        blocks.append(kit.context(_NOTATION))
    elif shown.direction is Direction.APPLY and shown.having(State.DONE):
        blocks.append(kit.context(f"`/adscope apply undo {shown.id}` takes it back."))
    return Message(kit.escape(kit.shorten(headline, 300)), blocks)


def pull_failed(scope: Scope, sentence: str) -> Message:
    return kit.notice(
        f"AdScope could not pull from Google Ads for “{scope.name}”. {sentence}",
        kit.context(
            "Batches go on with the figures that AdScope has. It tries again before each one, "
            "and will not repeat this message."
        ),
    )


def _buttons(scope_id: int, shown: Change) -> list[Block]:
    details = [kit.button("Send me the full list", Action.DETAILS, scope_id, shown.id)]
    if shown.stage is not Stage.PREVIEWED or not shown.having(State.PLANNED):
        return details if shown.steps else []
    applying = shown.direction is Direction.APPLY
    confirm = kit.button(
        "Add to Google Ads" if applying else "Remove from Google Ads",
        Action.CONFIRM,
        scope_id,
        shown.id,
        style="primary" if applying else "danger",
        confirm=words.headline(shown),
    )
    return [confirm, kit.button("Cancel", Action.CANCEL, scope_id, shown.id), *details]


def _listed(lines: list[str], most: int, budget: int, bullet: str) -> str:
    text, count = "", 0
    for line in lines[:most]:
        longer = f"{text}\n{bullet}{kit.shorten(line, 320)}"
        if count and len(longer.encode("unicode-escape")) > budget:
            break
        text, count = longer, count + 1
    return text + f"\n…and {len(lines) - count:,} more." * (len(lines) > count)
