"""`adscope agreement`."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from bot.cli.common import open_scope, scope_option

if TYPE_CHECKING:
    from adscope.services.agreement import Figures, Report


@click.command()
@click.argument("period", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print JSON; null is undefined.")
@scope_option
def agreement(period: tuple[str, ...], as_json: bool, scope_name: str) -> None:
    """Show how far the raters agree, open batches included.

    PERIOD is week, month, quarter, year, a length such as 14d, or all (the default).
    """
    from adscope.core.periods import parse_days
    from adscope.services import agreement

    days = parse_days(" ".join(period))
    report = agreement.report(*open_scope(scope_name), days, blind=False)
    click.echo(json.dumps(_data(report), indent=2) if as_json else "\n".join(_lines(report)))


def _data(report: "Report") -> dict[str, Any]:
    def part(figures: "Figures") -> dict[str, Any]:
        team = {name: value for name, value in vars(figures.team).items() if name != "shares"}
        pairs = [vars(pair) | {"raters": report.who(pair)} for pair in figures.pairs]
        return team | {"pairs": pairs, "intervals": figures.intervals}

    labels = part(report.labels)
    labels["raters"] = [vars(rater) for rater in report.raters]
    labels["trend"] = [{report.step: str(day), "fleiss": k} for day, k in report.trend.items()]
    return {"labels": labels, "suggestions": part(report.suggestions)}


def _lines(report: "Report") -> Iterator[str]:
    from adscope.render import agreement as words

    labels, suggestions = both = report.labels, report.suggestions
    yield words.headline(labels.team, labels.intervals.get("fleiss"))
    if labels.team.items:
        yield f"{words.GLOSS}\n\n{'':<22}{'On labels':<24}On suggestions (approved or not)"
        for key, (name, _) in words.FIGURES.items():
            first, second = (words.team_figure(part.team, part.intervals, key) for part in both)
            yield f"{name:<22}{first:<24}{second}"
        if caution := words.caution(labels.team):
            yield caution
        if suggestions.team.fleiss is None:
            yield f"Not yet on suggestions: {words.why_not_yet(suggestions.team)}."
        yield f"\n{'Pair':<28}{'Queries':>8}{'Cohen':>9}{'Scott':>9}   On suggestions: Cohen, Scott"
        for pair, approving in report.pairs():
            cohen, scott = words.figure(pair.cohen), words.figure(pair.scott)
            others = f"{words.figure(approving.cohen)}, {words.figure(approving.scott)}"
            who = ", ".join(report.who(pair))
            yield f"{who:<28}{pair.items:>8,}{cohen:>9}{scott:>9}   {others}"
        yield ""
    for rater in report.raters:
        habits = words.habits(rater.votes, rater.approval, rater.agreement, rater.strictness)
        yield f"{rater.id}: {habits}"
    yield f"\n{words.METHOD}"
