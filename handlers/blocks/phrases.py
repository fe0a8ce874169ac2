"""Phrases with their evidence, and the audit's findings."""

import json
from collections.abc import Sequence
from enum import StrEnum
from typing import TYPE_CHECKING

from adscope.core.labels import Match, Side
from adscope.core.live import whereabouts
from adscope.core.wording import counted, money, queries
from adscope.services.audit import Finding
from adscope.services.phrase_log import PhraseState, Standing, Term
from adscope.services.scopes import Scope
from handlers.blocks import kit
from handlers.blocks.kit import Block, Message

if TYPE_CHECKING:
    from adscope.services.phrases import Phrase

PAGE = 5
LISTED = 12
FINDINGS_SHOWN = 8
_FORMS_SHOWN = 2
_EXAMPLE_LENGTH = 80
_UNLIKELY_BY_CHANCE = 0.05

_TITLES = {Side.EXCLUDE: "Phrases to exclude", Side.INCLUDE: "Phrases to include"}
_MEANINGS = {
    Side.EXCLUDE: "A negative phrase blocks every search with those words in that order. None of "
    "these blocks a query that converted or is labeled relevant, a keyword or a protected term.",
    Side.INCLUDE: "An accepted phrase becomes a keyword in the next export: exact, unless "
    "you choose another match type there.",
}
_MATCHES = {
    Match.EXACT: "An exact negative blocks this search alone.",
    Match.PHRASE: "A phrase negative blocks every search with these words in this order.",
    Match.BROAD: "A broad negative blocks every search with all these words, in any order.",
}


class Action(StrEnum):
    ACCEPT = "phrase_accept"
    ACCEPT_FORMS = "phrase_accept_forms"
    DISMISS = "phrase_dismiss"
    SUGGEST = "phrase_suggest"
    TAKE_BACK = "phrase_take_back"
    REVIEW = "phrase_review"
    MORE = "phrase_more"


def suggestions(
    scope: Scope,
    side: Side,
    phrases: Sequence["Phrase"],
    *,
    manager: bool,
    notes: Sequence[str],
    more: str | None,
) -> Message:
    blocks = [kit.header(_TITLES[side]), kit.context(" ".join([_MEANINGS[side], *notes]))]
    for phrase in phrases:
        blocks += _card(scope, phrase, manager)
    if more:
        blocks.append(kit.actions(kit.button("More phrases", Action.MORE, scope.id, more)))
    return Message(_TITLES[side], blocks)


def preview(scope: Scope, phrase: "Phrase", *, manager: bool) -> Message:
    term = phrase.term
    hint = (
        f'{_MATCHES[term.match]} Write `[exact]`, `"phrase"` or `broad words`.'
        if term.side is Side.EXCLUDE
        else _MEANINGS[term.side]
    )
    return Message("A phrase, previewed", [*_card(scope, phrase, manager), kit.context(hint)])


def suggested(scope: Scope, standing: Standing) -> Message:
    """For the managers, who see its evidence before they can accept it."""
    line = kit.rich(*_standing(standing), f" in {scope.name}.")
    return Message(
        "A teammate suggests a phrase", [line, kit.actions(_review(scope, standing.term))]
    )


def receipt(scope: Scope, terms: Sequence[Term], state: PhraseState) -> Message:
    names = ", ".join(str(term.pattern) for term in terms)
    effects = {
        PhraseState.ACCEPTED: "Its queries leave the daily batches. Nothing changes in your ad "
        "account until you run `/adscope export`.",
        PhraseState.DISMISSED: "It will not be suggested again.",
        PhraseState.SUGGESTED: "A manager can now accept it.",
        PhraseState.TAKEN_BACK: "If it was exported, the next export says what to remove.",
    }
    undo = [kit.actions(_button("Take back", Action.TAKE_BACK, scope, *terms))]
    decided = state in (PhraseState.ACCEPTED, PhraseState.DISMISSED)
    return kit.notice(f"{state.capitalize()}: {names}. {effects[state]}", *(undo * decided))


def listing(scope: Scope, standings: Sequence[Standing], *, manager: bool) -> Message:
    blocks = [kit.header("Suggested, accepted and dismissed phrases")]
    for standing in standings[:LISTED]:
        buttons = [_review(scope, standing.term)]
        if manager and standing.state is not PhraseState.SUGGESTED:
            buttons.append(_button("Take back", Action.TAKE_BACK, scope, standing.term))
        blocks += [kit.rich(*_standing(standing)), kit.actions(*buttons)]
    if (rest := len(standings) - LISTED) > 0:
        blocks.append(
            kit.context(f"And {rest:,} more. Find one with `/adscope phrases list WORD`.")
        )
    return Message("Phrases so far", blocks)


def audit(scope: Scope, findings: Sequence[Finding], *, manager: bool) -> Message:
    title = f"{counted(len(findings), 'negative')} may be costing you customers"
    blocks = [kit.rich(kit.span(title, bold=True), f" in {scope.name}.")]
    for finding in findings[:FINDINGS_SHOWN]:
        blocks.append(kit.rich(kit.shorten(finding.sentence, 500)))
        if manager and finding.accepted:
            blocks.append(
                kit.actions(_button("Take back", Action.TAKE_BACK, scope, finding.accepted))
            )
    rest = len(findings) - FINDINGS_SHOWN
    more = f"{rest:,} more will show in `/adscope phrases audit` as you fix these. " * (rest > 0)
    advice = "Remove a live negative in your ad account, then import its negative keyword report."
    return Message(title, [*blocks, kit.context(more + advice)])


