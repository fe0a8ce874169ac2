"""Real databases, built by the migrations, and the real Bolt app against the Slack stand-in.

TEST_DATABASE_URL moves the databases to PostgreSQL.
"""

import os
import uuid
from concurrent.futures import Executor
from contextlib import ExitStack
from threading import Thread

import pytest
from click.testing import CliRunner
from hypothesis import settings
from sqlalchemy import create_engine

from adscope.core.settings import Settings
from adscope.db.engine import Database, parse_url
from adscope.db.migrate import upgrade
from adscope.services import scopes
from adscope.services.google_ads import links
from adscope.sources.encoder import Encoder
from bot.app import create_app, create_bot, socket_mode
from bot.cli import main
from bot.config import Config
from bot.standin import StandIn
from tests.encoders import make_hub_cache
from tests.google_ads.account import CUSTOMER
from tests.team import ADMIN, CHANNEL, GUEST, MIA, OUTSIDER, RAJ, STRANGER, ZOE

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def real_environment(tmp_path_factory):
    """A tiny encoder stands in for the default one, offline. Yields the variables as they were."""
    before = dict(os.environ)
    cache = make_hub_cache(tmp_path_factory.mktemp("hub"), Settings.encoder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HUB_CACHE", str(cache))
        patch.setenv("HF_HUB_OFFLINE", "1")
        patch.delenv("ADSCOPE_SEARCH", raising=False)
        yield before


@pytest.fixture(scope="session")
def encoder(real_environment):
    return Encoder(Settings.encoder)


@pytest.fixture
def database_url(tmp_path, monkeypatch):
    """An empty database, which DATABASE_URL names too."""
    server = os.environ.get("TEST_DATABASE_URL")
    if not server:
        monkeypatch.setenv("DATABASE_URL", f"sqlite:///{tmp_path}/test.db")
        yield parse_url(os.environ["DATABASE_URL"])
        return
    url = parse_url(server).set(database=f"test_{uuid.uuid4().hex}")
    monkeypatch.setenv("DATABASE_URL", url.render_as_string(hide_password=False))
    admin = create_engine(parse_url(server), isolation_level="AUTOCOMMIT")
    with admin.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {url.database}")
        yield url
        connection.exec_driver_sql(f"DROP DATABASE {url.database} WITH (FORCE)")
    admin.dispose()


@pytest.fixture
def db(database_url):
    database = Database(database_url)
    upgrade(database)
    yield database
    database.close()


@pytest.fixture
def scope(db):
    return scopes.create(db, "default", {"channel": CHANNEL, "managers": MIA})


@pytest.fixture
def workspace():
    """Slack with the team in it. No call may break Slack's rules."""
    with StandIn() as slack:
        for user in (MIA, RAJ, ZOE, ADMIN, GUEST, OUTSIDER, STRANGER):
            kind = {"admin": user == ADMIN, "guest": user == GUEST, "outsider": user == OUTSIDER}
            slack.add_user(user[1:].title(), id=user, **kind)
        slack.add_channel("ads", [MIA, RAJ, ZOE, ADMIN, GUEST, OUTSIDER], id=CHANNEL)
        yield slack
        assert not slack.refusals


@pytest.fixture
def config(workspace):
    return Config(workspace.bot_token, workspace.app_token, api_url=workspace.api_url)


@pytest.fixture
def bot(db, config):
    running = create_bot(db, config)
    yield running
    running.finish()


@pytest.fixture
def slack(workspace, bot, config):
    """The workspace with AdScope connected. The schedule runs only when a test ticks it."""
    connection = ExitStack()
    connection.enter_context(socket_mode(create_app(bot, config), config))
    workspace.wait_until_connected()
    yield workspace
    # Closing waits up to three seconds for Slack to hang up, which the stand-in does only later.
    Thread(target=connection.close).start()


@pytest.fixture
def at_once(slack, bot, caplog):
    """An action has sent all its answers when it is acknowledged, and none may end in a bug."""

    class AtOnce(Executor):
        def submit(self, work, *args):
            work(*args)

    bot.work = bot.replies = AtOnce()
    slack.ack_timeout = 60
    yield
    assert [record for record in caplog.get_records("call") if record.exc_info] == []


@pytest.fixture
def adscope(database_url):
    """Runs the command line; the result has `exit_code`, `stdout` and `stderr`."""
    return lambda *words, **options: CliRunner().invoke(
        main, [str(word) for word in words], catch_exceptions=False, **options
    )


@pytest.fixture
def google(tmp_path, monkeypatch):
    """Google Ads on loopback, which the environment points at. Retries do not wait."""
    from tests.google_ads.server import FakeGoogle

    monkeypatch.setattr("adscope.sources.google_ads.client.BACKOFF_SECONDS", (0, 0))
    with FakeGoogle(tmp_path) as fake:
        for name, value in fake.env.items():
            monkeypatch.setenv(name, value)
        yield fake


@pytest.fixture
def linked(db, scope, google):
    """The fake's ad account, linked to the scope."""
    links.link(db, scope.name, CUSTOMER, None)
    return google.account
