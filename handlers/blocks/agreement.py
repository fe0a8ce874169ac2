"""The agreement report: a summary, and behind its buttons the detail, the pairs and the people."""

from collections.abc import Sequence
from enum import StrEnum

from adscope.core import wording
from adscope.core.agreement import Pair
from adscope.render import agreement as words
from adscope.services.agreement import Rater, Report
from handlers.blocks import kit
from handlers.blocks.kit import Block, Message
from handlers.blocks.panes import VERBS


class Action(StrEnum):
    DETAIL = "agreement_detail"
    PAIRS = "agreement_pairs"
    PEOPLE = "agreement_people"
    CSV = "agreement_csv"


_PAIRS_IN_SUMMARY = 6
_PAGE = 15
_SAME_QUERIES = "Each person is compared with the others who voted on the same queries."
_PAIR_NOT_YET = (
    "Not yet: both gave one and the same answer every time, or they share no suggestion."
)


def summary(report: Report, scope_id: int, viewer: str, *, manager: bool, charts: bool) -> Message:
    team = report.labels.team
    headline = words.headline(team, report.labels.intervals.get("fleiss"))
    blocks = [kit.section(f"*{headline}*"), kit.context(words.GLOSS)]
    if team.items:
        blocks.append(kit.section(_in_practice(report)))
    if pairs := report.pairs():
        lines = [_pair_line(report, pair) for pair, _ in pairs[:_PAIRS_IN_SUMMARY]]
        which = "Pairs" if len(pairs) <= _PAIRS_IN_SUMMARY else "The pairs who agree least"
        blocks.append(kit.section("\n".join([f"*{which}* (Cohen's kappa)", *lines])))
    notes = [f"Closed batches only, {period(report.days)}."]
    if own := next((rater for rater in report.raters if rater.id == viewer), None):
        blocks.append(kit.section(f"*You:* {_habits(own)}."))
    if charts:
        notes.append("Charts follow by direct message.")
    blocks.append(kit.context(" ".join(notes)))
    offered = [
        ("Details", Action.DETAIL, team.items),
        ("Each pair", Action.PAIRS, pairs),
        ("Each person", Action.PEOPLE, manager and report.votes),
        ("Votes as CSV", Action.CSV, manager and report.votes),
    ]
    if buttons := [_button(label, act, scope_id, report) for label, act, show in offered if show]:
        blocks.append(kit.actions(*buttons))
    return Message(headline, blocks)


def detail(report: Report) -> Message:
    blocks = [kit.header("Agreement in detail")]
    for title, figures in (
        ("*On labels:* include, exclude or watch", report.labels),
        ("*On suggestions:* approved or not", report.suggestions),
    ):
        team = figures.team
        lines = [f"{title}, from {wording.queries(team.items)}"]
        lines += [
            f"{name}: {words.team_figure(team, figures.intervals, key)}"
            for key, (name, _) in words.FIGURES.items()
        ]
        if team.fleiss is None:
            lines.append(f"_Not yet: {words.why_not_yet(team)}._")
        blocks.append(kit.section("\n".join(lines)))
    glossary = "\n".join(f"*{name}:* {gloss}." for name, gloss in words.FIGURES.values())
    return Message(
        "Agreement in detail", [*blocks, kit.context(glossary), kit.context(words.METHOD)]
    )


def each_pair(report: Report, scope_id: int, start: int) -> Message:
    pairs = report.pairs()
    entries = [
        f"{_pair_line(report, pair)}\nScott's pi {words.figure(pair.scott)}. On suggestions: "
        f"kappa {words.figure(approving.cohen)}, pi {words.figure(approving.scott)}."
        for pair, approving in pairs
    ]
    note = (
        "Cohen's kappa on labels, lowest first. It allows each person their own habits; "
        "Scott's pi takes the two to share theirs."
    )
    if any(pair.cohen is None for both in pairs for pair in both):
        note += f" {_PAIR_NOT_YET}"
    more = _button("More", Action.PAIRS, scope_id, report, start + _PAGE)
    return _page("Each pair", note, entries, start, more)


def each_person(report: Report, scope_id: int, start: int) -> Message:
    busiest = sorted(report.raters, key=lambda rater: -rater.votes)
    entries = [f"{kit.person(rater.id)}\n{_habits(rater)}." for rater in busiest]
    more = _button("More", Action.PEOPLE, scope_id, report, start + _PAGE)
    return _page("Each person", _SAME_QUERIES, entries, start, more)


def period(days: int | None) -> str:
    return f"over the last {wording.counted(days, 'day')}" if days else "since the start"


def _in_practice(report: Report) -> str:
    team = report.labels.team
    lines = [f"Two people choose the same label {team.observed:.0%} of the time."]
    if caution := words.caution(team):
        lines[0] += f" {caution}"
    if report.clash:
        first, second, share = report.clash
        lines.append(
            f"When they differ, it is most often *{VERBS[first]}* against *{VERBS[second]}* "
            f"({share:.0%})."
        )
    if team.alpha is not None:
        lines.append(
            f"Krippendorff's alpha, a cross-check on kappa, is {words.figure(team.alpha)}."
        )
    return " ".join(lines)


def _pair_line(report: Report, pair: Pair) -> str:
    who = " and ".join(map(kit.person, report.who(pair)))
    kappa = f"*{words.figure(pair.cohen)}*"
    reason = ", all with one label" if pair.cohen is None else ""
    return f"{kappa}  {who}, on {wording.queries(pair.items)}{reason}"


def _habits(rater: Rater) -> str:
    return words.habits(rater.votes, rater.approval, rater.agreement, rater.strictness)


def _page(title: str, note: str, entries: Sequence[str], start: int, more: Block) -> Message:
    blocks = [kit.header(title), kit.context(f"{note} Only managers see this.")]
    blocks += map(kit.section, entries[start : start + _PAGE])
    if len(entries) > start + _PAGE:
        blocks.append(kit.actions(more))
    return Message(title, blocks)


def _button(label: str, action: Action, scope_id: int, report: Report, start: int = 0) -> Block:
    return kit.button(label, action, scope_id, f"{report.days or 0}:{start}")
