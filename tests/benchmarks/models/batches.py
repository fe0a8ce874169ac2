"""What batches are worth and what they take, through the services and a SQLite database."""

import csv
import io
import re
import shutil
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

from adscope.core.labels import Example, Vote
from adscope.db.engine import Database, parse_url
from adscope.db.migrate import upgrade
from adscope.db.tables.base import utcnow
from adscope.services import batches, clicks, imports, panes, scopes, scoring
from adscope.services.closing import close_batches
from tests.benchmarks.models.tasks import Task, print_table

LABELS = 10_000
SCOPE = 1


def spend(report):
    """A rater approves every row of five batches."""
    rows = []
    with TemporaryDirectory() as folder:
        _import(Path(folder, "report.db"), report.name, report.read_bytes())
        for model, selection in (
            ("hybrid", "balanced"),
            ("hybrid", "informative"),
            ("hybrid", "extremes"),
            ("thesis", "extremes"),
        ):
            copy = shutil.copy(Path(folder, "report.db"), Path(folder, model + selection))
            with closing(_open(copy)) as db:
                scopes.configure(db, SCOPE, {"model": model, "selection": selection})
                costs = np.zeros(2)
                for _ in range(5):
                    shown = panes.of_batch(db, SCOPE, batches.open_batch(db, SCOPE))
                    costs += [sum(row.cost or 0 for row in pane.rows) for pane in shown]
                    _approve(db, shown)
                rows.append([f"{model}, {selection}", *costs, costs.sum()])
    header = ["", "inclusion", "exclusion", "all"]
    print_table(f"Spend on the queries of {report.name}'s first five batches", header, rows)


def speed(tasks):
    rows = []
    with TemporaryDirectory() as folder:
        for size, labels in ((30_000, 1000), (30_000, LABELS), (300_000, LABELS)):
            path = Path(folder, f"{size}-{labels}.db")
            started = perf_counter()
            _import(path, "made-up.csv", made_up_report(tasks, size, labels))
            imported = perf_counter() - started
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                *seconds, peak = fresh.submit(time_batches, path).result()
            rows.append([size, labels, imported, *(f"{figure:.2f}" for figure in seconds), peak])
        header = ["queries", "labels", "import, s", "first batch, s", "next batch, s", "peak MB"]
        print_table("Building a batch in a new process", header, rows)
        _time_learning(Path(folder, f"30000-{LABELS}.db"))


def made_up_report(tasks, size, labels):
    """The tasks' shorter queries, with their labels and two more words. A tenth have clicks."""
    random = np.random.default_rng(0)
    pairs = (zip(task.corpus.texts, task.relevant, strict=True) for task in tasks)
    seeds = {text: good for pair in pairs for text, good in pair if len(text.split()) <= 6}
    texts, words = list(seeds), sorted({word for text in seeds for word in text.split()})
    queries = {}
    while len(queries) < size:
        seed, first, second = random.integers([len(texts), len(words), len(words)])
        queries[f"{texts[seed]} {words[first]} {words[second]}"] = seeds[texts[seed]]
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(["Search term", "Added/Excluded", "Clicks", "Cost"])
    for number, (text, good) in enumerate(queries.items()):
        status = "None" if number >= labels else "Added" if good else "Excluded"
        clicked = random.geometric(0.4) * (number % 10 == 0)
        writer.writerow([text, status, clicked, f"{clicked * 1.5:.2f}"])
    return out.getvalue().encode()


def time_batches(path):
    """From nothing, and again after twenty votes. Memory includes the bot's own libraries."""
    import bot.run  # noqa: F401

    seconds = []
    with closing(_open(path)) as db:
        for _ in range(2):
            started = perf_counter()
            batch_id = batches.open_batch(db, SCOPE)
            seconds.append(perf_counter() - started)
            _approve(db, panes.of_batch(db, SCOPE, batch_id))
    # The peak that `getrusage` gives would be the parent's.
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return *seconds, int(peak[1]) // 1024


def _time_learning(path):
    # Not at the top, where scikit-learn would count in the new process's memory.
    from tests.benchmarks.models.peers import minilm

    with closing(_open(path)) as db:
        shown = panes.of_batch(db, SCOPE, batches.open_batch(db, SCOPE))
        through_database = _approve(db, shown)
        with scoring.current(db, SCOPE) as learner:
            model = learner.model
    rows, targets, _ = model.evidence()
    truth = np.zeros(len(model.corpus), dtype=bool)
    truth[rows] = targets > 0.5
    task = Task("", model.corpus, truth)
    refit = median(_timed(minilm, task, rows, rows[:1]) for _ in range(5))
    unlabeled = np.setdiff1d(np.arange(len(truth)), rows)[:200].tolist()
    model.ranking()
    update = median(_timed(model.learn, row, Example(row % 2)) for row in unlabeled)
    read = _timed(model.ranking)
    streamed = model.ranking().rsv
    rebuilt = type(model)(model.corpus, model.examples)
    for each in (model, rebuilt):
        each.lean_on_background(0, 0)
    gap = np.abs(model.ranking().rsv - rebuilt.ranking().rsv).max()
    table = {
        "refitting the MiniLM peer": refit,
        "hybrid: the update": update,
        "hybrid: with reading the vote from the database": through_database,
        f"hybrid: settling 200 votes and scoring {len(streamed):,} queries": read,
    }
    figures = [[name, f"{1000 * took:.2f}", refit / took] for name, took in table.items()]
    print_table(f"Learning from one vote at {LABELS:,} labels", ["", "ms", "speed-up"], figures)
    print(f"Largest gap in RSV between streaming and a rebuild: {gap:.5f}")


def _timed(work, *arguments):
    started = perf_counter()
    work(*arguments)
    return perf_counter() - started


def _open(path):
    db = Database(parse_url(f"sqlite:///{path}"))
    upgrade(db)
    return db


def _import(path, name, content):
    with closing(_open(path)) as db:
        imports.import_files(db, "default", [(name, content)])


def _approve(db, shown):
    """Vote as the bot would take it, and close. Returns the median time to learn one vote."""
    seconds = []
    for row in (row for pane in shown for row in pane.rows):
        clicks.record(db, SCOPE, row.suggestion_id, "URATER", Vote.APPROVE, utcnow(), bool)
        seconds.append(_timed(scoring.learn, db, SCOPE))
    close_batches(db, SCOPE)
    return median(seconds)
