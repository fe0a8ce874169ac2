"""Ticks once a minute. Each job works out from the database whether it is due."""

import datetime as dt
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from apscheduler.schedulers.background import BackgroundScheduler

from adscope.db.tables.base import utcnow
from adscope.services import scopes, scoring
from adscope.services.scopes import Scope
from handlers import audit, batches, daily, digest, errors, imports, keywords, pull, voting, why
from handlers.bot import Bot

log = logging.getLogger(__name__)

# Run in this order for each scope that has a channel and is not paused. Safe to repeat.
JOBS: list[Callable[[Bot, Scope, dt.datetime], None]] = [
    imports.finish_counting,
    voting.check_raters,
    pull.start_if_due,
    daily.start_day,
    batches.deliver_overdue,
    audit.after_import,
    digest.post_due,
    keywords.resume,
    why.fill_vectors,
]
# The second of each minute on which to tick, as cron writes it.
SECOND = "0"
STUCK_SECONDS = 15 * 60


def tick(bot: Bot, now: dt.datetime, stopping: Callable[[], bool] = lambda: False) -> None:
    scoring.forget_deleted(bot.db)
    for scope in scopes.every(bot.db):
        if not scope.channel or scope.paused:
            continue
        for job in JOBS:
            if stopping():
                return
            started = monotonic()
            with errors.logged(f"{job.__name__} for scope {scope.name}"):
                job(bot, scope, now)
            if (seconds := monotonic() - started) > 1:
                log.info("%s for scope %s took %.1f s", job.__name__, scope.name, seconds)


@contextmanager
def ticking(bot: Bot) -> Iterator[Callable[[], bool]]:
    """Tick now, to catch up, and then on each minute. Yields a check that ticks still finish."""
    finished, stopping = monotonic(), threading.Event()

    def run() -> None:
        nonlocal finished
        with errors.logged("The schedule"):
            # An outage or a revoked token is then one wait and one line, not one for each scope.
            bot.client.auth_test()
            tick(bot, utcnow(), stopping.is_set)
            finished = monotonic()

    scheduler = BackgroundScheduler(timezone=dt.UTC)
    scheduler.add_job(run, "cron", second=SECOND, next_run_time=utcnow(), misfire_grace_time=None)
    scheduler.start()
    try:
        yield lambda: monotonic() - finished < STUCK_SECONDS
    finally:
        stopping.set()
        scheduler.shutdown()
