"""Commands that pause, resume and delete a scope, and anonymise a person."""

import click

from bot.cli.common import open_scope, say, scope_option

_yes_option = click.option("--yes", is_flag=True, help="Do not ask for confirmation.")


@click.command()
@scope_option
def pause(scope_name: str) -> None:
    """Stop a scope's daily batches, reminders and digests."""
    from adscope.services import upkeep

    db, scope = open_scope(scope_name)
    upkeep.set_paused(db, scope.id, paused=True)
    say(f"“{scope.name}” is paused until `adscope resume`.")


@click.command()
@scope_option
def resume(scope_name: str) -> None:
    """Put a paused scope back on its schedule."""
    from adscope.services import upkeep

    db, scope = open_scope(scope_name)
    upkeep.set_paused(db, scope.id, paused=False)
    say(f"“{scope.name}” is on its schedule.")


@click.command()
@click.argument("user")
@_yes_option
@scope_option
def anonymise(user: str, yes: bool, scope_name: str) -> None:
    """Replace a person's Slack id with an alias. No statistic changes.

    USER is the id that `adscope votes` shows.
    """
    from adscope.services import upkeep

    db, scope = open_scope(scope_name)
    if not yes:
        click.confirm(f"Anonymise {user} in “{scope.name}” for good?", abort=True, err=True)
    say(f"Done. Reports now say {upkeep.anonymise(db, scope.id, user)}.")


@click.command()
@_yes_option
@scope_option
def delete(yes: bool, scope_name: str) -> None:
    """Delete a scope with its reports, votes, rulings and settings."""
    from adscope.services import upkeep

    db, scope = open_scope(scope_name)
    if not yes:
        click.confirm(f"Delete “{scope.name}” and all its data for good?", abort=True, err=True)
    upkeep.delete(db, scope.id)
    say(f"“{scope.name}” is deleted.")
