"""A pane as the channel's post, a rater's ballot, a receipt, and the outcome."""

from enum import StrEnum

from adscope.core import wording
from adscope.core.consensus import Decision, Dispute
from adscope.core.labels import Label, Side, Vote
from adscope.services.panes import Pane, Row
from handlers.blocks import kit
from handlers.blocks.kit import Block, Message


class Action(StrEnum):
    APPROVE = "vote_approve"
    REJECT = "vote_reject"
    FLIP = "vote_flip"
    UNDO = "vote_undo"
    SHOW_BALLOT = "show_ballot"


VOTES = {Action.APPROVE: Vote.APPROVE, Action.REJECT: Vote.REJECT, Action.FLIP: Vote.FLIP}
# Ends the value of a button on a private ballot, which alone may be replaced in place.
ON_BALLOT = ":own"
VERBS = {Label.RELEVANT: "include", Label.NON_RELEVANT: "exclude", Label.WATCH: "watch"}

_TITLES = {Side.INCLUDE: "Suggested for inclusion", Side.EXCLUDE: "Suggested for exclusion"}
_LEGENDS = {
    Side.INCLUDE: "*Approve*: make it a keyword.  *Reject*: do neither, just watch it.  "
    "*Flip*: block it instead.",
    Side.EXCLUDE: "*Approve*: block it as a negative.  *Reject*: do neither, just watch it.  "
    "*Flip*: make it a keyword instead.",
}
_EARLY = "These are early guesses: AdScope has yet to see your team both include and exclude."
_OUTCOMES = {
    Decision.RELEVANT: "Include",
    Decision.NON_RELEVANT: "Exclude",
    Decision.WATCH: "Watch",
    Decision.SPLIT: "Split vote: a manager decides",
    None: "Too few votes: back in the pool",
}
_HELD_BACK = {
    Dispute.CONVERTED: "Voted out, but it has converted: a manager decides",
    Dispute.PROTECTED: "Voted out, but it holds a protected term: a manager decides",
}


def post(pane: Pane) -> Message:
    gloss = f"RSV is the relevance score: above {pane.threshold:z.1f} looks relevant."
    blocks = [
        kit.header(_TITLES[pane.side]),
        kit.section(_LEGENDS[pane.side]),
        kit.context(f"{gloss} Votes are private. {_EARLY if pane.early else ''}".strip()),
    ]
    for row in pane.rows:
        blocks += [kit.rich(_query(row), _facts(pane, row)), _buttons(pane, row)]
    return Message(f"{_TITLES[pane.side]}: {wording.queries(len(pane.rows))} to vote on", blocks)


def ballot(pane: Pane) -> Message:
    if pane.closed:
        return outcome(pane)
    title = f"Your ballot: {_TITLES[pane.side].lower()}"
    blocks = [kit.header(title), kit.section(_LEGENDS[pane.side])]
    for row in pane.rows:
        blocks += [
            kit.rich(_query(row), _facts(pane, row), _mark(pane, row)),
            _buttons(pane, row, on_ballot=True),
        ]
    blocks.append(kit.context(f"{_progress(pane)} in <#{pane.channel}>. Only you see this."))
    return Message(title, blocks)


def receipt(pane: Pane, suggestion_id: int) -> Message:
    row = next(row for row in pane.rows if row.suggestion_id == suggestion_id)
    said = _said(pane, row.mark) if row.mark else "No vote"
    line = kit.rich(f"✓ {said}: ", _query(row), f" · {_progress(pane)}")
    # A private message vanishes when Slack reloads, so the ballot must stay within reach.
    button = show_ballot_button(pane.scope_id, pane.batch_id, pane.side)
    return Message("Your vote is saved.", [line, kit.actions(button)])


def outcome(pane: Pane) -> Message:
    title = f"Closed: {_TITLES[pane.side].lower()}"
    blocks = [kit.header(title)]
    for row in pane.rows:
        held_back = row.outcome is Decision.NON_RELEVANT and row.dispute in _HELD_BACK
        verdict = _HELD_BACK[row.dispute] if held_back and row.dispute else _OUTCOMES[row.outcome]
        tally = ", ".join(f"{count} {VERBS[label]}" for label, count in row.tally.most_common())
        blocks.append(kit.rich(_query(row), f"\n{verdict}", tally and f" · votes: {tally}"))
    blocks.append(kit.context("Nothing changes in the ad account until a manager sends it there."))
    return Message(title, blocks)


def reminder(scope_id: int, batch_id: int) -> Message:
    text = "The last batch is still waiting for its first vote. A new one follows once it has some."
    return Message(text, [kit.section(text), kit.actions(show_ballot_button(scope_id, batch_id))])


def cannot_post(channel: str, remedy: str) -> Message:
    text = f"A batch is waiting, but it cannot be posted in <#{channel}>."
    return Message(text, [kit.section(f"{text} {remedy}")])


def show_ballot_button(scope_id: int, batch_id: int, side: Side | None = None) -> Block:
    """Without a side, it shows both panes."""
    return kit.button("Show my ballot", Action.SHOW_BALLOT, scope_id, f"{batch_id}:{side or ''}")


def _query(row: Row) -> Block:
    return kit.span(kit.shorten(row.query), bold=True)


def _facts(pane: Pane, row: Row) -> str:
    facts = [f"RSV {row.rsv:+z.1f}"]
    if row.clicks is not None:
        facts.append(wording.counted(row.clicks, "click"))
    if row.cost is not None:
        facts.append(wording.money(row.cost, pane.currency))
    if row.drivers:
        facts.append("driven by " + ", ".join(_driver(name) for name, _ in row.drivers))
    if row.close_call:
        facts.append("close call")
    return "\n" + " · ".join(facts)


def _driver(name: str) -> str:
    """A word of the query, or else a description, which has a space."""
    return name if " " in name else f"“{kit.shorten(name, 20)}”"


def _buttons(pane: Pane, row: Row, *, on_ballot: bool = False) -> Block:
    value = f"{row.suggestion_id}{ON_BALLOT if on_ballot else ''}"
    buttons = [
        kit.button(
            vote.title(),
            action,
            pane.scope_id,
            value,
            style="primary" if vote is row.mark else None,
        )
        for action, vote in VOTES.items()
    ]
    if row.mark:
        buttons.append(kit.button("Undo", Action.UNDO, pane.scope_id, value))
    return kit.actions(*buttons)


def _mark(pane: Pane, row: Row) -> str:
    if row.mark:
        return f"\n✓ {_said(pane, row.mark)}"
    return f"\nYour earlier vote stands: {VERBS[row.earlier]}" if row.earlier else ""


def _said(pane: Pane, vote: Vote) -> str:
    return f"{vote.title()} ({VERBS[vote.label(pane.side)]})"


def _progress(pane: Pane) -> str:
    return f"{sum(bool(row.mark) for row in pane.rows)} of {len(pane.rows)} voted"
