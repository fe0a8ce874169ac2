"""`adscope run`: serve Slack and keep the schedule until told to stop."""

import logging
import signal
import sys
import threading
from contextlib import ExitStack

from adscope.db.engine import Database, DatabaseUnavailable
from adscope.services import scopes
from bot import http, scheduler
from bot.app import create_app, create_bot, socket_mode
from bot.config import Config

log = logging.getLogger(__name__)


def run(db: Database, config: Config) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    for package in ("adscope", "bot", "handlers"):
        logging.getLogger(package).setLevel(logging.INFO)
    # A click gives up the interpreter at each statement; a busy import must hand it back soon.
    sys.setswitchinterval(0.0005)
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())

    bot = create_bot(db, config)
    app = create_app(bot, config)

    def fault() -> str | None:
        try:
            scopes.every(db)
        except DatabaseUnavailable:
            return "the database is unavailable"
        return None if is_ticking() else "the schedule is stuck"

    # Unwound in reverse: stop listening, stop the schedule, finish what is in flight.
    with ExitStack() as running:
        running.callback(bot.finish)
        is_ticking = running.enter_context(scheduler.ticking(bot))
        if config.app_token:
            running.enter_context(socket_mode(app, config))
            log.info("AdScope is connected to Slack in Socket Mode")
        else:
            url = running.enter_context(http.serving(app, config, fault))
            log.info("AdScope is listening on %s/slack/events", url)
        stop.wait()
        log.info("Stopping")
