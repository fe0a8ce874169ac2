"""Commands that show and steer one scope."""

import click

from bot.cli.common import database, open_scope, print_csv, say, scope_option


@click.command()
@click.argument("assignments", nargs=-1, metavar="[KEY=VALUE]...")
@scope_option
def config(assignments: tuple[str, ...], scope_name: str) -> None:
    """Show or change a scope's settings, creating the scope if need be."""
    from adscope.core.settings import Settings
    from adscope.services import configuring, scopes, vectors

    changes = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise click.UsageError(f"Write “{assignment}” as KEY=VALUE, such as time=09:30.")
        changes[key.strip().lower()] = value
    Settings().changed(changes)  # A mistake must not leave a new scope behind.
    db = database()
    scope = configuring.change(db, scopes.ensure(db, scope_name).id, changes)
    if trouble := vectors.follow(db, scope.id, changes, say):
        say(trouble)
    for key, value in scope.settings.as_text().items():
        click.echo(f"{key}={value}")


@click.command()
@scope_option
def queries(scope_name: str) -> None:
    """Print every query with its figures, label and RSV, as CSV."""
    from adscope.services import listing

    db, scope = open_scope(scope_name)
    print_csv(listing.ScoredQuery._fields, listing.scored_queries(db, scope.id))


@click.command()
@scope_option
def votes(scope_name: str) -> None:
    """Print each rater's current vote on each query, as CSV."""
    from adscope.services import votes

    db, scope = open_scope(scope_name)
    print_csv(*votes.as_table(votes.current(db, scope.id)))


@click.command()
@scope_option
def close(scope_name: str) -> None:
    """Close the open batches. A running bot then shows their outcome in Slack."""
    from adscope.services import closing

    db, scope = open_scope(scope_name)
    say(closing.close_batches(db, scope.id).sentence)
