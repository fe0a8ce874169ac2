"""Slack and PostgreSQL fail. Each fault ends in recovery, or in one clear message."""

from contextlib import closing
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from adscope.db.migrate import open_database
from adscope.services import scopes, votes
from bot.standin import (
    BOT_USER,
    DROPPED,
    HUNG,
    RATE_LIMITED,
    SERVER_ERROR,
    TEAM,
    NotAcknowledgedError,
)
from handlers import once, roster
from tests.history import add_batch
from tests.processes import eventually, health, own_postgresql, running, start
from tests.reports import download
from tests.team import CHANNEL, MIA, RAJ, ZOE, add_account, ask, next_batch

DUE = {"time": "00:00", "days": "all", "digest": "off"}
WITH_HEALTH = {"PORT": "0"}


@pytest.fixture
def account(db, scope):
    add_account(db, scope)
    scopes.configure(db, scope.id, DUE)


def errors_in(process):
    assert "Traceback" not in process.log
    return [line for line in process.log.splitlines() if " ERROR " in line]


def the_batch(slack):
    slack.wait_for(lambda: len(slack.posts(CHANNEL)) >= 2, 60)
    slack.wait_until_connected()
    return slack.posts(CHANNEL)[0]


@pytest.mark.parametrize("fault", [RATE_LIMITED, SERVER_ERROR, DROPPED])
def test_whichever_call_fails_the_user_gets_the_answer_or_one_clear_message(
    db, scope, account, bot, slack, at_once, monkeypatch, fault
):
    monkeypatch.setattr(once, "_SETTLE_SECONDS", 0)
    slack.retry_after = 0
    add_batch(db, scope, {"desk jobs": "FFF", "desk sale": "AAA"})
    post, _ = next_batch(slack)

    def typed(text):
        return lambda: slack.command(MIA, CHANNEL, text)

    def upload():
        ack = typed("import")()
        if slack.dialog(MIA):
            slack.submit(MIA, {"files": [("terms.csv", download("desk,A,B,None,1,1,0"))]})
        return ack

    paths = {
        "conversations.members": typed("status"),
        "users.info": typed("status"),
        "response_url": lambda: slack.click(MIA, post, "Approve"),
        "views.open": upload,
        "conversations.open": typed("export list all"),
        "files.getUploadURLExternal": typed("export list all"),
        "files.completeUploadExternal": typed("export list all"),
        "chat.postMessage": typed("next"),
        "chat.update": typed("close"),
    }
    for method, act in paths.items():
        bot.roster = roster.Roster(bot.client, TEAM, None)
        slack.fail(method, fault)
        calls, ack = len(slack.calls_to(method)), act()
        assert len(slack.calls_to(method)) > calls, method
        seen = [message.plain for message in slack.seen_by(MIA) if message.revision > ack.revision]
        complaints = [text for text in seen if "try again" in text.lower()]
        assert seen or slack.dialog(MIA), method
        assert len(complaints) <= (fault != RATE_LIMITED), (method, complaints)
        slack.cancel(MIA)
    assert len(slack.posts(CHANNEL)) == 4
    assert len(votes.current(db, scope.id)) == 7
    if fault == DROPPED:
        slack.refusals.remove("views.open: exchanged_trigger_id")


def test_a_post_that_slack_takes_and_never_answers_is_not_repeated(account, workspace):
    workspace.fail("chat.postMessage", HUNG)
    with running(workspace.env, hurried=True) as process:
        the_batch(workspace)
    assert [len(post.buttons("Flip")) for post in workspace.posts(CHANNEL)] == [10, 10]
    assert "Slack did not answer" in errors_in(process)[0]


def test_while_replies_hang_votes_are_stored_and_ballots_come_by_dm(db, scope, account, workspace):
    with running(workspace.env, hurried=True):
        post = the_batch(workspace)
        workspace.fail("response_url", HUNG, times=3)
        for rater in (MIA, RAJ, ZOE):
            workspace.click(rater, post, "Approve")
        assert len(votes.current(db, scope.id)) == 3
        assert "Your ballot" in workspace.wait_for(lambda: workspace.dms(ZOE))[0].plain


