"""Disputes and rulings: each query with its evidence, and the buttons to rule on it."""

from enum import StrEnum
from zoneinfo import ZoneInfo

from adscope.core import wording
from adscope.core.consensus import Dispute
from adscope.core.labels import Label
from adscope.services.disputes import Case, Page
from adscope.services.queries import Query
from adscope.services.scopes import Scope
from handlers.blocks import kit
from handlers.blocks.kit import Block, Message
from handlers.blocks.panes import VERBS


class Action(StrEnum):
    INCLUDE = "rule_include"
    EXCLUDE = "rule_exclude"
    WATCH = "rule_watch"
    WITHDRAW = "rule_withdraw"
    OPEN = "rule_open"
    DISPUTES = "list_disputes"
    RULINGS = "list_rulings"


RULINGS = {
    Action.INCLUDE: Label.RELEVANT,
    Action.EXCLUDE: Label.NON_RELEVANT,
    Action.WATCH: Label.WATCH,
    Action.WITHDRAW: None,
}
PAGE = 5
LEGEND = (
    "*Include*: make it a keyword.  *Exclude*: block it.  *Watch*: do neither.  "
    "A ruling outranks the votes without changing them, and you can change it."
)
_REASONS = {
    Dispute.SPLIT: "The vote was split.",
    Dispute.CONVERTED: "The team excluded it, but it has converted.",
    Dispute.PROTECTED: "The team excluded it, but it holds a protected term.",
}


def waiting(scope: Scope, page: Page, just_ruled: Case | None = None) -> Message:
    title = wording.counted(page.total, "open dispute") if page.total else "No open disputes"
    blocks = [*ruling_saved(scope, just_ruled), kit.divider()] if just_ruled else []
    blocks.append(kit.header(title))
    if page.total:
        blocks.append(kit.context(f"Dearest first. {LEGEND}"))
    blocks += _listing(scope, page, Action.DISPUTES, resume_at=page.start)
    blocks.append(kit.context("`/adscope rule QUERY` rules on any query; alone, it lists rulings."))
    return Message(title, blocks)


def rulings(scope: Scope, page: Page) -> Message:
    title = wording.counted(page.total, "ruling") if page.total else "No rulings yet"
    hint = "`/adscope rule QUERY` rules on any query."
    note = f"Latest first. {hint}" if page.total else hint
    return Message(
        title, [kit.header(title), kit.context(note), *_listing(scope, page, Action.RULINGS)]
    )


def single(scope: Scope, case: Case) -> Message:
    return Message("Your ruling", [*card(scope, case), kit.context(LEGEND)])


def ruling_saved(scope: Scope, case: Case) -> list[Block]:
    ruling = case.query.ruling
    done = f"Ruled {VERBS[ruling]}" if ruling else "Ruling withdrawn"
    return [
        kit.rich(f"✓ {done}: ", _text(case.query)),
        kit.actions(kit.button("Change", Action.OPEN, scope.id, case.query.id)),
    ]


def card(scope: Scope, case: Case, resume_at: int | None = None) -> list[Block]:
    """`resume_at` is the place in the list of disputes to show once the ruling is made."""
    query = case.query
    value = f"{query.id}:{'' if resume_at is None else resume_at}"
    buttons = [
        kit.button(
            VERBS[label].title() if label else "Withdraw",
            action,
            scope.id,
            value,
            style="primary" if label and label is query.ruling else None,
            confirm=_warning(case) if label is Label.NON_RELEVANT else None,
        )
        for action, label in RULINGS.items()
        if label or query.ruling
    ]
    if case.twin:
        buttons.append(kit.button("Rule on the other", Action.OPEN, scope.id, case.twin.id))
    evidence = "\n".join(filter(None, [_votes(case), _figures(scope, query)]))
    text = kit.rich(_text(query), "\n", *_standing(scope, case), f"\n{evidence}")
    return [text, kit.actions(*buttons)]


def _listing(scope: Scope, page: Page, more: Action, resume_at: int | None = None) -> list[Block]:
    blocks = [block for case in page.cases for block in card(scope, case, resume_at)]
    end = page.start + len(page.cases)
    if page.total > len(page.cases):
        label = f"Next ({page.total - end:,} more)" if end < page.total else "Back to the first"
        blocks += [kit.divider(), kit.actions(kit.button(label, more, scope.id, end))]
    return blocks


def _standing(scope: Scope, case: Case) -> list[str | Block]:
    query = case.query
    if query.ruling and case.ruled_by and case.ruled_at:
        day = case.ruled_at.astimezone(ZoneInfo(scope.settings.timezone))
        who = kit.mention(case.ruled_by)
        return [f"Ruled {VERBS[query.ruling]} by ", who, f" on {day.day} {day:%b %Y}."]
    if query.dispute:
        return [_REASONS[query.dispute]]
    if case.twin:
        figures = _figures(scope, case.twin)
        other = kit.span(kit.shorten(case.twin.text), italic=True)
        return ["Excluded, but the similar ", other, f" is included{figures and f' ({figures})'}."]
    return [f"Its label is {query.label}." if query.label else "It has no label yet."]


def _votes(case: Case) -> str:
    if case.tally is None:
        return "In an open batch, so its votes are private"
    tally = ", ".join(f"{count} {VERBS[label]}" for label, count in case.tally.most_common())
    if tally:
        return f"Votes: {tally}"
    return f"No votes; {case.query.status} in the ad account" if case.query.status else "No votes"


def _figures(scope: Scope, query: Query) -> str:
    figures = [
        query.cost is not None and f"{wording.money(query.cost, scope.currency)} spent",
        query.clicks is not None and wording.counted(query.clicks, "click"),
        query.conversions and wording.counted(query.conversions, "conversion"),
    ]
    return " · ".join(figure for figure in figures if isinstance(figure, str))


def _warning(case: Case) -> str | None:
    if not (case.query.converted or case.protected):
        return None
    why = "has converted" if case.query.converted else "holds a protected term"
    return f"This query {why}. Excluding it permits an exact negative for this one query."


def _text(query: Query) -> Block:
    return kit.span(kit.shorten(query.text), bold=True)
