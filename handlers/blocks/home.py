"""The Home tab: for each of the viewer's scopes, what waits for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from adscope.core import wording
from adscope.services.disputes import Case, Page
from adscope.services.panes import Pane
from adscope.services.scopes import Scope
from handlers.blocks import disputes, export, kit
from handlers.blocks.kit import Block
from handlers.blocks.panes import show_ballot_button
from handlers.blocks.status import schedule


class Action(StrEnum):
    SETTINGS = "home_settings"


@dataclass(frozen=True)
class Desk:
    scope: Scope
    # The viewer's panes in the open batches, oldest first.
    panes: Sequence[Pane]
    # For managers only.
    disputes: Page | None
    just_ruled: Case | None


DISPUTES_SHOWN = 3
_MOST_BLOCKS = 100
_NO_SCOPES = (
    "AdScope brings your search terms to a channel, twenty a day, and learns from your votes. "
    "You are not in any of its channels yet. Join your team's, or type `/invite @AdScope` and "
    "then `/adscope setup` in a channel of your own."
)
_FOOTER = (
    "Ballots, lists and files that you open here arrive in the *Messages* tab. "
    "`/adscope help` in a channel lists the commands."
)


def view(desks: Sequence[Desk]) -> Block:
    blocks: list[Block] = []
    for place, desk in enumerate(desks):
        part = _desk(desk)
        if len(blocks) + len(part) > _MOST_BLOCKS - 2:
            channels = ", ".join(f"<#{rest.scope.channel}>" for rest in desks[place:][:150])
            blocks.append(kit.section(f"*Also yours:* {channels}"))
            break
        blocks += part
    blocks.append(kit.context(_FOOTER) if desks else kit.section(_NO_SCOPES))
    return {"type": "home", "blocks": blocks}


def _desk(desk: Desk) -> list[Block]:
    scope = desk.scope
    when = "Paused until `/adscope resume`." if scope.paused else schedule(scope.settings)
    blocks = [kit.header(scope.name), kit.context(f"<#{scope.channel}> · {when}"), _ballot(desk)]
    if desk.disputes:
        blocks += _for_managers(scope, desk.disputes, desk.just_ruled)
    return [*blocks, kit.divider()]


def _ballot(desk: Desk) -> Block:
    if not desk.panes:
        return kit.section("No batch is open.")
    unvoted = [pane.batch_id for pane in desk.panes for row in pane.rows if not row.mark]
    text = "✓ You have voted on everything."
    if unvoted:
        offered = sum(len(pane.rows) for pane in desk.panes)
        text = f"*Your ballot:* {len(unvoted)} of {wording.queries(offered)} still to vote on."
    batch_id = unvoted[0] if unvoted else desk.panes[-1].batch_id
    return kit.section(text, show_ballot_button(desk.scope.id, batch_id))


def _for_managers(scope: Scope, page: Page, just_ruled: Case | None) -> list[Block]:
    blocks = disputes.ruling_saved(scope, just_ruled) if just_ruled else []
    if page.total:
        every = kit.button("See all", disputes.Action.DISPUTES, scope.id, 0)
        title = f"*{wording.counted(page.total, 'open dispute')}*, dearest first."
        blocks.append(kit.section(title, every if page.total > len(page.cases) else None))
        blocks += [block for case in page.cases for block in disputes.card(scope, case)]
        blocks.append(kit.context(disputes.LEGEND))
    else:
        blocks.append(kit.section("No open disputes."))
    tools = {"Export": export.Action.OPEN, "Settings": Action.SETTINGS}
    return [*blocks, kit.actions(*(kit.button(*tool, scope.id) for tool in tools.items()))]