def terms_in(value: str) -> list[Term]:
    """The terms that a button of ours holds."""
    return [Term(text, Match(match), Side(side)) for text, match, side in json.loads(value)]


def _card(scope: Scope, phrase: "Phrase", manager: bool) -> list[Block]:
    term, seen = phrase.term, phrase.evidence
    excluding = term.side is Side.EXCLUDE
    lines = [f"  {_reach(scope, phrase)}"]
    if phrase.objection:
        lines.append(f"Not safe to use. {kit.shorten(phrase.objection, 300)}")
    if seen.queries:
        lines += [_labels(phrase), f"For example: {_quoted(seen.examples)}"]
    if seen.riskiest:
        lead = "Most relevant-looking query it blocks" if excluding else "Its most doubtful query"
        lines.append(f"{lead}: {_quoted([seen.riskiest])}")
    if excluding and seen.doubtful:
        lines.append(
            f"Careful: the model takes {seen.doubtful:,} of its unlabeled queries for relevant."
        )
    for form in phrase.forms[:_FORMS_SHOWN]:
        risk = f", such as {_quoted([form.evidence.riskiest or form.evidence.examples[0]])}"
        lines.append(f"Also seen: {form.term.pattern} in {queries(form.evidence.queries)}{risk}")
    if phrase.live:
        lines.append(f"Already blocked in {kit.shorten(whereabouts(phrase.live[0]))}.")
    parts: list[str | Block] = [kit.span(str(term.pattern), bold=True), "\n".join(lines)]
    if phrase.standing and phrase.standing.state is not PhraseState.TAKEN_BACK:
        parts += [
            f"\n{phrase.standing.state.capitalize()} by ",
            kit.mention(phrase.standing.person),
        ]
    buttons = _buttons(scope, phrase, manager)
    return [kit.rich(*parts), *([kit.actions(*buttons)] if buttons else [])]


def _buttons(scope: Scope, phrase: "Phrase", manager: bool) -> list[Block]:
    term, state = phrase.term, phrase.standing and phrase.standing.state
    if state in (PhraseState.ACCEPTED, PhraseState.DISMISSED):
        return [_button("Take back", Action.TAKE_BACK, scope, term)] if manager else []
    dismiss = _button("Dismiss", Action.DISMISS, scope, term)
    if phrase.objection:
        return [dismiss] if manager and state is PhraseState.SUGGESTED else []
    if not manager:
        return [_button("Suggest to a manager", Action.SUGGEST, scope, term)]
    buttons = [_button("Accept", Action.ACCEPT, scope, term) | {"style": "primary"}]
    if forms := [form.term for form in phrase.forms[:_FORMS_SHOWN]]:
        label = "Accept both" if len(forms) == 1 else "Accept all three"
        buttons.append(_button(label, Action.ACCEPT_FORMS, scope, term, *forms))
    return [*buttons, dismiss]


def _reach(scope: Scope, phrase: "Phrase") -> str:
    seen = phrase.evidence
    verb = "blocks" if phrase.term.side is Side.EXCLUDE else "is in"
    if not seen.queries:
        return f"{verb} no query in your reports"
    figures = [f"{verb} {queries(seen.queries)}"]
    if seen.cost is not None:
        figures.append(f"{money(seen.cost, scope.currency)} spent")
    if seen.conversions is not None:
        figures.append(counted(seen.conversions, "conversion"))
    return " · ".join(figures)


def _labels(phrase: "Phrase") -> str:
    seen = phrase.evidence
    counts = {"relevant": seen.relevant, "non-relevant": seen.non_relevant}
    labeled = " and ".join(f"{count:,} {label}" for label, count in counts.items() if count)
    if not labeled:
        return "None is labeled yet" + (", so this is the model's guess." if phrase.pick else ".")
    if not phrase.pick or phrase.pick.q_value is None:
        return f"Labeled so far: {labeled}."
    sure = phrase.pick.q_value <= _UNLIKELY_BY_CHANCE
    return (
        f"Labeled so far: {labeled}, which {'is unlikely to' if sure else 'could still'} be chance."
    )


def _standing(standing: Standing) -> list[str | Block]:
    term = standing.term
    kind = "negative" if term.side is Side.EXCLUDE else "keyword"
    name = kit.span(str(term.pattern), bold=True)
    return [name, f" as a {kind}: {standing.state} by ", kit.mention(standing.person)]


def _quoted(texts: Sequence[str]) -> str:
    return ", ".join(f"“{kit.shorten(text, _EXAMPLE_LENGTH)}”" for text in texts)


def _review(scope: Scope, term: Term) -> Block:
    return _button("See the evidence", Action.REVIEW, scope, term)


def _button(label: str, action: Action, scope: Scope, *terms: Term) -> Block:
    return kit.button(label, action, scope.id, json.dumps(terms, ensure_ascii=False))
