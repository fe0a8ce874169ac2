"""The import dialog, its questions and summary, and the list of imports."""

import json
from collections.abc import Sequence
from enum import StrEnum

from adscope.core import import_summary, wording
from adscope.core.import_summary import Outcome
from adscope.core.reports import Kind
from adscope.services.stored_reports import Import
from handlers.blocks import kit
from handlers.blocks.kit import Block, Message

MAX_FILES = 10
_PER_PAGE = 12
_MAX_BUTTON_VALUE = 1950
_COLUMNS = {
    "query": "Search term",
    "impressions": "Impressions",
    "clicks": "Clicks",
    "cost": "Cost",
    "conversions": "Conversions",
    "campaign": "Campaign",
    "ad_group": "Ad group",
    "day": "Day",
    "status": "Added/Excluded",
    "currency": "Currency",
}


class Action(StrEnum):
    UPLOAD = "import_upload"
    ASK_COLUMNS = "import_ask_columns"
    NAME_COLUMNS = "import_name_columns"
    FIRST_ANSWER = "import_first_answer"
    SECOND_ANSWER = "import_second_answer"
    LIST = "import_list"
    TAKE_BACK = "import_take_back"


def upload_dialog() -> Block:
    advice = (
        "In Google Ads, open *Insights and reports*, then *Search terms*, and download it with "
        "the *Campaign*, *Ad group* and *Conversions* columns. Microsoft's and Amazon's reports "
        "work too, as do Google's keyword and negative keyword reports."
    )
    files = {"type": "file_input", "max_files": MAX_FILES}
    hint = "CSV, Excel or ZIP, just as downloaded. Dates may overlap: no day is counted twice."
    blocks = [
        kit.section(advice),
        kit.field("files", "Reports", files, hint=hint),
        kit.context("`/adscope import list` shows earlier imports, and takes back a wrong one."),
    ]
    return kit.dialog(Action.UPLOAD, "Import reports", blocks, submit="Import")


def columns_dialog(headers: Sequence[str]) -> Block:
    options = [kit.option(header) for header in headers]
    fields = [
        kit.field(name, label, kit.select(options), optional=name != "query")
        for name, label in _COLUMNS.items()
    ]
    advice = kit.section("Which of your file's columns is which? Only the search term is needed.")
    return kit.dialog(Action.NAME_COLUMNS, "Name the columns", [advice, *fields], submit="Import")


def name_columns_button(scope_id: int, file_id: str, headers: Sequence[str]) -> Block:
    """It carries the headers, because there is no time to read the file before a dialog opens."""
    offered = [header for header in dict.fromkeys(headers) if 0 < len(header) <= 75][:100]
    while len(value := json.dumps([file_id, offered], ensure_ascii=False)) > _MAX_BUTTON_VALUE:
        offered.pop()
    return kit.actions(kit.button("Name the columns", Action.ASK_COLUMNS, scope_id, value))


def answer_buttons(scope_id: int, answers: dict[str, object]) -> Block:
    """Two buttons, each of which repeats the import with its value."""
    actions = (Action.FIRST_ANSWER, Action.SECOND_ANSWER)
    return kit.actions(
        *(
            kit.button(label, action, scope_id, json.dumps(value, ensure_ascii=False))
            for action, (label, value) in zip(actions, answers.items(), strict=True)
        )
    )


def summary(scope_name: str, outcome: Outcome, *more: Block) -> Message:
    blocks = []
    for reading in outcome.readings:
        headline, lines = import_summary.describe(reading)
        details = "".join(f"\n• {kit.shorten(line, 700)}" for line in lines)
        blocks.append(kit.rich(kit.span(headline, bold=True), details))
    for line in import_summary.conclude(outcome):
        blocks += kit.notice(line).blocks
    where = f"Scope: {kit.escape(scope_name)}. In its channel, `/adscope next` posts a batch now, "
    blocks += [*more, kit.context(where + "and `/adscope import list` takes an import back.")]
    text = " ".join(import_summary.describe(reading)[0] for reading in outcome.readings)
    return Message(kit.escape(kit.shorten(text, 500)), blocks)


def listing(scope_id: int, imports: Sequence[Import], skip: int = 0, news: str = "") -> Message:
    if not imports:
        return kit.notice("Nothing has been imported yet. `/adscope import` takes a report.")
    blocks = [*(kit.notice(news).blocks if news else ()), kit.header("Imports")]
    for each in imports[skip : skip + _PER_PAGE]:
        blocks.append(
            kit.rich(kit.span(f"{each.id}. {each.name}", bold=True, strike=not each.live))
        )
        facts = f"{kit.escape(_in_brief(each))}\nImported "
        facts += import_summary.day(each.imported_at)
        facts += f" by {kit.person(each.imported_by)}." if each.imported_by else "."
        question = f"The figures from {each.name} stop counting. Votes and rulings stay."
        button = kit.button("Take back", Action.TAKE_BACK, scope_id, each.id, confirm=question)
        blocks.append(kit.section(facts, button) if each.live else kit.context("Taken back."))
    if len(imports) > skip + _PER_PAGE:
        blocks.append(kit.actions(kit.button("Earlier", Action.LIST, scope_id, skip + _PER_PAGE)))
    return Message(kit.escape(news) or "This scope's imports", blocks)


def _in_brief(each: Import) -> str:
    if each.kind is not Kind.TERMS:
        return f"{wording.counted(each.rows, each.kind[:-1])}."
    facts = [wording.counted(each.rows, "row"), import_summary.dates(each.start, each.end)]
    facts += [] if each.cost is None else [wording.money(each.cost, each.currency)]
    return f"{', '.join(facts)}."
