"""`/adscope import`: take in reports, list the imports, and take one back."""

import datetime as dt
import json
import threading
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from slack_sdk.errors import SlackClientError

from adscope.core.errors import AdScopeError
from adscope.core.progress import now_and_then
from adscope.services import imports, recount, scopes, scoring
from adscope.services.scopes import Scope
from adscope.sources.reports import files as limits
from adscope.sources.reports.options import (
    NeedsColumnsError,
    NeedsDateOrderError,
    NeedsDecimalMarkError,
    Options,
)
from handlers import audit, errors
from handlers.blocks import imports as blocks
from handlers.blocks import kit
from handlers.blocks.imports import Action
from handlers.bot import Bot
from handlers.downloads import download
from handlers.request import Request
from handlers.roster import Role
from handlers.router import Router

File = Mapping[str, Any]

PROGRESS_SECONDS = 4
# Held until an import's queries are encoded. Other imports and the daily batches wait for it.
importing = threading.Lock()


def register(router: Router) -> None:
    summary = "Add reports, or list the imports and take one back."
    router.command("import [list]", summary, start, Role.MANAGER)
    router.dialog(Action.UPLOAD, upload, Role.MANAGER)
    router.button(Action.ASK_COLUMNS, ask_columns, Role.MANAGER)
    router.dialog(Action.NAME_COLUMNS, name_columns, Role.MANAGER, _named_twice)
    router.button(Action.FIRST_ANSWER, answer, Role.MANAGER)
    router.button(Action.SECOND_ANSWER, answer, Role.MANAGER)
    router.button(Action.LIST, show_earlier, Role.MANAGER)
    router.button(Action.TAKE_BACK, take_back, Role.MANAGER)


def finish_counting(bot: Bot, scope: Scope, _: dt.datetime) -> None:
    """In case the process that was counting an import has died."""
    recount.catch_up(bot.db, scope.id)


def start(request: Request) -> None:
    if request.text.lower() in ("list", "history", "undo", "take back"):
        request.reply(
            blocks.listing(request.scope.id, imports.listing(request.db, request.scope.id))
        )
    else:
        request.open(blocks.upload_dialog())


def upload(request: Request) -> None:
    _import(request, request.values["files"], Options())


def ask_columns(request: Request) -> None:
    file_id, headers = json.loads(request.text)
    request.open(blocks.columns_dialog(headers), file_id)


def name_columns(request: Request) -> None:
    columns = {field: header for field, header in request.values.items() if header}
    _import(request, [_own_file(request, request.text)], Options(columns))


def answer(request: Request) -> None:
    file_id, options = json.loads(request.text)
    _import(request, [_own_file(request, file_id)], Options(**options))


def show_earlier(request: Request) -> None:
    found = imports.listing(request.db, request.scope.id)
    request.reply(blocks.listing(request.scope.id, found, int(request.text)), replace=True)


def take_back(request: Request) -> None:
    db, scope_id = request.db, request.scope.id
    news = imports.take_back(db, scope_id, int(request.text))
    request.reply(blocks.listing(scope_id, imports.listing(db, scope_id), news=news), replace=True)


def _named_twice(values: Mapping[str, Any]) -> dict[str, str]:
    headers = list(values.values())
    return {
        field: "This column is already chosen above."
        for place, (field, header) in enumerate(values.items())
        if header and header in headers[:place]
    }


def _own_file(request: Request, file_id: str) -> File:
    """The bot can read other channels' files too, so an id alone is not enough."""
    file: File = request.bot.client.files_info(file=file_id)["file"]
    if file.get("user", request.user) != request.user:
        raise AdScopeError("Someone else uploaded that file. Upload it with `/adscope import`.")
    return file


def _import(request: Request, files: Sequence[File], options: Options) -> None:
    names = [file.get("name") or "the file" for file in files]
    when = " as soon as another import has finished" if importing.locked() else ""
    request.reply(f"Importing {', '.join(names)}{when}. I will send a summary by direct message.")
    progress = _Progress(request)
    contents = (
        (name, download(request.bot, file, limits.MAX_BYTES))
        for name, file in zip(names, files, strict=True)
    )
    try:
        with importing:
            scoring.forget(request.db, request.scope.id)
            outcome = imports.import_files(
                request.db,
                request.scope.id,
                contents,
                options,
                by=request.user,
                progress=now_and_then(progress.show, PROGRESS_SECONDS),
            ).outcome
    except Exception as error:
        progress.end(errors.explain(error) or "The import failed.")
        if not isinstance(error, NeedsColumnsError | NeedsDecimalMarkError | NeedsDateOrderError):
            raise
        request.reply(_question(request.scope.id, error, files, options))
        return
    progress.end("The import has finished.")
    more = []
    if len(files) == 1 and (headers := outcome.readings[0].headers_to_name):
        more.append(blocks.name_columns_button(request.scope.id, files[0]["id"], headers))
    summary = blocks.summary(request.scope.name, outcome, *more)
    try:
        request.bot.dm(request.user, summary)
    except (SlackClientError, OSError):
        request.reply(summary)  # The import stands, so "try again" would mislead.
    with errors.logged("The audit after an import"):
        audit.after_import(request.bot, scopes.get(request.db, request.scope.id))


def _question(
    scope_id: int, doubt: AdScopeError, files: Sequence[File], options: Options
) -> kit.Message:
    if len(files) > 1:
        return kit.notice(f"{doubt} Import that file by itself, and I will ask you about it.")
    file_id = files[0]["id"]
    if isinstance(doubt, NeedsColumnsError):
        return kit.notice(str(doubt), blocks.name_columns_button(scope_id, file_id, doubt.headers))
    if isinstance(doubt, NeedsDecimalMarkError):
        choices = {
            "Numbers look like 1,234.50": replace(options, decimal_mark="."),
            "Numbers look like 1.234,50": replace(options, decimal_mark=","),
        }
    else:
        choices = {
            "Day first: 31/12": replace(options, day_first=True),
            "Month first: 12/31": replace(options, day_first=False),
        }
    answers: dict[str, object] = {text: [file_id, asdict(how)] for text, how in choices.items()}
    return kit.notice(str(doubt), blocks.answer_buttons(scope_id, answers))


class _Progress:
    """One direct message, kept up to date. Trouble with it must not stop the import."""

    def __init__(self, request: Request) -> None:
        self._bot, self._user = request.bot, request.user
        self._posted: tuple[str, str] | None = None

    def show(self, sentence: str) -> None:
        with errors.logged("Showing an import's progress"):
            if self._posted:
                self._bot.update(*self._posted, kit.notice(sentence))
            else:
                channel = self._bot.dm_channel(self._user)
                self._posted = channel, self._bot.post(channel, kit.notice(sentence))

    def end(self, sentence: str) -> None:
        if self._posted:
            self.show(sentence)