def test_sigterm_ends_in_25_s_though_slack_hangs_and_tells_those_waiting(account, workspace):
    with running(workspace.env) as process:
        the_batch(workspace)
        for method in ("response_url", "conversations.open"):
            workspace.fail(method, HUNG)
        ask(workspace, MIA, "status")
    assert "work unfinished" in process.log
    assert "had to stop" in workspace.seen_by(MIA)[-1].plain


def test_a_revoked_token_is_one_line_however_many_scopes(db, account, workspace):
    for name in ("beds", "sofas"):
        scopes.create(db, name, {"channel": workspace.add_channel(name, [RAJ])})
    with running(workspace.env | WITH_HEALTH, hurried=True) as process:
        the_batch(workspace)
        workspace.fail("auth.test", "token_revoked", times=1000)
        eventually(lambda: health(process) == "the schedule is stuck" and errors_in(process))
        workspace.fail("auth.test", "", times=0)
        eventually(lambda: health(process) == "ok" and "The schedule works again" in process.log)
    assert ["token was revoked" in line for line in errors_in(process)] == [True]


def test_health_shows_a_socket_that_cannot_reconnect(scope, workspace):
    with running(workspace.env | WITH_HEALTH) as process:
        assert health(process) == "ok"
        with pytest.raises(HTTPError, match="404"):
            urlopen(process.ready.split()[-1].replace("healthz", "slack/events"), b"{}")
        workspace.fail("apps.connections.open", "token_revoked", times=1000)
        workspace.disconnect()
        eventually(lambda: health(process) == "the connection to Slack is down")
        workspace.fail("apps.connections.open", "", times=0)
        eventually(lambda: health(process) == "ok")
        assert "no queries yet" in ask(workspace, RAJ, "status").plain


def test_managers_hear_once_of_a_removal_from_a_private_channel(account, workspace):
    channel = workspace.channels[CHANNEL]
    channel.private = True
    channel.members.remove(BOT_USER)
    with running(workspace.env, hurried=True) as process:
        workspace.wait_for(lambda: len(workspace.calls_to("conversations.history")) >= 2, 60)
        channel.members.append(BOT_USER)
        workspace.click(RAJ, the_batch(workspace), "Approve")
    assert ["/invite @AdScope" in dm.plain for dm in workspace.dms(MIA)] == [True]
    assert len(workspace.posts(CHANNEL)) == 2
    assert len(errors_in(process)) <= 3


@pytest.mark.parametrize("first_to_fail", range(3))
def test_a_start_during_an_outage_is_one_line_that_blames_no_token(db, workspace, first_to_fail):
    methods = ["auth.test", "auth.test", "apps.connections.open"]
    workspace.fail("auth.test", "", times=first_to_fail)
    workspace.fail(methods[first_to_fail], SERVER_ERROR)
    with start(workspace.env) as process:
        said = process.communicate(timeout=60)[1]
    assert said == "Error: Slack is having trouble. Start AdScope again in a minute.\n"


def test_postgresql_crashes_and_comes_back(workspace, monkeypatch):
    with own_postgresql() as (url, pg_ctl):
        monkeypatch.setenv("DATABASE_URL", url)
        with closing(open_database()) as db:
            scope = scopes.create(db, "default", DUE | {"channel": CHANNEL})
            add_account(db, scope)
            with running(workspace.env | WITH_HEALTH, hurried=True) as process:
                post = the_batch(workspace)
                workspace.reply_to(workspace.click(RAJ, post, "Approve"))

                pg_ctl("stop")
                assert health(process) == "the database is unavailable"
                workspace.ack_timeout = 1
                with pytest.raises(NotAcknowledgedError):
                    workspace.click(ZOE, post, "Flip")
                workspace.wait_for_message(ZOE, "nothing was saved")

                pg_ctl("start")
                workspace.ack_timeout = 10
                eventually(lambda: health(process) == "ok")
                workspace.reply_to(workspace.click(MIA, post, "Reject"), "Your ballot")
            assert {vote.rater for vote in votes.current(db, scope.id)} == {RAJ, MIA}
    assert len(workspace.posts(CHANNEL)) == 2
    assert any("vote_flip by UZOE in CADS failed" in line for line in errors_in(process))
    assert "made-up-password" not in process.log
