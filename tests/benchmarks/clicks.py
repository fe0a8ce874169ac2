"""Times acknowledgements while 25 raters click at once and Slack takes 1 s over each reply.

python -m tests.benchmarks.clicks [--report FILE] [--database-url URL] [--rounds N]

A real `adscope run` process takes turns with a bare Bolt listener that inserts one row in the
same database. Each rater looks for their row the moment their click is acknowledged.
"""

import argparse
import os
import re
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_sdk import WebClient
from sqlalchemy import create_engine, text

from adscope.db.engine import Database, configured_url, parse_url
from bot.app import LISTENER_THREADS
from bot.demo.world import SAMPLE
from tests.benchmarks.rig import CHANNEL, RATERS, adscope, empty_database, next_batch, running_bot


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
        adscope(url, "import", options.report)
        # No daily batch: it would still be in the making when the clicks on the other begin.
        adscope(url, "config", f"channel={CHANNEL}", "time=23:59")
        ours, _ = stack.enter_context(running_bot(url))
        bare, _ = stack.enter_context(
            running_bot(url, [sys.executable, "-m", __spec__.name, "--bare"])
        )
        engine = create_engine(parse_url(url), pool_size=len(RATERS))
        stack.callback(engine.dispose)

        pane = next_batch(ours)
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
