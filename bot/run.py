"""`adscope run`: serve Slack and keep the schedule until told to stop."""

import gc
import logging
import os
import signal
import sys
import threading
import time
from contextlib import ExitStack

from adscope.db.engine import Database, DatabaseUnavailable
from adscope.services import scopes
from bot import http, logs, scheduler
from bot.app import create_app, create_bot, socket_mode
from bot.config import Config
from handlers import errors

log = logging.getLogger(__name__)

# Heroku kills a process 30 seconds after asking it to stop.
STOP_SECONDS = 20


def run(db: Database, config: Config) -> None:
    logs.start()
    # A click gives up the interpreter at each statement; a busy import must hand it back soon.
    sys.setswitchinterval(0.0005)
    # A full collection stops every thread for about 0.1 s. By default a rush of clicks causes one.
    gc.set_threshold(20_000)
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    threading.Thread(target=_exit_in_time, args=(stop,), daemon=True).start()

    bot = create_bot(db, config)
    app = create_app(bot, config)

    def fault() -> str | None:
        try:
            scopes.every(db)
        except DatabaseUnavailable:
            return "the database is unavailable"
        if config.app_token and not is_connected():
            return "the connection to Slack is down"
        return None if is_ticking() else "the schedule is stuck"

    # Unwound in reverse: stop listening, stop the schedule, finish what is in flight.
    with ExitStack() as running:
        running.callback(bot.finish)
        is_ticking = running.enter_context(scheduler.ticking(bot))
        if config.app_token:
            is_connected = running.enter_context(socket_mode(app, config))
            ready = "AdScope is connected to Slack in Socket Mode"
            if config.port is not None:
                url = running.enter_context(http.serving(app, config, fault))
                ready += f", and reports its health on {url}/healthz"
        else:
            url = running.enter_context(http.serving(app, config, fault))
            ready = f"AdScope is listening on {url}/slack/events"
        log.info("%s", ready)
        stop.wait()
        log.info("Stopping")


def _exit_in_time(stop: threading.Event) -> None:
    """Work that is cut short loses nothing: it is as safe as a kill."""
    stop.wait()
    time.sleep(STOP_SECONDS)
    log.warning("Stopping with work unfinished after %d s", STOP_SECONDS)
    errors.tell_those_waiting(seconds=2)
    os._exit(0)
