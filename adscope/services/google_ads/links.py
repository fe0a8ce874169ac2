"""Which Google Ads account a scope uses. Only the command line may call `link` and `unlink`."""

import datetime as dt
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from sqlalchemy import delete, select

from adscope.core.ad_account import Customer, customer_id, dashed
from adscope.core.errors import AdScopeError
from adscope.db.engine import Database
from adscope.db.tables.google_ads import LinkRow
from adscope.db.tables.imports import ImportRow, ImportState
from adscope.services import scopes
from adscope.services.google_ads import quota
from adscope.sources.google_ads import account
from adscope.sources.google_ads.client import Client

NOT_LINKED = (
    "No Google Ads account is linked to this scope. Whoever runs AdScope can link one with "
    "`adscope link CUSTOMER_ID`. Without one, import reports and export files."
)
# A pulled report's fingerprint is this, the customer id, and then whatever tells it apart.
PULLED = "google-ads:"
_CLIENTS_NAMED = 20

Connection = closing[Client]


@dataclass(frozen=True)
class Link:
    scope_id: int
    customer: str
    manager: str | None
    name: str
    pulled_at: dt.datetime | None

    def __str__(self) -> str:
        return f"{self.name or 'Google Ads account'} ({dashed(self.customer)})"


def find(db: Database, scope_id: int) -> Link | None:
    with db.read() as session:
        row = session.get(LinkRow, scope_id)
        return Link(scope_id, row.customer, row.manager, row.name, row.pulled_at) if row else None


def get(db: Database, scope_id: int) -> Link:
    if found := find(db, scope_id):
        return found
    raise AdScopeError(NOT_LINKED)


def connect(db: Database, customer: str, manager: str | None) -> Connection:
    return closing(Client(customer, manager, partial(quota.spend, db)))


def link(
    db: Database, scope_name: str, customer: str, manager: str | None, *, replace: bool = False
) -> Link:
    """Nothing is stored, and no scope created, unless Google confirms the account."""
    customer, manager = customer_id(customer), manager and customer_id(manager)
    found = _client_account(db, customer, manager)
    scope = scopes.ensure(db, scope_name)
    with db.write() as session:
        scopes.lock(session, scope.id)
        row = session.get(LinkRow, scope.id)
        pulls = select(ImportRow.fingerprint).filter_by(scope_id=scope.id, state=ImportState.LIVE)
        marks = session.scalars(pulls.where(ImportRow.fingerprint.startswith(PULLED)))
        earlier = {str(mark).split(":")[1] for mark in marks} | {row.customer if row else customer}
        if (others := earlier - {customer}) and not replace:
            raise AdScopeError(
                f"Scope “{scope.name}” belongs to account {dashed(min(others))}. Give the new one "
                "a scope of its own with --scope, or add --replace: the next pull then drops all "
                "that was pulled from the old account."
            )
        if not others and scope.currency not in (None, found.currency):
            raise AdScopeError(
                f"The account is in {found.currency}, but this scope's reports are in "
                f"{scope.currency}. Give the account a scope of its own with --scope."
            )
        if row and row.customer != customer:
            session.delete(row)  # which also stops whoever is working on the old account
            session.flush()
        session.merge(
            LinkRow(scope_id=scope.id, customer=customer, manager=manager, name=found.name)
        )
    return get(db, scope.id)


def unlink(db: Database, scope_id: int) -> Link:
    """What was pulled stays, and so does the record that an undo needs."""
    was = get(db, scope_id)
    with db.write() as session:
        session.execute(delete(LinkRow).filter_by(scope_id=scope_id))
    return was


def check(db: Database, linked: Link) -> str:
    """Sign in and read the account. Says how the link stands, or raises what is wrong."""
    _client_account(db, linked.customer, linked.manager)
    when = linked.pulled_at and f"last pulled on {linked.pulled_at:%d %b %Y at %H:%M} UTC"
    through = f" through {dashed(linked.manager)}" if linked.manager else ""
    return f"{linked} can be read{through}; {when or 'nothing is pulled yet'}."


def _client_account(db: Database, customer: str, manager: str | None) -> Customer:
    with connect(db, customer, manager) as client:
        found = account.customer(client)
        if found.is_manager:
            clients = account.clients(client)[:_CLIENTS_NAMED]
            named = ", ".join(f"{dashed(number)} ({name})" for number, name in clients)
            raise AdScopeError(
                f"{dashed(customer)} is a manager account, which has no search terms. Link one of "
                f"its clients with `adscope link CUSTOMER_ID --manager "
                f"{dashed(manager or customer)}`. Its clients: {named or 'none'}."
            )
    return found
