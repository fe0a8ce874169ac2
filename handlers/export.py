"""`/adscope export`: files for the broker, by direct message."""

from collections.abc import Mapping
from typing import Any

from adscope.core.errors import AdScopeError
from adscope.core.exports import KINDS, Format
from adscope.core.labels import Match
from adscope.services import export_notes, exports
from adscope.services.exports import Export
from adscope.services.plan import Target
from handlers import people
from handlers.blocks import export as blocks
from handlers.blocks.export import Action
from handlers.request import Request
from handlers.roster import Role
from handlers.router import Router

_USAGE = (
    "Type `/adscope export` to choose in a dialog, or name a format (`editor`, `google`, "
    "`microsoft`, `list`), then `negatives`, `keywords` or `all` if you like. "
    "`/adscope export again` has the earlier files."
)
_FIELD_OF = {
    **dict.fromkeys(map(str, Format), "format"),
    **dict.fromkeys(KINDS.values(), "kind"),
    "all": "span",
}


def register(router: Router) -> None:
    router.command("export", "Keywords and negatives, as files for your broker.", run, Role.MANAGER)
    router.button(Action.OPEN, open_dialog, Role.MANAGER)
    router.button(Action.AGAIN, lambda request: _again(request, request.text), Role.MANAGER)
    router.dialog(Action.DIALOG, lambda request: _export(request, request.values), Role.MANAGER)


def run(request: Request) -> None:
    words = request.text.lower().split()
    if not words:
        open_dialog(request)
    elif words[0] == "again":
        _again(request, " ".join(words[1:]))
    else:
        choices = {_FIELD_OF.get(word, "unknown"): word for word in words}
        if "unknown" in choices or "format" not in choices or len(choices) < len(words):
            raise AdScopeError(_USAGE)
        _export(request, choices)


def open_dialog(request: Request) -> None:
    format = Format(request.text) if request.text in list(Format) else Format.EDITOR
    request.open(blocks.dialog(format))


def _export(request: Request, choices: Mapping[str, Any]) -> None:
    target = Target(
        keyword_match=Match(choices.get("match", Match.EXACT)),
        campaign=choices.get("campaign", "").strip(),
        ad_group=choices.get("ad_group", "").strip(),
    )
    format, everything = Format(choices["format"]), choices.get("span") == "all"
    for side, kind in KINDS.items():
        if choices.get("kind", "both") in (kind, "both"):
            scope_id = request.scope.id
            made = exports.prepare(
                request.db, scope_id, side, format, target, everything=everything
            )
            _deliver(request, made)
    _point_to_it(request)


def _again(request: Request, number: str) -> None:
    if number.isdecimal():
        _deliver(request, exports.again(request.db, request.scope.id, int(number)))
        _point_to_it(request)
    elif files := exports.files(request.db, request.scope.id):
        request.reply(blocks.earlier(request.scope, files))
    else:
        request.reply("Nothing has been exported yet. Type `/adscope export`.")


def _deliver(request: Request, export: Export) -> None:
    bot = request.bot
    channel = bot.dm_channel(request.user)
    files = {export_notes.file_name(export): export.content} if export.lines else {}
    if export.lines or export.removals or export.plan.left_out:
        deciders = sorted({one for each in export.plan.sources.values() for one in each.people})
        names = dict(zip(deciders, people.names(bot, deciders), strict=True))
        notes = export_notes.notes(export, names.__getitem__)
        files[export_notes.file_name(export, "-notes")] = notes
        uploads = [{"filename": name, "content": data} for name, data in files.items()]
        bot.client.files_upload_v2(channel=channel, file_uploads=uploads)
        exports.record(request.db, export, request.user)
    bot.post(channel, blocks.summary(export))


def _point_to_it(request: Request) -> None:
    if request.response_url and not request.channel.startswith("D"):
        request.reply("The export is in your direct messages with AdScope.")
