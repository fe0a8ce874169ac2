"""The pull before each daily batch: once per scope and day, and never in the batch's way."""

import datetime as dt
from typing import NamedTuple

from adscope.core.errors import AdScopeError
from adscope.core.schedule import due_day
from adscope.db.engine import Database
from adscope.db.tables.google_ads import LinkRow
from adscope.services import scopes
from adscope.services.google_ads import pull, turns
from adscope.services.scopes import Scope
from adscope.sources.google_ads.errors import GoogleAdsError

LEAD = dt.timedelta(minutes=15)
# How long a batch waits for a pull that began late. Less than LEAD, so that none on time waits.
PATIENCE = dt.timedelta(minutes=5)
# A pull that keeps killing its process must not do so all day.
_ATTEMPTS = 3


class Failure(NamedTuple):
    # The same for as long as pulls keep failing for the same reason.
    spell: str
    error: Exception


def is_due(db: Database, scope: Scope, now: dt.datetime) -> bool:
    """Whether the day's pull is yet to be done. Notes when it first was due."""
    day = due_day(scope.settings, now + LEAD) or due_day(scope.settings, now)
    with db.read() as session:
        row = session.get(LinkRow, scope.id)
    if not day or not row:
        return False
    if row.pull_day and row.pull_day >= day:
        return row.pull_due_since is not None
    with db.write() as session:
        scopes.lock(session, scope.id)
        row = session.get(LinkRow, scope.id)
        if row and row.pull_day != day:
            row.pull_day, row.pull_due_since, row.pull_attempts = day, now, 0
    return True


def holds_batch(db: Database, scope: Scope, day: dt.date, now: dt.datetime) -> bool:
    with db.read() as session:
        row = session.get(LinkRow, scope.id)
    if not row or row.pull_day != day or not row.pull_due_since:
        return False
    # Waiting past midnight would lose the day's batch.
    return now < row.pull_due_since + PATIENCE and due_day(scope.settings, now + PATIENCE) == day


def run(db: Database, scope_id: int) -> Failure | None:
    """Do the pull that is due, unless another process is at it or has done it."""
    try:
        with turns.take(db, scope_id, wait=False) as turn:
            with turn.write() as session:
                row = session.get_one(LinkRow, scope_id)
                if not row.pull_due_since:
                    return None
                attempt = row.pull_attempts = row.pull_attempts + 1
            failure = _attempt(turn, attempt)
            with turn.write() as session:
                session.get_one(LinkRow, scope_id).pull_due_since = None
            return failure
    except turns.BusyError:
        return None


def _attempt(turn: turns.Turn, number: int) -> Failure | None:
    try:
        if number > _ATTEMPTS:
            raise AdScopeError(
                f"AdScope was stopped during each of {_ATTEMPTS} attempts. Whoever runs it should "
                "look at its log and its memory, and try `adscope sync`."
            )
        pull.pull(turn)
    except Exception as error:
        cause = type(error).__name__
        if isinstance(error, GoogleAdsError):
            cause = "outage" if error.transient else error.code
        return Failure(f"{turn.link.customer}:{turn.link.pulled_at}:{cause}", error)
    return None
