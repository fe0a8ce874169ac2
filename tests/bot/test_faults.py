"""Real processes that are killed, stopped, cut off or out of disk."""

import csv
import io
import random
import re
import resource
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from sqlalchemy import text, update

from adscope.db.tables.base import utcnow
from adscope.db.tables.scopes import ClaimRow
from adscope.services import batches, closing, scopes, scoring, votes
from bot.scheduler import tick
from bot.standin import NotAcknowledgedError
from tests import reports
from tests.processes import running, start
from tests.team import CHANNEL, MIA, RAJ, ZOE, add_account, ask, queries_in

DUE = {"time": "00:00", "days": "all", "digest": "off"}


@pytest.fixture
def account(db, scope, workspace):
    add_account(db, scope)
    scopes.configure(db, scope.id, DUE)
    workspace.ack_timeout = 3


def exclusion_post(slack):
    slack.wait_until_connected()
    return slack.wait_for_message(RAJ, "Suggested for exclusion")


def recover(db, bot):
    """What the next process does, once the dead one's claims have run out."""
    with db.write() as session:
        session.execute(update(ClaimRow).values(held_until=utcnow()))
    tick(bot, utcnow())


@pytest.mark.parametrize("seed", range(2))
def test_a_kill_while_voting_loses_no_acknowledged_vote(db, scope, account, workspace, seed):
    acknowledged, enough, kill_at = set(), threading.Event(), random.Random(seed).randrange(1, 25)

    def vote(rater):
        with suppress(NotAcknowledgedError):
            for row, query in enumerate(queries_in(post)):
                workspace.click(rater, post, "Flip", row)
                acknowledged.add((rater, query))
                if len(acknowledged) >= kill_at:
                    enough.set()

    with running(workspace.env) as process, ThreadPoolExecutor(3) as raters:
        post = exclusion_post(workspace)
        scoring.scores(db, scope.id)
        raters.map(vote, [MIA, RAJ, ZOE])
        assert enough.wait(20)
        process.kill()
    assert acknowledged <= {(vote.rater, vote.query) for vote in votes.current(db, scope.id)}
    streamed = scoring.scores(db, scope.id).rsv
    scoring.forget(db, scope.id)
    assert scoring.scores(db, scope.id).rsv == pytest.approx(streamed, abs=1e-3)


@pytest.mark.parametrize("posts_before_the_kill", [1, 2])
def test_a_kill_while_posting_posts_nothing_twice(
    db, account, workspace, bot, posts_before_the_kill
):
    workspace.delay = 0.2
    with running(workspace.env) as process:
        workspace.wait_for(lambda: len(workspace.posts(CHANNEL)) >= posts_before_the_kill)
        process.kill()
    workspace.delay = 0
    recover(db, bot)
    assert [len(post.buttons("Flip")) for post in workspace.posts(CHANNEL)] == [10, 10]


def test_a_kill_while_closing_still_ends_in_the_outcome(db, account, workspace, bot):
    with running(workspace.env) as process:
        workspace.click(RAJ, exclusion_post(workspace), "Approve")
        workspace.delay = 0.2
        ask(workspace, MIA, "close", expect="Closed 1 batch")
        process.kill()
    workspace.delay = 0
    recover(db, bot)
    assert ["Closed" in post.plain for post in workspace.posts(CHANNEL)] == [True, True]
    assert "Exclude · votes: 1 exclude" in workspace.posts(CHANNEL)[1].plain


@pytest.mark.parametrize("seed", range(2))
def test_a_kill_at_any_moment_of_closing_decides_all_or_nothing(
    db, scope, account, workspace, bot, seed
):
    with running(workspace.env) as process:
        post = exclusion_post(workspace)
        for row in range(10):
            workspace.reply_to(workspace.click(RAJ, post, "Approve", row))
        workspace.command(MIA, CHANNEL, "close")
        time.sleep(random.Random(seed).uniform(0, 0.04))
        process.kill()
    decided = [query for query in reports.stored(db, scope).values() if query.decision]
    assert len(decided) == (0 if batches.open_ids(db, scope.id) else 10)
    closing.close_batches(db, scope.id)
    recover(db, bot)
    assert [post.plain.count("votes: 1") for post in workspace.posts(CHANNEL)] == [0, 10]


