"""`adscope phrases`."""

import json
from typing import TYPE_CHECKING

import click

from bot.cli.common import open_scope, print_csv, say, scope_option

if TYPE_CHECKING:
    from adscope.services.phrases import Phrase

_COLUMNS = ("side", "phrase", "match", "queries", "cost", "conversions", "riskiest", "objection")


@click.command()
@click.option(
    "--method",
    type=click.Choice(["guarded", "thesis"]),
    default="guarded",
    show_default=True,
    help="`thesis` is the published method, without the safety rules, for comparison.",
)
@click.option("--limit", type=click.IntRange(min=1), default=20, help="Phrases per side.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON with every figure, not CSV.")
@scope_option
def phrases(method: str, limit: int, as_json: bool, scope_name: str) -> None:
    """Print the phrases most worth excluding and including, best first."""
    from adscope.core.labels import Side
    from adscope.services import phrases as service

    db, scope = open_scope(scope_name)
    if method == "thesis":
        found = service.as_in_the_thesis(db, scope.id, limit)
    else:
        found = service.discover(db, scope.id, [Side.EXCLUDE, Side.INCLUDE], limit)
    records = [_record(phrase) for phrase in service.with_forms_listed(found.phrases, limit)]
    if as_json:
        click.echo(json.dumps(records, indent=2))
    else:
        print_csv(_COLUMNS, ([record[name] for name in _COLUMNS] for record in records))
    if not records:
        say("No phrase stands out yet. More labels will bring some.")
    elif found.early:
        say("These are early guesses: one side has no label yet.")
    if unsafe := sum(bool(phrase.objection) for phrase in found.phrases):
        say(f"Do not use the {unsafe} with an objection: the thesis's method has no safety rules.")


def _record(phrase: "Phrase") -> dict[str, object]:
    term = phrase.term
    scores = ("jaccard", "rsv", "p_value", "q_value")
    return {
        "phrase": term.text,
        "side": term.side,
        "match": term.match,
        **vars(phrase.evidence),
        **{name: getattr(phrase.pick, name, None) for name in scores},
        "forms": [form.term.text for form in phrase.forms],
        "objection": phrase.objection,
    }
