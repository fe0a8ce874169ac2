"""A large scheduled pull while people click, and an apply that is killed, repeated and undone.

python -m tests.benchmarks.google_ads [pull] [apply] [--rows N] [--queries N]

Real `adscope` processes talk to the loopback fakes of Google Ads and Slack. The fake's answers
are prepared before the clock starts. The search terms are made up.
"""

import argparse
import datetime as dt
import os
import random
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from sqlalchemy import update

from adscope.db.engine import Database, parse_url
from adscope.db.tables.google_ads import LinkRow
from adscope.services import scopes
from adscope.services.google_ads import links
from adscope.services.google_ads.pull import WINDOW
from adscope.sources.google_ads import terms
from tests.benchmarks.rig import (
    ADSCOPE,
    CHANNEL,
    RATERS,
    adscope,
    clicking,
    empty_database,
    next_batch,
    peak_megabytes,
    running_bot,
)
from tests.google_ads.account import CUSTOMER
from tests.google_ads.server import FakeGoogle
from tests.shop import exclude

WORDS = """oak pine walnut steel glass desk chair table shelf bench stool cabinet sofa bed lamp rug
    cheap best small large modern vintage folding corner standing office kitchen garden kids white
    black round buy sale delivery jobs free plans repair diy used rental review near london"""


@contextmanager
def linked_scope():
    """With 40 queries pulled, so that there is a batch to click on."""
    with tempfile.TemporaryDirectory() as folder, FakeGoogle(Path(folder)) as google:  # noqa: SIM117
        with empty_database() as url, closing(Database(parse_url(url))) as db:
            os.environ.update(google.env, DATABASE_URL=url)
            for word in WORDS.split()[:40]:
                google.account.term(f"{word} furniture")
            adscope(url, "link", CUSTOMER)
            adscope(url, "sync")
            yield google, url, db, scopes.named(db, "default")


def fill(account, rows, queries):
    rng, words, texts = random.Random(1), WORDS.split(), set()
    while len(texts) < queries:
        texts.add(" ".join(rng.sample(words, rng.randint(2, 5))))
    texts = sorted(texts)
    places = [account.term("", f"Campaign {n % 8}", f"Ad group {n}") for n in range(60)]
    places += [account.term("", "Performance Max", None)] * 6
    for number in range(rows - 40):
        clicks = int(rng.paretovariate(1.5)) if rng.random() < 0.1 else 0
        term = rng.choice(places) | {"text": texts[number % queries], "clicks": clicks}
        term["day"] -= dt.timedelta(rng.randrange(89))
        term |= {"cost": round(clicks * rng.uniform(0.2, 5), 2), "impressions": clicks + 3}
        account.terms.append(term | {"conversions": float(clicks > 0 and rng.random() < 0.05)})
    account.terms = [term for term in account.terms if term["text"]]


def prepare(db, google):
    """Have the fake work out its answers now."""
    google.answers, today = {}, google.account.now.date()
    with links.connect(db, CUSTOMER, None) as client:
        rows = terms.read(client, today - WINDOW, today, lambda _: None)
        terms.hidden_share(client, rows, today - WINDOW, today, bool)
    return rows


def timed_pull(db, google, slack, pane):
    """Make the day's pull due, and click five times a second until it is done."""
    with db.write() as session:
        session.execute(update(LinkRow).values(pull_day=None))
    google.events.clear()
    before = links.get(db, 1).pulled_at
    while not google.events:
        time.sleep(0.05)
    started = time.monotonic()
    with clicking(slack, pane) as acks:
        while links.get(db, 1).pulled_at == before:
            assert time.monotonic() - started < 900
            time.sleep(0.2)
    return time.monotonic() - started, acks


def pull(options):
    with linked_scope() as (google, url, db, scope):
        daily = {"channel": CHANNEL, "time": "00:00", "days": "all", "digest": "off"}
        scopes.configure(db, scope.id, daily)
        with db.write() as session:
            session.execute(update(LinkRow).values(pull_day=dt.date.max))
        fill(google.account, options.rows, options.queries)
        rows = prepare(db, google)
        print(f"{len(rows):,} rows, {len(set(rows.columns['query'])):,} queries")
        print(f"{'':<13}{'seconds':>8}{'peak MB':>9}{'clicks':>8}{'p50 ms':>8}{'slowest ms':>12}")
        with running_bot(url) as (slack, bot):
            pane = slack.wait_for_message(RATERS[0], "inclusion")
            for name in ("first pull", "next pull"):
                if name == "next pull":  # A day's worth of the rows is new.
                    for term in google.account.terms[40::90]:
                        term["text"] += " today"
                    prepare(db, google)
                seconds, acks = timed_pull(db, google, slack, pane)
                next_batch(slack)  # The batch that follows a pull is part of its cost in memory.
                median, slowest = 1000 * np.percentile(acks, [50, 100])
                clicks = f"{len(acks):>8}{median:>8.0f}{slowest:>12.0f}"
                print(f"{name:<13}{seconds:>8.1f}{peak_megabytes(bot.pid):>9}{clicks}", flush=True)


def apply(_):
    with linked_scope() as (google, url, db, scope):
        os.environ["GOOGLE_ADS_DAILY_OPERATIONS"] = "15000"
        account = google.account
        unwanted = [account.term(f"desk job {number}")["text"] for number in range(1200)]
        for number in range(300):
            account.term(f"buy desk {number}", f"Campaign {number % 3}", conversions=1.0)
        account.shared_list("Their own", ["used"], ["Desks"])
        account.keyword(account.ad_group("Campaign 0", "Oak"), "buy desk 0")
        adscope(url, "sync")
        exclude(db, scope, *unwanted)
        before = account.snapshot()

        def report(name, started):
            added = len(account.snapshot().keys() - before.keys())
            twice = len(google.writes) - len(set(google.writes))
            print(f"{name:<18}{time.monotonic() - started:>8.1f}{added:>22,}{twice:>12}")

        print(f"{'':<18}{'seconds':>8}{'added to the account':>22}{'sent twice':>12}")
        started = time.monotonic()
        # After Google has carried out the third write, and before it answers.
        google.on("written", None, None, lambda _: doomed.kill())
        doomed = subprocess.Popen([*ADSCOPE, "apply", "--yes"], stdout=subprocess.DEVNULL)
        assert doomed.wait() == -9
        report("apply, killed", started)
        for name, command in (("apply, repeated", "apply"), ("undo", "undo")):
            started = time.monotonic()
            adscope(url, command, "--yes")
            report(name, started)
        print("The repeat's time includes waiting for the killed process's lease to lapse.")
        print(f"The account ends as it began: {account.snapshot() == before}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("parts", nargs="*", metavar="pull|apply")
    parser.add_argument("--rows", type=int, default=300_000)
    parser.add_argument("--queries", type=int, default=100_000)
    chosen = parser.parse_args()
    for part in chosen.parts or ("pull", "apply"):
        {"pull": pull, "apply": apply}[part](chosen)
