"""`adscope run` as a real process."""

import os
import subprocess
import sys
from urllib.request import urlopen

import pytest

from adscope.services import scopes, votes
from bot.standin import NotAcknowledgedError
from tests.processes import running
from tests.team import CHANNEL, RAJ, add_account, ask


def test_socket_mode_catches_up_on_the_days_batch_despite_stray_oauth_values(db, scope, workspace):
    add_account(db, scope)
    scopes.configure(db, scope.id, {"time": "00:00", "days": "all"})
    with running(workspace.env | {"SLACK_CLIENT_ID": "1.2", "SLACK_CLIENT_SECRET": "made-up"}):
        post = workspace.wait_for_message(RAJ, "inclusion")
        workspace.wait_until_connected()
        workspace.click(RAJ, post, "Approve")
        assert len(votes.current(db, scope.id)) == 1


def test_http_checks_signatures_and_reports_health(scope, workspace):
    http = {"SLACK_APP_TOKEN": "", "SLACK_SIGNING_SECRET": workspace.signing_secret, "PORT": "0"}
    with running(workspace.env | http) as process:
        workspace.request_url = process.ready.split()[-1]
        assert workspace.request_url.startswith("http://127.0.0.1:")
        assert urlopen(workspace.request_url.replace("slack/events", "healthz")).read() == b"ok"
        assert "no queries yet" in ask(workspace, RAJ, "status").plain
        workspace.signing_secret = "wrong"
        with pytest.raises(NotAcknowledgedError):
            workspace.command(RAJ, CHANNEL, "status")


@pytest.mark.parametrize("variable", ["SLACK_BOT_TOKEN", "SLACK_APP_TOKEN"])
@pytest.mark.parametrize("value", ["", "xoxb-made-up-and-wrong"])
def test_a_failed_start_names_the_variable(database_url, workspace, variable, value):
    env = os.environ | workspace.env | {variable: value, "SLACK_SIGNING_SECRET": ""}
    ended = subprocess.run([sys.executable, "-m", "bot", "run"], env=env, capture_output=True)
    assert ended.returncode == 1
    assert [variable.encode() in line for line in ended.stderr.splitlines()] == [True]
    assert b"made-up-and-wrong" not in ended.stderr
    workspace.refusals.clear()
