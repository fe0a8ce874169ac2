"""Times acknowledgements while 25 raters click at once and Slack takes 1 s over each reply.

python -m tests.benchmarks.clicks [--report FILE] [--database-url URL] [--rounds N]

A real `adscope run` process takes turns with a bare Bolt listener that inserts one row in the
same database. Each rater looks for their row the moment their click is acknowledged.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_sdk import WebClient
from sqlalchemy import create_engine, text

from adscope.db.engine import Database, configured_url, parse_url
from bot.app import LISTENER_THREADS
from bot.demo.world import SAMPLE
from bot.standin import StandIn

RATERS = [f"URATER{number}" for number in range(25)]
CHANNEL = "CADS"
ROOT = Path(__file__).parents[2]


def bare_listener():
    """The least a bot can do, with AdScope's own connections, threads and reply pool."""
    db = Database(configured_url())
    with db.write() as session:
        session.execute(text("CREATE TABLE bare_clicks (rater TEXT, value TEXT)"))
    client = WebClient(os.environ.pop("SLACK_BOT_TOKEN"), os.environ["SLACK_API_URL"])
    app, replies = App(client=client, process_before_response=True), ThreadPoolExecutor(32)

    @app.action(re.compile(".*"))
    def store(ack, body, action, respond):
        with db.write() as session:
            row = {"rater": body["user"]["id"], "value": action["value"]}
            session.execute(text("INSERT INTO bare_clicks VALUES (:rater, :value)"), row)
        ack()
        replies.submit(respond, "Saved", response_type="ephemeral", replace_original=False)

    SocketModeHandler(app, os.environ["SLACK_APP_TOKEN"], concurrency=LISTENER_THREADS).start()


@contextmanager
def empty_database(server):
    if not server:
        with tempfile.TemporaryDirectory() as folder:
            yield f"sqlite:///{folder}/clicks.db"
        return
    url = parse_url(server).set(database=f"clicks_{uuid.uuid4().hex}")
    with create_engine(parse_url(server), isolation_level="AUTOCOMMIT").connect() as admin:
        admin.exec_driver_sql(f"CREATE DATABASE {url.database}")
        try:
            yield url.render_as_string(hide_password=False)
        finally:
            admin.exec_driver_sql(f"DROP DATABASE {url.database} WITH (FORCE)")


@contextmanager
def workspace_with(env, *arguments):
    """A stand-in with the raters in it, and a Python process connected to it."""
    with StandIn() as slack:
        slack.add_channel("ads", [slack.add_user(id, id=id) for id in RATERS], id=CHANNEL)
        process = subprocess.Popen([sys.executable, *arguments], env=env | slack.env, cwd=ROOT)
        try:
            slack.wait_until_connected(timeout=60)
            yield slack
            assert not slack.refusals, slack.refusals
        finally:
            process.terminate()
            process.wait()


def click_at_once(slack, pane, number, count_rows):
    """Round `number`: each rater's seconds to an acknowledgement, and whether the row was there."""
    together = threading.Barrier(len(RATERS))

    def click(index):
        rater, button = RATERS[index], ("Approve", "Approve", "Reject", "Flip")[index % 4]
        together.wait()
        ack = slack.click(rater, pane, button, number % len(pane.buttons(button)))
        return ack.seconds, count_rows(rater) == number + 1

    with ThreadPoolExecutor(len(RATERS)) as pool:
        return list(pool.map(click, range(len(RATERS))))


def counter(engine, rows):
    def count(rater):
        with engine.connect() as connection:
            query = text(f"SELECT count(*) FROM {rows} rater = :rater")
            return connection.scalar(query, {"rater": rater})

    return count


def main(options):
    with ExitStack() as stack:
        url = stack.enter_context(empty_database(options.database_url))
        env = os.environ | {"DATABASE_URL": url}
        for words in (["import", options.report.resolve()], ["config", f"channel={CHANNEL}"]):
            command = [sys.executable, "-m", "bot", *words]
            subprocess.run(command, env=env, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
        ours = stack.enter_context(workspace_with(env, "-m", "bot", "run"))
        bare = stack.enter_context(workspace_with(env, "-m", __spec__.name, "--bare"))
        engine = create_engine(parse_url(url), pool_size=len(RATERS))
        stack.callback(engine.dispose)

        ours.command(RATERS[0], CHANNEL, "next")
        ours.wait_for(lambda: len(ours.posts(CHANNEL)) >= 2, timeout=120)
        pane = ours.posts(CHANNEL)[0]
        contenders = {
            "adscope run": (ours, counter(engine, "clicks WHERE state = 'counted' AND")),
            "bare listener": (bare, counter(engine, "bare_clicks WHERE")),
        }
        ours.delay = bare.delay = 1.0
        results = {name: [] for name in contenders}
        for number in range(options.rounds):
            for name, (slack, count_rows) in contenders.items():
                results[name] += click_at_once(slack, pane, number, count_rows)
                # Its replies must all be out, or they would slow the other one down.
                due = (number + 1) * len(RATERS)
                slack.wait_for(lambda s=slack, due=due: len(s.calls_to("response_url")) >= due)
                time.sleep(0.3)

    print(f"{'':<14}{'clicks':>7}{'p50':>9}{'p99':>9}{'slowest':>9}  committed when acknowledged")
    for name, clicks in results.items():
        seconds, committed = zip(*clicks, strict=True)
        figures = "".join(f"{1000 * s:>6.0f} ms" for s in np.percentile(seconds, [50, 99, 100]))
        print(f"{name:<14}{len(clicks):>7}{figures}  {sum(committed)} of {len(clicks)}")
    return not all(committed for clicks in results.values() for _, committed in clicks)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--report", type=Path, default=SAMPLE / "search-terms.csv")
    parser.add_argument("--database-url", help="a PostgreSQL server to make a scratch database on")
    parser.add_argument("--rounds", type=int, default=12)
    parser.add_argument("--bare", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    sys.exit(bare_listener() if options.bare else main(options))
