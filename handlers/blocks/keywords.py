"""The questions about a seed's candidates, and its ranked list."""

import json
from collections.abc import Sequence
from enum import StrEnum

from adscope.core.keywords.ranking import QUESTIONS
from adscope.core.wording import counted
from adscope.services.keyword_runs import Run
from adscope.services.keywords import Outlook, Question, Suggestion, as_term
from handlers.blocks import kit, phrases
from handlers.blocks.kit import Block, Message

PAGE = 15
_AT_ONCE = 10
_MARKS = {None: "", True: "  ✓ Relevant", False: "  ✗ Not relevant"}


class Action(StrEnum):
    RELEVANT = "keyword_relevant"
    NOT_RELEVANT = "keyword_not_relevant"
    LIST = "keyword_list"
    NEXT_PAGE = "keyword_next_page"
    TEN_MORE = "keyword_ten_more"
    START_OVER = "keyword_start_over"


def opening(found: Outlook, *, manager: bool) -> Message:
    """A seed that has had its ten answers opens on its list."""
    return (
        ranked(found, manager=manager)
        if found.answers >= QUESTIONS
        else asking(found, manager=manager)
    )


def asking(found: Outlook, *, manager: bool) -> Message:
    if found.questions:
        return questions(found.run, found.questions)
    return ranked(found, manager=manager)


def questions(run: Run, asked: Sequence[Question]) -> Message:
    rows = [question.row for question in asked]
    blocks = [
        kit.header(f"Would you want your ads shown for these? Seed: {run.seed}"),
        kit.context(
            "Your answers sort all the other candidates. *Not relevant* also keeps a term from "
            "being offered again. Neither button adds or blocks anything."
        ),
    ]
    for row, text, answer in asked:
        value = json.dumps([run.id, row, rows])
        blocks += [
            kit.rich(kit.span(text, bold=True), _MARKS[answer]),
            kit.actions(
                kit.button("Relevant", Action.RELEVANT, run.scope_id, value),
                kit.button("Not relevant", Action.NOT_RELEVANT, run.scope_id, value),
            ),
        ]
    answered = sum(question.answer is not None for question in asked)
    blocks += [
        kit.divider(),
        kit.section(
            f"{answered} of {len(asked)} answered. The list follows the last one.",
            kit.button("Show the list now", Action.LIST, run.scope_id, run.id),
        ),
        *_origin(run),
    ]
    return Message("Questions about new keywords", blocks)


def ranked(found: Outlook, after_rank: int = -1, *, manager: bool) -> Message:
    run = found.run
    rest = [each for each in found.ranked if each.rank > after_rank]
    basis = f"Ranked with {counted(found.answers, 'answer')}" if found.answers else "A first guess"
    effect = (
        "*Accept* puts a keyword in the next `/adscope export`."
        if manager
        else "*Suggest* asks a manager to add a keyword."
    )
    blocks = [
        kit.header(f"New keywords like “{run.seed}”"),
        kit.context(
            f"{basis}, the best first. Terms that are live, blocked or refused are left out. "
            f"{effect}"
        ),
    ]
    for number, each in enumerate(rest[:PAGE], len(found.ranked) - len(rest) + 1):
        mark = _MARKS[each.confirmed or None]
        label = "Accept" if manager else "Suggest"
        blocks.append(
            {
                "type": "section",
                "text": kit.plain(f"{number}. {each.keyword}{mark}"),
                "accessory": _take(label, run, [each], manager=manager),
            }
        )
    if not rest:
        blocks.append(kit.section("No candidate is left. Try another seed."))
    if buttons := _onward(found, rest, manager=manager):
        blocks.append(kit.actions(*buttons))
    return Message("New keywords, ranked", [*blocks, *_origin(run)])


def _onward(found: Outlook, rest: Sequence[Suggestion], *, manager: bool) -> list[Block]:
    run, buttons = found.run, []
    if found.questions:
        buttons.append(
            kit.button("Ten more questions", Action.TEN_MORE, run.scope_id, run.id, style="primary")
        )
    if len(rest) > PAGE:
        value = json.dumps([run.id, rest[PAGE - 1].rank])
        buttons.append(kit.button("Further down the list", Action.NEXT_PAGE, run.scope_id, value))
    confirmed = [each for each in rest[:_AT_ONCE] if each.confirmed]
    if manager and len(confirmed) > 1:
        buttons.append(_take(f"Accept the top {len(confirmed)}", run, confirmed, manager=True))
    if found.answers:
        warning = "This forgets every answer given for this seed. Accepted keywords stay."
        buttons.append(
            kit.button("Start over", Action.START_OVER, run.scope_id, run.id, confirm=warning)
        )
    return buttons


def _take(label: str, run: Run, chosen: Sequence[Suggestion], *, manager: bool) -> Block:
    """A phrase's own button, so that a keyword passes the same checks."""
    action = phrases.Action.ACCEPT if manager else phrases.Action.SUGGEST
    terms = [as_term(each.keyword) for each in chosen]
    return kit.button(label, action, run.scope_id, json.dumps(terms, ensure_ascii=False))


def _origin(run: Run) -> list[Block]:
    notes = [kit.rich(kit.span(note, italic=True)) for note in run.notes]
    return [*notes, kit.context(run.origin)]
