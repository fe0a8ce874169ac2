"""How well twenty exclusion phrases do, and how long they take.

    python -m tests.benchmarks.phrases DATA_FOLDER [quality|speed]

Quality: 300 random labels are imported, and the phrases are counted on the unlabeled rest; the
mean of five draws. The peer is a greedy cover of the non-relevant labels that hits no relevant one.
Speed: `adscope run` answers `/adscope phrases` twice, while a rater keeps clicking.
"""

import os
import re
import sys
import threading
from collections import defaultdict
from contextlib import closing, contextmanager
from pathlib import Path
from subprocess import Popen, run
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import numpy as np

from adscope.core.labels import Match, Side, Status
from adscope.core.matching import Blocklist, Negative, words
from adscope.core.reports import Report, Row, Rows
from adscope.db.engine import Database, parse_url
from adscope.db.migrate import upgrade
from adscope.services import imports, phrases, scopes
from bot.standin import StandIn
from tests.benchmarks.models.batches import made_up_report
from tests.benchmarks.models.tasks import print_table, read_tasks

LABELS, PHRASES, DRAWS = 300, 20, 5
TARGET_TASKS = ("bank-cards", "bank-mixed", "furniture", "insurance")
RATER, CHANNEL = "URATER", "CADS"


@contextmanager
def empty_database():
    with TemporaryDirectory() as folder:
        url = f"sqlite:///{folder}/phrases.db"
        with closing(Database(parse_url(url))) as db:
            upgrade(db)
            yield db, url


def greedy_cover(labels):
    holders = defaultdict(set)
    for text in labels:
        parts = words(text)
        for length in (1, 2, 3):
            for start in range(len(parts) - length + 1):
                holders[" ".join(parts[start : start + length])].add(text)
    safe = {gram: held for gram, held in holders.items() if not any(map(labels.get, held))}
    chosen, covered = [], set()
    for _ in range(PHRASES):
        chosen.append(max(safe, key=lambda gram: len(safe[gram] - covered)))
        covered |= safe[chosen[-1]]
    return chosen


def draw(db, scope_id, truth, seed):
    """For each method, the percentages of non-relevant and of relevant queries blocked."""
    texts = list(truth)
    drawn = np.random.default_rng(seed).permutation(len(texts))[:LABELS]
    labels = {texts[row]: truth[texts[row]] for row in drawn}
    status = {True: Status.ADDED, False: Status.EXCLUDED, None: None}
    rows = Rows.of(Row(text, status=status[labels.get(text)]) for text in texts)
    earlier = [each.id for each in imports.listing(db, scope_id)]
    taken = imports.take_in(db, scope_id, [Report("task", rows=rows)], replacing=earlier)
    assert not taken.outcome.notes, taken.outcome.notes
    ours = phrases.discover(db, scope_id, [Side.EXCLUDE], PHRASES).phrases
    thesis = phrases.as_in_the_thesis(db, scope_id, PHRASES).phrases
    unlabeled = [text for text in texts if text not in labels]
    relevant = np.array([truth[text] for text in unlabeled])
    for chosen in (
        [each.term.text for each in phrases.with_forms_listed(ours, PHRASES)],
        greedy_cover(labels),
        [each.term.text for each in thesis if each.term.side is Side.EXCLUDE],
    ):
        blocking = Blocklist(Negative(text, Match.PHRASE) for text in chosen).blocking
        blocked = np.array([bool(blocking(text)) for text in unlabeled])
        yield 100 * blocked[~relevant].mean(), 100 * blocked[relevant].mean()


def quality(tasks):
    found = {}
    with empty_database() as (db, _):
        for task in tasks:
            truth = dict(zip(task.corpus.texts, task.relevant.tolist(), strict=True))
            scope_id = scopes.ensure(db, task.name).id
            draws = [list(draw(db, scope_id, truth, seed)) for seed in range(DRAWS)]
            found[task.name] = np.mean(draws, axis=0)
    for title, wanted in (("mean of the first four", True), ("mean of the others", False)):
        if group := [found[task.name] for task in tasks if (task.name in TARGET_TASKS) == wanted]:
            found[title] = np.mean(group, axis=0)
    print_table(
        "Non-relevant / relevant queries blocked, %",
        ["task", "AdScope", "greedy cover", "thesis"],
        [[name, *(f"{a:.1f} / {b:.1f}" for a, b in pairs)] for name, pairs in found.items()],
    )


def time_in_slack(slack):
    """Seconds for each answer, and the slowest acknowledgement of a click meanwhile."""

    def answer():
        started = perf_counter()
        slack.reply_to(slack.command(RATER, CHANNEL, "phrases"), "to include")
        return perf_counter() - started

    cold = answer()
    slack.command(RATER, CHANNEL, "next")
    pane = slack.wait_for_message(RATER, "Approve")
    acks, done = [], threading.Event()

    def keep_clicking():
        while not done.is_set():
            acks.append(slack.click(RATER, pane, ("Approve", "Flip")[len(acks) % 2]).seconds)
            sleep(0.2)

    clicker = threading.Thread(target=keep_clicking)
    clicker.start()
    warm = answer()
    done.set()
    clicker.join()
    return cold, warm, max(acks)


def speed(tasks):
    rows = []
    for size in (30_000, 300_000):
        with empty_database() as (db, url), StandIn() as slack:
            report = made_up_report(tasks, size, size // 30)
            scope_id = imports.import_files(db, "default", [("made-up.csv", report)]).scope_id
            scopes.configure(db, scope_id, {"channel": CHANNEL, "time": "23:59", "digest": "off"})
            env, adscope = os.environ | {"DATABASE_URL": url}, [sys.executable, "-m", "bot"]
            seconds = []
            for command in ("phrases --json", "export --format editor --keywords --dry-run"):
                started = perf_counter()
                run([*adscope, *command.split()], env=env, check=True, capture_output=True)
                seconds.append(perf_counter() - started)
            slack.wait_timeout = 120
            slack.add_channel("ads", [slack.add_user("rater", id=RATER)], id=CHANNEL)
            with Popen([*adscope, "run"], env=env | slack.env) as bot:
                try:
                    slack.wait_until_connected()
                    seconds += time_in_slack(slack)
                    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{bot.pid}/status").read_text())
                finally:
                    bot.terminate()
            rows.append([size, *(f"{each:.2f}" for each in seconds), int(peak[1]) // 1024])
    header = ["queries", "CLI phrases", "CLI export", "Slack, first", "again", "slowest click"]
    print_table("Seconds, and the bot's peak memory", [*header, "MB"], rows)


if __name__ == "__main__":
    folder, *parts = sys.argv[1:]
    all_tasks = read_tasks(Path(folder, "tasks"))
    for part in parts or ("quality", "speed"):
        {"quality": quality, "speed": speed}[part](all_tasks)
