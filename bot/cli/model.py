"""Commands about the relevance models and their text encoder."""

import click

from adscope.core.errors import AdScopeError
from bot.cli.common import open_scope, say, scope_option

_FEW_LABELS = 30
_PAIRS_SHOWN = 10


@click.command()
@scope_option
def evaluate(scope_name: str) -> None:
    """Show how well each model does on this scope's own labels."""
    from adscope.core.wording import counted
    from adscope.services import evaluate, inconsistencies, vectors

    db, scope = open_scope(scope_name)
    if trouble := vectors.fill(db, scope.id, say, for_any_model=True):
        say(trouble)
    found = evaluate.of_scope(db, scope.id)
    click.echo(
        f"{found.relevant:,} relevant and {found.non_relevant:,} non-relevant labels, each "
        f"guessed without being seen ({found.folds}-fold cross-validation).\n"
    )
    click.echo(f"{'model':<24}{'ranking error':>14}{'accuracy':>10}{'calibration error':>19}")
    for name, (ranking, accuracy, calibration) in found.results.items():
        name += " (in use)" * (name == scope.settings.model)
        click.echo(f"{name:<24}{ranking:>13.1f}%{accuracy:>9.1f}%{calibration:>18.1f}%")
    click.echo(
        "\nRanking error: how often a non-relevant query outranks a relevant one; 50% is chance.\n"
        "Calibration error: how far the stated probabilities are from what happened.\n"
        f"{evaluate.BASELINE.capitalize()}: always guessing the label that is more frequent."
    )
    if min(found.relevant, found.non_relevant) < _FEW_LABELS:
        click.echo(f"With under {_FEW_LABELS} labels of one kind, these figures are rough.")
    if pairs := inconsistencies.find(db, scope.id):
        click.echo(f"\n{counted(len(pairs), 'pair')} of near-identical queries labeled both ways:")
        for pair in pairs[:_PAIRS_SHOWN]:
            click.echo(
                f"  relevant {pair.relevant.text!r}, non-relevant {pair.non_relevant.text!r}"
            )


@click.command()
@click.option(
    "--download",
    metavar="[ENCODER]",
    is_flag=False,
    flag_value="",
    help="Only fetch the default encoder, or this one. It needs no database.",
)
@scope_option
def encode(download: str | None, scope_name: str) -> None:
    """Work out the meaning of the queries that an import could not."""
    if download is not None:
        from adscope.core.settings import parse
        from adscope.sources.encoder import Encoder

        say(f"The text encoder “{Encoder(parse('encoder', download)).name}” is ready.")
        return
    from adscope.services import vectors

    db, scope = open_scope(scope_name)
    if trouble := vectors.fill(db, scope.id, say, for_any_model=True):
        raise AdScopeError(trouble)
    say("Every query has its vector.")
