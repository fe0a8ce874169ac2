"""The demo's workspace: the real app, a throwaway database, and a calendar of its own."""

import csv
import datetime as dt
import os
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

from sqlalchemy import URL

from adscope.core.errors import AdScopeError
from adscope.core.import_summary import conclude, describe
from adscope.core.labels import Label
from adscope.core.schedule import due_day
from adscope.db.engine import Database
from adscope.db.migrate import upgrade
from adscope.services import imports, queries, scopes
from adscope.services.scopes import Scope
from bot import http, scheduler
from bot.app import create_app, create_bot
from bot.config import Config
from bot.demo.teammates import TEAMMATES, Judgement, Team
from bot.manifest import EVENTS_PATH
from bot.standin import StandIn
from handlers.bot import Bot

SAMPLE = Path(__file__).with_name("sample")
SAMPLE_SETTINGS = {
    "about": "Replacement windows and patio doors for homes around Denver, with installation",
    "protected": "brightpane",
}
VISITOR = "UVISITOR"
CHANNEL = "CPAIDSEARCH"
NAME = "paid-search"


class World:
    def __init__(self, slack: StandIn, bot: Bot, team: Team) -> None:
        self.slack = slack
        self.team = team
        self._bot = bot
        self._day = dt.datetime.now(dt.UTC).date() - dt.timedelta(days=1)
        self._turning = threading.Lock()

    def next_day(self) -> None:
        """Once the teammates have voted, run the schedule for the next working day."""
        with self._turning:
            self.team.vote()
            scope = scopes.in_channel(self._bot.db, CHANNEL)
            if not scope or scope.paused:
                needed = "resume" if scope else "setup"
                raise AdScopeError(f"No batch is scheduled. Type /adscope {needed} first.")
            settings = scope.settings
            while True:
                self._day += dt.timedelta(days=1)
                now = dt.datetime.combine(self._day, settings.time, ZoneInfo(settings.timezone))
                if due_day(settings, now):
                    break
            scheduler.tick(self._bot, now.astimezone(dt.UTC))


@contextmanager
def running(report: Path | None, say: Callable[[str], None]) -> Iterator[World]:
    """The workspace on its first day, with `report` or else the sample imported."""
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory(prefix="adscope-demo-"))
        db = Database(URL.create("sqlite", database=f"{folder}/demo.db"))
        stack.callback(db.close)
        upgrade(db)
        settings = {"channel": CHANNEL, "managers": VISITOR}
        scope = scopes.create(db, NAME, settings | ({} if report else SAMPLE_SETTINGS))
        _import(db, scope, report or SAMPLE / "search-terms.csv", say)

        slack = stack.enter_context(StandIn())
        slack.add_user("You (manager)", id=VISITOR)
        people = [VISITOR, *(slack.add_user(who.name, id=who.id) for who in TEAMMATES)]
        slack.add_channel(NAME, people, id=CHANNEL)
        bot = stack.enter_context(_connected(db, slack))
        judgement = Judgement({} if report else _sample_opinions(), _relevant(db, scope))
        world = World(slack, bot, Team(slack, CHANNEL, judgement))
        world.next_day()
        yield world


@contextmanager
def _connected(db: Database, slack: StandIn) -> Iterator[Bot]:
    # Over HTTP, because the Socket Mode client would go through a proxy even to reach loopback.
    bypassed = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    os.environ["no_proxy"] = ",".join(filter(None, [bypassed, "127.0.0.1"]))
    slack.signing_secret = secrets.token_hex()
    config = Config(
        slack.bot_token, signing_secret=slack.signing_secret, api_url=slack.api_url, port=0
    )
    bot = create_bot(db, config)
    try:
        with http.serving(create_app(bot, config), config, lambda: None) as url:
            slack.request_url = url + EVENTS_PATH
            yield bot
    finally:
        bot.finish()


def _import(db: Database, scope: Scope, report: Path, say: Callable[[str], None]) -> None:
    files = [(report.name, report.read_bytes())]
    outcome = imports.import_files(db, scope.id, files, progress=say).outcome
    if not outcome.queries:
        raise AdScopeError(f"{report.name} has no search terms. Give a search terms report.")
    for line in (*describe(outcome.readings[0])[1], *conclude(outcome)):
        say(line)


def _sample_opinions() -> dict[str, Label]:
    with (SAMPLE / "opinions.csv").open(encoding="utf-8", newline="") as file:
        return {row["query"]: Label(row["label"]) for row in csv.DictReader(file)}


def _relevant(db: Database, scope: Scope) -> list[str]:
    with db.read() as session:
        judged = queries.read(session, scope, queries.JUDGED)
        return [query.text for query in judged if query.label is Label.RELEVANT]
