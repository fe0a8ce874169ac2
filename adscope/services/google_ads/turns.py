"""Taking turns with a scope's ad account: one pull, preview or change at a time, in any process.

The holder keeps renewing a short lease, so the turn of a process that was killed soon lapses.
"""

import datetime as dt
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from sqlalchemy import or_, update
from sqlalchemy.orm import Session

from adscope.core.errors import AdScopeError
from adscope.core.progress import Progress, quietly
from adscope.db.engine import Database, DatabaseUnavailable
from adscope.db.tables.base import utcnow
from adscope.db.tables.google_ads import LinkRow
from adscope.services.google_ads import links
from adscope.services.google_ads.links import Link

LEASE_SECONDS = 30.0
_POLL_SECONDS = 0.25


class BusyError(AdScopeError):
    def __init__(self) -> None:
        super().__init__(
            "AdScope is busy with this Google Ads account: a pull, apply or undo is running. "
            "Try again in a few minutes."
        )


@dataclass(frozen=True)
class Turn:
    db: Database
    link: Link
    holder: str

    @contextmanager
    def write(self) -> Iterator[Session]:
        """A transaction that renews the lease, and fails if the turn has been lost."""
        with self.db.write() as session:
            mine = update(LinkRow).filter_by(scope_id=self.link.scope_id, holder=self.holder)
            if not session.connection().execute(mine.values(held_until=_lease_end())).rowcount:
                raise AdScopeError(
                    "The account was unlinked, or another AdScope process took over. Try again."
                )
            yield session


@contextmanager
def take(
    db: Database, scope_id: int, progress: Progress = quietly, *, wait: bool = True
) -> Iterator[Turn]:
    """Waits just long enough for a dead holder's lease to lapse."""
    holder = uuid.uuid4().hex
    deadline = time.monotonic() + LEASE_SECONDS + 1
    while not _acquire(db, scope_id, holder):
        links.get(db, scope_id)
        if not wait or time.monotonic() > deadline:
            raise BusyError
        progress("Waiting for an earlier pull, apply or undo to end")
        time.sleep(_POLL_SECONDS)
    turn, over = Turn(db, links.get(db, scope_id), holder), threading.Event()

    def renew() -> None:
        while not over.wait(LEASE_SECONDS / 6):
            with suppress(AdScopeError, DatabaseUnavailable), turn.write():
                pass

    threading.Thread(target=renew, name="lease", daemon=True).start()
    try:
        yield turn
    finally:
        over.set()
        with db.write() as session:
            mine = update(LinkRow).filter_by(scope_id=scope_id, holder=holder)
            session.execute(mine.values(holder=None))


def _acquire(db: Database, scope_id: int, holder: str) -> bool:
    free = or_(LinkRow.holder.is_(None), LinkRow.held_until < utcnow())
    taking = update(LinkRow).where(LinkRow.scope_id == scope_id, free)
    with db.write() as session:
        taken = session.connection().execute(taking.values(holder=holder, held_until=_lease_end()))
        return bool(taken.rowcount)


def _lease_end() -> dt.datetime:
    return utcnow() + dt.timedelta(seconds=LEASE_SECONDS)