@pytest.mark.parametrize("moment", ["Reading", "Counted", "Loading"])
def test_a_killed_import_is_whole_or_absent_and_can_be_repeated(
    db, scope, adscope, tmp_path, moment
):
    report = tmp_path / "report.csv"
    report.write_bytes(reports.download(*(f"desk {n},Desks,Oak,None,1,2,0" for n in range(9000))))
    with start({}, "import", report) as process:
        next((line for line in process.stderr if moment in line), None)
        process.kill()
    assert len(list(csv.DictReader(io.StringIO(adscope("queries").stdout)))) in (0, 9000)
    assert adscope("import", report).exit_code == 0
    assert sum(query.cost for query in reports.stored(db, scope).values()) == 18000


def test_sigterm_lets_replies_in_flight_go_out(account, workspace):
    with running(workspace.env):
        post = exclusion_post(workspace)
        workspace.delay = 1
        acks = [workspace.click(rater, post, "Approve") for rater in (MIA, RAJ, ZOE)]
    assert all("Your ballot" in workspace.reply_to(ack).plain for ack in acks)


def test_the_bot_reconnects_when_slack_drops_the_socket(db, scope, account, workspace):
    with running(workspace.env):
        post = exclusion_post(workspace)
        workspace.disconnect()
        workspace.wait_for(lambda: len(workspace.calls_to("apps.connections.open")) > 1)
        workspace.wait_until_connected()
        workspace.click(RAJ, post, "Approve")
    assert len(votes.current(db, scope.id)) == 1


def test_a_full_disk_refuses_the_vote_aloud_and_then_recovers(db, scope, account, workspace):
    if not db.is_sqlite:
        pytest.skip("the limit on file sizes binds only a database inside the process")
    with running(workspace.env) as process:
        post = exclusion_post(workspace)
        unlimited = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, unlimited[1]))
        with pytest.raises(NotAcknowledgedError):
            workspace.click(RAJ, post, "Approve")
        workspace.wait_for_message(RAJ, "nothing was saved")
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, unlimited)
        workspace.click(RAJ, post, "Flip")
    assert [vote.vote for vote in votes.current(db, scope.id)] == ["flip"]
    assert workspace.bot_token not in process.log


def test_the_bot_carries_on_after_postgresql_drops_every_connection(db, scope, account, workspace):
    if db.is_sqlite:
        pytest.skip("SQLite has no server")
    with running(workspace.env), db.read() as session:
        post = exclusion_post(workspace)
        session.execute(
            text(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
                "WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )
        )
        workspace.click(RAJ, post, "Approve")
    assert len(votes.current(db, scope.id)) == 1


def test_three_processes_share_many_scopes_and_raters(db, workspace):
    teams = {}
    for number in range(50):
        raters = [workspace.add_user(f"rater {number}-{seat}") for seat in range(4)]
        channel = workspace.add_channel(f"team-{number}", raters)
        teams[channel] = scopes.create(db, channel, DUE | {"channel": channel}), raters
        add_account(db, teams[channel][0], ["oak desk", "desk jobs"])
    with ExitStack() as stack, ThreadPoolExecutor(8) as pool:
        bots = list(pool.map(lambda _: stack.enter_context(running(workspace.env)), range(3)))
        workspace.wait_until_connected(3)
        workspace.wait_for(lambda: all(len(workspace.posts(each)) >= 2 for each in teams), 120)
        ballots = [(r, workspace.posts(each)[0]) for each, (_, team) in teams.items() for r in team]
        for ack in list(pool.map(lambda ballot: workspace.click(*ballot, "Flip"), ballots)):
            workspace.reply_to(ack, "Your ballot")
        for channel, (_, raters) in list(teams.items())[::10]:
            # Slack's connections take turns, so each process answers once.
            why = {ask(workspace, raters[0], "why oak jobs", channel, "RSV").plain for _ in bots}
            assert len(why) == 1
        for process in bots:
            peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            assert int(peak[1]) < 450_000
    for channel, (scope, _) in teams.items():
        assert len(workspace.posts(channel)) == 2
        assert len(batches.open_ids(db, scope.id)) == 1
        assert len(votes.current(db, scope.id)) == 4
