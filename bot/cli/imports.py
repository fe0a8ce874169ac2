"""Commands that import reports, list the imports and take one back."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from adscope.core.errors import AdScopeError
from bot.cli.common import database, open_scope, print_csv, say, scope_option


@click.command("import")
@click.argument(
    "paths", nargs=-1, required=True, metavar="FILE...", type=click.Path(path_type=Path)
)
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="FIELD=HEADER",
    help="Name a column that is not recognised, as in query=Suchanfrage. Can be repeated.",
)
@click.option("--decimal-mark", type=click.Choice([".", ","]), help="If the file leaves it open.")
@click.option("--day-first/--month-first", default=None, help="If the file's dates leave it open.")
@scope_option
def import_(
    paths: tuple[Path, ...],
    columns: tuple[str, ...],
    decimal_mark: str | None,
    day_first: bool | None,
    scope_name: str,
) -> None:
    """Read search terms, keyword or negative keyword reports: all of them, or none."""
    from adscope.core import import_summary
    from adscope.core.progress import now_and_then
    from adscope.services import audit, imports
    from adscope.sources.reports import options

    chosen = options.Options(_named(columns, options.NAMEABLE), decimal_mark, day_first)
    advice: dict[type[AdScopeError], str] = {
        options.NeedsColumnsError: 'Name the columns, as in --column query="HEADER". '
        f"You can name {', '.join(options.NAMEABLE)}.",
        options.NeedsDecimalMarkError: "Add --decimal-mark . or --decimal-mark , to say which.",
        options.NeedsDateOrderError: "Add --day-first or --month-first to say which.",
    }
    db = database()
    try:
        imported = imports.import_files(
            db, scope_name, _contents(paths), chosen, progress=now_and_then(say, 3)
        )
    except tuple(advice) as doubt:
        raise AdScopeError(f"{doubt} {advice[type(doubt)]}") from None
    say(import_summary.as_text(imported.outcome))
    if any(each.headers_to_name and not each.repeat_of for each in imported.outcome.readings):
        say(advice[options.NeedsColumnsError])
    for finding in audit.findings(db, imported.scope_id):
        say(f"Warning: {finding.sentence}")


@click.command()
@click.option("--take-back", type=int, metavar="NUMBER", help="Undo this import. Votes stay.")
@scope_option
def imports(take_back: int | None, scope_name: str) -> None:
    """Print the imports as CSV, or take one back."""
    from adscope.services import imports

    db, scope = open_scope(scope_name)
    if take_back is not None:
        say(imports.take_back(db, scope.id, take_back))
        return
    print_csv(
        ("number", "file", "kind", "state", "start", "end", "rows", "cost", "currency", "imported"),
        (
            (
                *(each.id, each.name, each.kind, each.state, each.start, each.start and each.end),
                *(each.rows, each.cost, each.currency, each.imported_at.isoformat("T", "seconds")),
            )
            for each in imports.listing(db, scope.id)
        ),
    )


def _named(columns: Sequence[str], fields: Sequence[str]) -> dict[str, str]:
    named = {}
    for column in columns:
        field, _, header = column.partition("=")
        field = field.strip().lower().replace(" ", "_").replace("-", "_")
        if field not in fields or not header.strip():
            raise click.UsageError(
                f"Write “{column}” as FIELD=HEADER, where FIELD is one of {', '.join(fields)}."
            )
        named[field] = header
    return named


def _contents(paths: Sequence[Path]) -> Iterator[tuple[str, bytes]]:
    from adscope.sources.reports.files import MAX_BYTES

    for path in paths:
        try:
            with path.open("rb") as file:
                # One byte past the limit is enough for the reader to refuse it.
                yield path.name, file.read(MAX_BYTES + 1)
        except OSError as error:
            raise AdScopeError(f"Nothing was imported. {path}: {error.strerror}.") from None
