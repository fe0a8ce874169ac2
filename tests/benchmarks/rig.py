"""What the benchmarks share: made-up reports, scratch databases, a running bot and its memory."""

import csv
import io
import os
import random
import re
import subprocess
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from sqlalchemy import create_engine

from adscope.db.engine import parse_url
from bot.demo.world import SAMPLE
from bot.standin import StandIn

ADSCOPE = [sys.executable, "-m", "bot"]
RATERS = [f"URATER{number}" for number in range(25)]
CHANNEL = "CADS"
AD_GROUPS = 56
_HEADER = (
    "Search term,Match type,Added/Excluded,Campaign,Ad group,Keyword,Impr.,Interactions,Clicks,"
    "Currency code,Cost,Conversions,Campaign type"
)
_STATUS = {"relevant": "Added", "non-relevant": "Excluded", "watch": "None"}
_clicks = count()


def made_up_queries(seed=0):
    """Endless distinct (query, label): one of the sample's, with a common word or a rare one."""
    rng, seen = random.Random(seed), set()
    with (SAMPLE / "opinions.csv").open(encoding="utf-8", newline="") as file:
        sample = [(row["query"], row["label"]) for row in csv.DictReader(file)]
    common = [word for text, _ in sample for word in text.split()]
    rare = [rng.choice(common)[:4] + rng.choice(common)[-3:] + end for end in "aeos" * 10_000]
    while True:
        text, label = rng.choice(sample)
        words = text.split()
        extra = (rng.choice(common), rare[int(len(rare) * rng.random() ** 3)])
        for word in rng.choice([extra[:1], extra[1:], extra]):
            words.insert(rng.choice([0, len(words)]), word)
        if (text := " ".join(words)) not in seen:
            seen.add(text)
            yield text, label


def place(number):
    return f"Campaign {number % 8}", f"Ad group {number % AD_GROUPS}"


def made_up_report(queries, month="March", seed=0):
    """Shaped like a download: few clicks, 1 in 30 labeled, and 1 in 4 in a second ad group.

    A larger report starts with the queries of a smaller one that has the same seed.
    """
    rng, out = random.Random(month), io.StringIO()
    out.write(f'Search terms report\n"{month} 1, 2026 - {month} 30, 2026"\n{_HEADER}\n')
    writer = csv.writer(out)
    for number, (text, label) in enumerate(islice(made_up_queries(seed), queries)):
        status = "None" if number % 30 else _STATUS[label]
        for group in range(number, number + 1 + (number % 4 == 0)):
            clicks = int(rng.paretovariate(1.5)) if rng.random() < 0.1 else 0
            converted = clicks and label == "relevant" and rng.random() < 0.05
            writer.writerow(
                [
                    *(text, "Phrase match (close variant)", status),
                    *(*place(group), f"window {group % AD_GROUPS}"),
                    *(f"{clicks + int(rng.paretovariate(1.1)):,}", clicks, clicks, "USD"),
                    *(f"{clicks * rng.uniform(0.2, 20):.2f}", f"{converted:.2f}", "Search"),
                ]
            )
    return out.getvalue().encode()


@contextmanager
def empty_database(server=None):
    """The URL of a scratch SQLite file, or of a scratch database on a PostgreSQL server."""
    if not server:
        with TemporaryDirectory() as folder:
            yield f"sqlite:///{folder}/scratch.db"
        return
    url = parse_url(server).set(database=f"scratch_{uuid.uuid4().hex}")
    with create_engine(parse_url(server), isolation_level="AUTOCOMMIT").connect() as admin:
        admin.exec_driver_sql(f"CREATE DATABASE {url.database}")
        try:
            yield url.render_as_string(hide_password=False)
        finally:
            admin.exec_driver_sql(f"DROP DATABASE {url.database} WITH (FORCE)")


def adscope(url, *words, env=()):
    """Run a command to its end. Its output is dropped, unless it fails."""
    env = os.environ | dict(env) | {"DATABASE_URL": url}
    done = subprocess.run([*ADSCOPE, *map(str, words)], env=env, capture_output=True, text=True)
    assert not done.returncode, (words, done.stdout[-1000:], done.stderr)


@contextmanager
def running_bot(url, command=(*ADSCOPE, "run")):
    """A stand-in with the raters in it, and the process that is connected to it."""
    with StandIn() as slack:
        slack.wait_timeout = 900
        slack.add_channel("ads", [slack.add_user(id, id=id) for id in RATERS], id=CHANNEL)
        with subprocess.Popen(command, env=os.environ | slack.env | {"DATABASE_URL": url}) as bot:
            try:
                slack.wait_until_connected(timeout=60)
                yield slack, bot
                assert not slack.refusals, slack.refusals
            finally:
                bot.terminate()


def next_batch(slack):
    """Ask for a batch, and return its inclusion pane once both are posted."""
    before = len(slack.posts(CHANNEL))
    slack.command(RATERS[0], CHANNEL, "next")
    slack.wait_for(lambda: len(slack.posts(CHANNEL)) >= before + 2)
    return slack.posts(CHANNEL)[before]


@contextmanager
def clicking(slack, pane):
    """Raters vote just before, and five times a second meanwhile, so scores are never at hand.

    Yields the seconds to each acknowledgement.
    """
    seconds, done = [], Event()

    def click():
        turn, rater = divmod(next(_clicks), len(RATERS) - 1)
        button = ("Approve", "Flip")[(turn + rater) % 2]
        seconds.append(slack.click(RATERS[1 + rater], pane, button).seconds)

    def keep_clicking():
        while not done.wait(0.2):
            click()

    click()
    with ThreadPoolExecutor(1) as pool:
        clicker = pool.submit(keep_clicking)
        try:
            yield seconds
        finally:
            done.set()
        clicker.result()


def peak_megabytes(pid="self"):
    """Linux only. `getrusage` would count the memory of the process's parent."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) // 1024


def timed(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started
