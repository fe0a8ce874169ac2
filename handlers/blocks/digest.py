"""The digest. It says everything in words, so it stands when its charts cannot be sent."""

from collections.abc import Sequence
from enum import StrEnum

from adscope.core import wording
from adscope.core.agreement import band
from adscope.core.labels import Label, Side
from adscope.render import agreement as words
from adscope.services.digest import Digest
from adscope.services.phrase_log import Term
from adscope.services.scopes import Scope
from handlers.blocks import kit
from handlers.blocks.kit import Block, Message
from handlers.blocks.panes import VERBS


class Action(StrEnum):
    SHARE = "share_digest"


_MOST_NAMES = 12
_MOST_PHRASES = 3
_STALE_DAYS = 14
# A smaller change in kappa is not worth a reader's attention.
_STEADY = 0.05


def digest(scope: Scope, found: Digest, names: Sequence[str]) -> Message:
    period = "the last day" if found.days == 1 else f"the last {found.days} days"
    if found.quiet:
        line = f"AdScope's digest: nothing was decided in {period}."
        if found.disputes:
            line += f" {_disputes(found)}"
        return Message(line, [kit.section(line)])
    title = f"Digest of {period}"
    blocks = [kit.header(title), kit.section(_decisions(scope, found))]
    if names:
        blocks += [kit.section(_voting(found)), _thanks(names)]
    if found.accepted:
        blocks.append(_phrases("New phrases accepted", found.accepted))
    if found.candidates:
        command = kit.span("/adscope phrases", code=True)
        blocks.append(_phrases("Phrases to look at", found.candidates, " in ", command))
    if waiting := _waiting(found):
        blocks.append(kit.section("\n".join(waiting)))
    blocks.append(kit.context(_data(found)))
    return Message(f"{title}: {wording.queries(found.decided.total())} decided", blocks)


def for_one_reader(message: Message, scope_id: int, value: str) -> Message:
    share = kit.actions(kit.button("Share in the channel", Action.SHARE, scope_id, value))
    return Message(
        message.text, [*message.blocks, kit.context("Charts follow by direct message."), share]
    )


def _decisions(scope: Scope, found: Digest) -> str:
    rulings = f", {found.rulings:,} by a manager's ruling" if found.rulings else ""
    lines = [f"*{wording.queries(found.decided.total())} decided*{rulings}"]
    for label in filter(found.decided.__getitem__, Label):
        spent = _spent(scope, found) if label is Label.NON_RELEVANT else ""
        lines.append(f"• {found.decided[label]:,} to {VERBS[label]}{spent}")
    if found.labeled_share is not None:
        lines.append(f"*{found.labeled_share:.0%} of the spend* in your reports is now labeled.")
    return "\n".join(lines)


def _spent(scope: Scope, found: Digest) -> str:
    if not found.excluded_cost:
        return ""
    start, end = found.coverage.start, found.coverage.end
    when = f"the last {wording.counted((end - start).days + 1, 'day')} of " if start and end else ""
    cost = kit.escape(wording.money(found.excluded_cost, scope.currency))
    return f": *{cost}* was spent on these queries in {when}your reports"


def _voting(found: Digest) -> str:
    team = found.agreement
    agreement = f"*Agreement is not yet known:* {words.why_not_yet(team)}."
    if team.fleiss is not None:
        agreement = (
            f"*Agreement is {band(team.fleiss)}:* kappa {words.figure(team.fleiss)} on "
            f"{wording.queries(team.items)}{_trend(team.fleiss, found.earlier_kappa)} "
            "(1 is always agreeing, 0 is chance)."
        )
    rates = " and ".join(
        f"*{rate:.0%}* of suggestions to {side}" for side, rate in found.approval.items()
    )
    return f"{agreement}\nThe team approved {rates}."


def _trend(kappa: float, earlier: float | None) -> str:
    if earlier is None:
        return ""
    if abs(kappa - earlier) < _STEADY:
        return f", close to the earlier {words.figure(earlier)}"
    return f", {'up' if kappa > earlier else 'down'} from {words.figure(earlier)}"


def _thanks(names: Sequence[str]) -> Block:
    """Names, not mentions: nobody wants a notification for this."""
    listed = _first([kit.shorten(name, 80) for name in sorted(names)], _MOST_NAMES)
    return kit.rich(kit.span("Who voted: ", bold=True), listed)


def _phrases(title: str, terms: Sequence[Term], *more: str | Block) -> Block:
    lines = []
    for side in Side:
        if texts := [f"“{kit.shorten(term.text, 80)}”" for term in terms if term.side is side]:
            lines.append(f"\n• To {side}: {_first(texts, _MOST_PHRASES)}")
    return kit.rich(kit.span(title, bold=True), *more, *lines)


def _first(items: Sequence[str], most: int) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def _waiting(found: Digest) -> list[str]:
    lines = [_disputes(found)] if found.disputes else []
    kinds = zip(found.awaiting, ("negative", "keyword", "removal"), strict=True)
    if counts := [wording.counted(count, kind) for count, kind in kinds if count]:
        lines.append(f"Ready for `/adscope export`: {', '.join(counts)}.")
    return lines


def _disputes(found: Digest) -> str:
    waiting = wording.counted(found.disputes, "dispute waits", "disputes wait")
    return f"{waiting} for a manager: `/adscope disputes`."


def _data(found: Digest) -> str:
    coverage = found.coverage
    if coverage.end:
        what, day = "The data ends", coverage.end
    elif coverage.last_import:
        what, day = "The last report has no dates. It was imported", coverage.last_import.date()
    else:
        return "No report is imported: `/adscope import`."
    age = (found.today - day).days
    ago = f"{wording.counted(age, 'day')} ago" if age > 0 else "today"
    notes = [f"{what} on {day.day} {day:%b %Y}, {ago}."]
    if age > _STALE_DAYS:
        notes.append("Time for a newer report: `/adscope import`.")
    if coverage.hidden_share:
        notes.append(
            f"Your reports show {1 - coverage.hidden_share:.0%} of all spend; "
            "the searches behind the rest are not disclosed."
        )
    return " ".join(notes)
