"""The export dialog, what comes with a file, and the list of earlier ones."""

from collections.abc import Sequence
from enum import StrEnum
from zoneinfo import ZoneInfo

from adscope.core.exports import KINDS, Format
from adscope.core.labels import Match
from adscope.core.wording import counted
from adscope.services import export_notes
from adscope.services.export_log import Delivered
from adscope.services.exports import Export
from adscope.services.scopes import Scope
from handlers.blocks import kit
from handlers.blocks.kit import Block, Message

_SHOWN = 8
_EARLIER_SHOWN = 10
_KINDS = {"both": "Negatives and keywords", "negatives": "Negatives", "keywords": "Keywords"}
_SPANS = {"new": "What is new since the last export in this format", "all": "Everything"}


class Action(StrEnum):
    DIALOG = "export_dialog"
    OPEN = "export_open"
    AGAIN = "export_again"


def dialog(format: Format) -> Block:
    def choice(name: str, label: str, options: dict[str, str], initial: str) -> Block:
        listed = (kit.option(value, caption) for value, caption in options.items())
        return kit.field(name, label, kit.select(listed, initial))

    hint = "Only for keywords or negatives whose place your reports do not name."
    return kit.dialog(
        Action.DIALOG,
        "Export",
        [
            choice("format", "Format", {each: each.caption for each in Format}, format),
            choice("kind", "What to export", _KINDS, "both"),
            choice("span", "How much", _SPANS, "new"),
            choice("match", "Keywords' match type", {m: m.title() for m in Match}, Match.EXACT),
            kit.field("campaign", "Campaign", kit.text_input(), hint=hint, optional=True),
            kit.field("ad_group", "Ad group", kit.text_input(), optional=True),
            kit.context(
                "The files come by direct message. `/adscope export again` has earlier ones."
            ),
        ],
        submit="Export",
    )


def summary(export: Export) -> Message:
    title = f"{KINDS[export.side].capitalize()} for {export.scope.name}: {export.format.caption}"
    blocks = [kit.rich(kit.span(title, bold=True), "\n" + export_notes.summary(export))]
    removals = [export_notes.removal(each) for each in export.removals]
    blocks += _listed(f"Remove {len(removals):,} from your ad account", removals)
    left_out = [f"{kit.shorten(str(t.pattern), 110)}: {why}" for t, why in export.plan.left_out]
    blocks += _listed(f"{len(left_out):,} left out", left_out)
    if export.homeless:
        name = kit.button("Name the destination", Action.OPEN, export.scope.id, export.format)
        blocks.append(kit.actions(name))
    if export.lines or removals or left_out:
        blocks.append(kit.context("The notes file lists every line, with who decided it and why."))
    return Message(export_notes.summary(export), blocks)


def earlier(scope: Scope, files: Sequence[Delivered]) -> Message:
    blocks = [kit.header("Earlier exports")]
    for each in files[:_EARLIER_SHOWN]:
        when = each.made_at.astimezone(ZoneInfo(scope.settings.timezone))
        count = counted(len({line[:2] for line in each.added}), KINDS[each.side][:-1])
        line = f"*{each.id}.* {when:%d %b %Y, %H:%M} · {count} · {each.format.caption}"
        blocks.append(kit.section(line, kit.button("Send again", Action.AGAIN, scope.id, each.id)))
    if len(files) > _EARLIER_SHOWN:
        blocks.append(kit.context("For an older one, type `/adscope export again NUMBER`."))
    return Message("Earlier exports", blocks)


def _listed(title: str, lines: Sequence[str]) -> list[Block]:
    if not lines:
        return []
    shown = "".join(f"\n• {kit.shorten(line, 320)}" for line in lines[:_SHOWN])
    rest = f"\n…and {len(lines) - _SHOWN:,} more, in the notes file." * (len(lines) > _SHOWN)
    return [kit.rich(kit.span(title, bold=True), shown + rest)]
