"""The answer to `/adscope why`."""

import datetime as dt
from zoneinfo import ZoneInfo

from adscope.core import wording
from adscope.core.consensus import Decision
from adscope.core.labels import Label, Status
from adscope.services.queries import Query
from adscope.services.scopes import Scope
from adscope.services.why import Score, Why
from handlers.blocks import kit
from handlers.blocks.kit import Block, Message
from handlers.blocks.panes import VERBS

_RATERS = 30
_STATUSES = {
    Status.ADDED: "Your report lists it as added.",
    Status.EXCLUDED: "Your report lists it as excluded.",
}
_DECISIONS = {
    Decision.RELEVANT: "voted to include it",
    Decision.NON_RELEVANT: "voted to exclude it",
    Decision.WATCH: "voted to watch it",
    Decision.SPLIT: "was split on it",
}


def why(scope: Scope, found: Why) -> Message:
    score = found.score
    blocks = [
        kit.rich(kit.span(kit.shorten(found.text), bold=True), f"\n{_verdict(score)}"),
        _titled("What drove the score", _parts(score)),
        _titled("Figures", _figures(found.query, scope.currency)),
    ]
    if found.query:
        blocks.append(_titled("Label", *_decided(scope, found, found.query)))
    if twin := found.contradicted_by:
        line = f"“{kit.shorten(twin.text)}” is nearly the same, but is labeled {twin.label}."
        blocks.append(_titled("Inconsistent", line))
    if found.similar:
        lines = (f"• {kit.shorten(query.text)}: {query.label}" for query in found.similar)
        blocks.append(_titled("Most similar labeled queries", "\n".join(lines)))
    notes = [f"RSV is the relevance score: above {score.threshold:z.1f} looks relevant."]
    if score.early:
        notes.append("It is an early guess, until the team has both included and excluded.")
    if found.words_alone:
        notes.append("It goes by the words alone, because the text encoder was not available.")
    return Message(_verdict(score), [*blocks, kit.context(" ".join(notes))])


def _titled(title: str, *parts: str | Block) -> Block:
    return kit.rich(kit.span(title, bold=True), "\n", *parts)


def _verdict(score: Score) -> str:
    chance = min(max(score.probability, 0.01), 0.99)
    looks = "relevant" if score.rsv > score.threshold else "non-relevant"
    lead = "A close call" if 0.4 < chance < 0.6 else f"Looks {looks}"
    return f"{lead}: {chance:.0%} probability of being relevant · RSV {score.rsv:+z.1f}"


def _parts(score: Score) -> str:
    return " · ".join(f"{kit.shorten(word, 40)} {weight:+.2f}" for word, weight in score.parts)


def _figures(query: Query | None, currency: str | None) -> str:
    if not query:
        return "It is in none of your reports."
    counts = {"impression": query.impressions, "click": query.clicks}
    facts = [wording.counted(number, noun) for noun, number in counts.items() if number is not None]
    if query.cost is not None:
        facts.append(wording.money(query.cost, currency))
    if query.conversions is not None:
        facts.append(wording.counted(query.conversions, "conversion"))
    return " · ".join(facts) or "Your reports give none."


def _decided(scope: Scope, found: Why, query: Query) -> list[str | Block]:
    if found.in_open_batch:
        return ["It is in an open batch, so votes stay private and its score is shown as posted."]

    def on(moment: dt.datetime | None) -> str:
        day = moment and moment.astimezone(ZoneInfo(scope.settings.timezone))
        return f" on {day.day} {day:%b %Y}" if day else ""

    history = found.history
    parts: list[str | Block] = [f"{query.label.capitalize()}." if query.label else "None yet."]
    if query.dispute:
        parts.append(" It waits for a manager's ruling.")
    if query.ruling:
        manager = kit.mention(history.ruled_by) if history.ruled_by else "A manager"
        parts += ["\n", manager, f" ruled it {query.ruling}{on(history.ruled_at)}."]
    if query.converted:
        parts.append("\nIt has converted.")
    if query.decision:
        parts.append(f"\nThe team {_DECISIONS[query.decision]}{on(history.decided_at)}.")
    for label in Label:
        raters = [rater for rater, said in history.votes.items() if said is label]
        if raters:
            parts.append(f"\n• {VERBS[label].capitalize()}:")
            parts += [part for rater in raters[:_RATERS] for part in (" ", kit.mention(rater))]
            parts += [f" and {len(raters) - _RATERS} more"] * (len(raters) > _RATERS)
    if query.status:
        parts.append(f"\n{_STATUSES[query.status]}")
    return parts
