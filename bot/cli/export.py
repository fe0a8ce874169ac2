"""`adscope export`."""

from typing import IO, TYPE_CHECKING

import click

from adscope.core.errors import AdScopeError
from adscope.core.exports import KINDS, Format
from adscope.core.labels import Match, Side
from bot.cli.common import open_scope, print_csv, say, scope_option

if TYPE_CHECKING:
    from adscope.services.exports import Export

_NAME_THEM = "Name the destination with --campaign and --ad-group, or use --format list."


@click.command()
@click.option("--format", "format_name", type=click.Choice([each.value for each in Format]))
@click.option("--negatives", is_flag=True, help="Export negatives. This is the default.")
@click.option("--keywords", is_flag=True, help="Export keywords.")
@click.option("--all", "everything", is_flag=True, help="Include what was exported before.")
@click.option(
    "--match",
    type=click.Choice([each.value for each in Match]),
    default="exact",
    show_default=True,
    help="The keywords' match type.",
)
@click.option("--campaign", default="", metavar="NAME", help="Where the reports name none.")
@click.option("--ad-group", default="", metavar="NAME", help="Where the reports name none.")
@click.option("--notes", type=click.File("wb"), help="Write who decided each line to this CSV.")
@click.option("--dry-run", is_flag=True, help="Print the file without counting it as exported.")
@click.option("--history", is_flag=True, help="List the earlier exports.")
@click.option("--again", type=int, metavar="NUMBER", help="Print an earlier export.")
@scope_option
def export(
    format_name: str | None,
    negatives: bool,
    keywords: bool,
    everything: bool,
    match: str,
    campaign: str,
    ad_group: str,
    notes: IO[bytes] | None,
    dry_run: bool,
    history: bool,
    again: int | None,
    scope_name: str,
) -> None:
    """Print a file for the broker, with what is new since the last one of its kind and format."""
    from adscope.services import export_notes, exports
    from adscope.services.plan import Target

    if negatives and keywords:
        raise click.UsageError("Keywords and negatives go in separate files: choose one.")
    db, scope = open_scope(scope_name)
    if history:
        rows = (
            (each.id, each.made_at.isoformat(), KINDS[each.side], each.format, len(each.added))
            for each in exports.files(db, scope.id)
        )
        print_csv(["number", "time", "kind", "format", "lines"], rows)
        return
    if again is not None:
        made = exports.again(db, scope.id, again)
    elif format_name:
        side = Side.INCLUDE if keywords else Side.EXCLUDE
        target = Target(keyword_match=Match(match), campaign=campaign, ad_group=ad_group)
        made = exports.prepare(
            db, scope.id, side, Format(format_name), target, everything=everything
        )
    else:
        raise click.UsageError(f"Choose a --format: {', '.join(Format)}.")
    if made.homeless and not made.lines and not made.removals:
        raise AdScopeError(f"The reports do not say where the {KINDS[made.side]} go. {_NAME_THEM}")
    try:
        if notes:
            notes.write(export_notes.notes(made))
            notes.flush()
        click.echo(made.content, nl=False)
    except OSError as error:
        raise AdScopeError(f"Nothing was exported: {error.strerror}. Try again.") from None
    _report(made)
    if not dry_run and (number := exports.record(db, made, by=None)) and made.lines:
        say(f"`adscope export --again {number}` prints this file again.")
    if not (negatives or keywords or again):
        say("Keywords go in a file of their own: add --keywords.")


def _report(made: "Export") -> None:
    from adscope.services import export_notes

    say(export_notes.summary(made))
    for term, reason in made.plan.left_out:
        say(f"Left out: {term.pattern}. {reason}")
    if made.homeless:
        say(_NAME_THEM)
    for removal in made.removals:
        say(f"Remove from the account: {export_notes.removal(removal)}")
