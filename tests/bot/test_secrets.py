"""No token, key or password reaches the log or a user, whatever fails."""

import subprocess
import sys

import pytest

from bot.standin import SERVER_ERROR
from tests.google_ads.server import ACCESS_TOKEN, CREDENTIALS
from tests.processes import running, start
from tests.search import KEY, FakeSearch, use
from tests.team import MIA, add_account, ask


def test_each_service_refuses_and_nothing_secret_shows(
    db, scope, workspace, google, linked, monkeypatch
):
    add_account(db, scope)
    secrets = [workspace.bot_token, workspace.app_token, KEY, ACCESS_TOKEN, *CREDENTIALS.values()]
    with FakeSearch() as search:
        use(monkeypatch, "brave", search.url)
        search.trouble = lambda _, asked: (401, {}, f"{asked['key']} is not valid")
        with running(workspace.env) as process:
            workspace.wait_until_connected()
            workspace.wait_timeout = 60
            ask(workspace, MIA, "keywords desk", expect="ADSCOPE_SEARCH_KEY")
            google.token_answer = (400, "invalid_grant")
            ask(workspace, MIA, "apply", expect="GOOGLE_ADS_REFRESH_TOKEN")
            workspace.fail("views.open", SERVER_ERROR)
            ask(workspace, MIA, "setup", expect="Try again")
            workspace.fail("views.open", "an_error_that_nobody_expects")
            ask(workspace, MIA, "setup", expect="Something went wrong")
            workspace.bot_token = "xoxb-another"
            ask(workspace, MIA, "setup", expect="refuses AdScope's token")
    assert "Traceback" in process.log
    shown = process.log + repr([call.args for call in workspace.calls])
    assert [secret for secret in secrets if secret in shown] == []


def test_the_log_hides_a_secret_that_a_library_quotes_and_drops_its_repeats(monkeypatch):
    monkeypatch.setenv("GOOGLE_ADS_CLIENT_SECRET", "made-up-secret")
    code = """
import logging, os
from bot import logs
logs.start()
error = ValueError(os.environ["GOOGLE_ADS_CLIENT_SECRET"])
for _ in range(3):
    logging.getLogger("library").error("No", exc_info=error)
"""
    log = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert log.splitlines()[1:] == ["ValueError: [hidden]"]


@pytest.mark.parametrize(
    "mistake",
    [
        {"SLACK_BOT_TOKEN": "xoxb-hunter22\nmore"},
        {"SLACK_APP_TOKEN": "“xapp-hunter22”"},
        {"DATABASE_URL": "postgres://me:hunter22@/ads?host=FOLDER"},
    ],
)
def test_a_start_with_a_mistake_is_one_line_without_the_secret(db, workspace, tmp_path, mistake):
    ((name, value),) = mistake.items()
    with start(workspace.env | {name: value.replace("FOLDER", str(tmp_path))}) as process:
        (line,) = process.communicate(timeout=60)[1].splitlines()
    assert name in line
    assert "hunter22" not in line
