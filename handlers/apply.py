"""`/adscope apply` and `/adscope apply undo`: preview, confirm, and hear what came of it."""

import re

from adscope.core.errors import AdScopeError
from adscope.core.exports import KINDS
from adscope.core.labels import Side
from adscope.render import changes as words
from adscope.services.google_ads import changes, ledger, links
from handlers.blocks import apply as blocks
from handlers.blocks.apply import Action
from handlers.request import Request
from handlers.roster import Role
from handlers.router import Router

_USAGE = (
    "Type `/adscope apply`, with `negatives` or `keywords` for only those. "
    "`/adscope apply undo` takes back the last apply, or the one whose number you add."
)
_NUMBER = r"[1-9][0-9]{0,8}"


def register(router: Router) -> None:
    summary = "Preview and add the decisions to Google Ads, or take them back."
    router.command("apply [negatives|keywords|undo]", summary, preview, Role.MANAGER)
    router.button(Action.CONFIRM, confirm, Role.MANAGER)
    router.button(Action.CANCEL, cancel, Role.MANAGER)
    router.button(Action.DETAILS, send_details, Role.MANAGER)


def preview(request: Request) -> None:
    db, scope_id, text = request.db, request.scope.id, request.text.lower()
    undo = re.fullmatch(f"undo(?: ({_NUMBER}))?", text)
    sides = [side for side in Side if text in ("", KINDS[side])]
    if not undo and not sides:
        raise AdScopeError(_USAGE)
    request.reply(f"Checking {links.get(db, scope_id)}…")
    if undo:
        change = changes.preview_undo(db, scope_id, int(undo[1]) if undo[1] else None)
    else:
        change = changes.preview_apply(db, scope_id, sides)
    request.reply(blocks.change(scope_id, change))


def confirm(request: Request) -> None:
    scope_id, change_id = request.scope.id, _change_id(request)
    # The preview stays until there is a result, so that it can be confirmed again after an error.
    request.reply(f"Working on {changes.get(request.db, scope_id, change_id).account}…")
    change = changes.confirm(request.db, scope_id, change_id, request.user)
    request.reply(blocks.change(scope_id, change))
    request.reply("This preview was confirmed.", replace=True)


def cancel(request: Request) -> None:
    if not ledger.cancel(request.db, request.scope.id, _change_id(request)):
        raise AdScopeError("It was confirmed already. `/adscope apply undo` takes an apply back.")
    request.reply("Cancelled. Nothing was changed in Google Ads.", replace=True)


def send_details(request: Request) -> None:
    change = changes.get(request.db, request.scope.id, _change_id(request))
    request.bot.client.files_upload_v2(
        channel=request.bot.dm_channel(request.user),
        filename=f"adscope-{change.direction}-{change.id}.csv",
        content=words.table(change),
    )
    request.reply("The full list is in your direct messages with AdScope.")


def _change_id(request: Request) -> int:
    return int(request.text) if re.fullmatch(_NUMBER, request.text) else 0
