"""Commands that link a Google Ads account, pull from it, apply decisions to it and undo them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from adscope.core.errors import AdScopeError
from adscope.core.progress import Progress, now_and_then
from bot.cli.common import database, say, scope_option

if TYPE_CHECKING:
    from adscope.core.changes import Change
    from adscope.db.engine import Database
    from adscope.services.google_ads.links import Link

_NUMBER = click.IntRange(1, 10**9)
_yes_option = click.option("--yes", is_flag=True, help="Confirm the preview without asking.")
_confirm_option = click.option(
    "--confirm", type=_NUMBER, metavar="PREVIEW", help="Confirm the earlier preview of this number."
)


@click.command()
@click.argument("customer_id", required=False)
@click.option("--manager", metavar="ID", help="The manager account through which it is reached.")
@click.option("--replace", is_flag=True, help="Move the scope here from another account.")
@scope_option
def link(customer_id: str | None, manager: str | None, replace: bool, scope_name: str) -> None:
    """Link a scope to a Google Ads account, or check the link that it has."""
    from adscope.services.google_ads import links

    if customer_id is None:
        if manager or replace:
            raise click.UsageError("Give the customer id of the account to link.")
        click.echo(links.check(*_linked(scope_name)))
        return
    made = links.link(database(), scope_name, customer_id, manager, replace=replace)
    say(f"Linked scope “{scope_name}” to {made}. `adscope sync` pulls its search terms now.")


@click.command()
@scope_option
def unlink(scope_name: str) -> None:
    """Stop using a scope's Google Ads account. Nothing changes in the account."""
    from adscope.services.google_ads import links

    db, linked = _linked(scope_name)
    say(f"Unlinked {links.unlink(db, linked.scope_id)}. What was pulled from it stays.")


@click.command()
@scope_option
def sync(scope_name: str) -> None:
    """Pull search terms, keywords and negatives from Google Ads."""
    from adscope.core import import_summary
    from adscope.services.google_ads import pull

    db, linked = _linked(scope_name)
    say(import_summary.as_text(pull.sync(db, linked.scope_id, _progress())))


@click.command()
@click.option("--negatives", is_flag=True, help="Only the negatives.")
@click.option("--keywords", is_flag=True, help="Only the keywords.")
@_yes_option
@_confirm_option
@scope_option
def apply(negatives: bool, keywords: bool, yes: bool, confirm: int | None, scope_name: str) -> None:
    """Preview the team's negatives and keywords, then add them to Google Ads if you confirm."""
    from adscope.core.labels import Side
    from adscope.services.google_ads import changes

    if confirm and (negatives or keywords):
        raise click.UsageError("--confirm takes a preview as it is. Leave out the other options.")
    sides = [Side.EXCLUDE] * negatives + [Side.INCLUDE] * keywords or list(Side)
    db, linked = _linked(scope_name)
    _change(
        db,
        linked,
        "apply",
        confirm or (lambda: changes.preview_apply(db, linked.scope_id, sides, _progress())),
        yes,
    )


@click.command()
@click.argument("number", type=_NUMBER, required=False)
@_yes_option
@_confirm_option
@scope_option
def undo(number: int | None, yes: bool, confirm: int | None, scope_name: str) -> None:
    """Preview what an apply added, then remove it from Google Ads if you confirm.

    NUMBER is the apply's; the default is the latest.
    """
    from adscope.services.google_ads import changes

    if confirm and number:
        raise click.UsageError("--confirm takes a preview as it is. Leave out the apply's number.")
    db, linked = _linked(scope_name)
    _change(
        db,
        linked,
        "undo",
        confirm or (lambda: changes.preview_undo(db, linked.scope_id, number, _progress())),
        yes,
    )


def _change(
    db: "Database", linked: "Link", command: str, preview: "int | Callable[[], Change]", yes: bool
) -> None:
    """`preview` makes one, or is the number of one that the operator has confirmed."""
    from adscope.core.changes import State
    from adscope.services.google_ads import changes

    if isinstance(preview, int):
        change = changes.get(db, linked.scope_id, preview)
        if change.direction != command:
            raise AdScopeError(f"Preview {preview} is for `adscope {change.direction}`.")
    else:
        _show(change := preview())
        if not change.having(State.PLANNED):
            return
        if not yes and not _agrees():
            say(f"Nothing was changed. To go ahead with this preview, add --confirm {change.id}.")
            return
        click.echo()
    _show(change := changes.confirm(db, linked.scope_id, change.id, None, _progress()))
    if not change.complete:
        raise AdScopeError(change.stopped or "Some changes failed. The rest were made.")


def _agrees() -> bool:
    try:
        return click.confirm("\nMake these changes in Google Ads?", err=True)
    except click.Abort:
        say("")
        return False


def _show(change: "Change") -> None:
    from adscope.render import changes as words

    click.echo("\n".join([words.headline(change), *words.remarks(change)]))
    for title, lines in words.sections(change):
        click.echo("\n  ".join([f"\n{title} ({len(lines):,}):", *lines]))


def _linked(scope_name: str) -> "tuple[Database, Link]":
    from adscope.services import scopes
    from adscope.services.google_ads import links

    db = database()
    try:
        scope = scopes.named(db, scope_name)
    except AdScopeError as error:
        raise AdScopeError(f"No Google Ads account is linked. {error}") from None
    return db, links.get(db, scope.id)


def _progress() -> Progress:
    return now_and_then(say, 3)
