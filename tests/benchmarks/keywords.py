"""The experiment of Wu et al. (2009) on two real corpora, and the default source on a real report.

    apt-get install dict-gcide wordnet-base
    python -m tests.benchmarks.keywords [DATA_FOLDER] [--development]

SQLite's full-text search is the search engine, and the truth gives the ten answers. Each method
that asks puts its Relevant answers first and the others last. DATA_FOLDER holds reports/solar.csv.
"""

import argparse
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from adscope.core.keywords import features, ranking
from adscope.core.keywords.snippets import Snippet
from adscope.core.keywords.study import study
from adscope.core.settings import Settings
from adscope.core.ted import Design
from adscope.sources.encoder import Encoder
from adscope.sources.search.providers import BUDGET, Brave
from adscope.sources.search.web import Web
from tests.benchmarks import keyword_corpora
from tests.search import Ledger

CUTS = (20, 100, 200)
PAGE = 20
MU = 1e-4
# The paper gives neither a width nor a form of kernel regression. Of widths from 0.5 to 8, with
# ridge regression or a weighted mean, its method did best on the development seeds about here.
WIDTH = 3.0


class Engine:
    def __init__(self, pages):
        self.db, self.lock = sqlite3.connect(":memory:", check_same_thread=False), threading.Lock()
        self.db.execute("CREATE VIRTUAL TABLE pages USING fts5(title, body, tokenize = porter)")
        self.db.executemany("INSERT INTO pages VALUES (?, ?)", pages)

    def hits(self, query, count, skip=0):
        sql = "SELECT rowid, * FROM pages WHERE pages MATCH ? ORDER BY rank LIMIT ? OFFSET ?"
        with self.lock:
            rows = self.db.execute(sql, (f'"{query}"', count, skip)).fetchall()
        return [Snippet(str(row), f"{title} | {body}") for row, title, body in rows]


class AsInThePaper:
    """400 hits, IDF from the other seeds, and a search for every candidate."""

    def __init__(self, engine, others):
        self.engine, self.others = engine, others

    def document(self, seed):
        return self.engine.hits(seed, 400)

    def background(self):
        return [self.engine.hits(other, 100) for other in self.others]

    def search(self, terms):
        return {term: self.engine.hits(term, PAGE) for term in terms}


def within_budget(engine):
    """The product's own web source, with Brave's paging and no network."""

    class Local(Brave):
        def _fetch(self, query, number):
            return engine.hits(query, PAGE, PAGE * (number - 1))

    return Web(Local("local", BUDGET, rate=1e6), Ledger(BUDGET))


def precision(scores, truth, asked=()):
    scores, asked = np.array(scores, dtype=float), list(asked)
    scores[asked] = np.where(truth[asked], np.inf, -np.inf)
    in_order = truth[np.argsort(-scores, kind="stable")]
    return [100 * in_order[:cut].sum() / cut for cut in CUTS]


def baselines(sheet, truth):
    five = ranking.standardised({name: sheet.features[name] for name in features.PAPER})
    kernel = ranking.gaussian(np.column_stack(list(five.values())), WIDTH)

    def regress(rows, labels):
        return kernel[:, rows] @ labels / kernel[:, rows].sum(axis=1)

    def asking(rows):
        return precision(regress(rows, truth[rows]), truth, rows)

    ends, random = [*range(5), *range(-5, 0)], np.random.default_rng(0)
    draws = [random.choice(len(truth), 10, replace=False) for _ in range(100)]
    return {
        "initial ranking (TF-IDF)": precision(sheet.features["tfidf"], truth),
        "pseudo-relevance feedback": precision(regress(ends, np.repeat([1, 0], 5)), truth),
        "random sampling": np.mean([asking(rows) for rows in draws], axis=0),
        "the paper's TED": asking(Design(kernel, MU).pick(10)),
    }


def ours(seed, sheet, truth, rounds):
    ranker, answers = ranking.Ranker(seed, sheet), {}
    for _ in range(rounds):
        answers |= {row: bool(truth[row]) for row in ranker.questions(answers, range(len(truth)))}
    return precision(ranker.scores(answers), truth)


def trial(collection, engine, encoder, seed, seeds):
    def judged(source, longest):
        sheet = study(seed, source, encoder.encode, longest=longest)
        return sheet, np.array([collection.is_relevant(seed, text) for text in sheet.texts])

    paper = AsInThePaper(engine, [other for other in seeds if other != seed])
    sheet, truth = judged(paper, longest=1)
    results = baselines(sheet, truth) | {
        "ours, no answers": ours(seed, sheet, truth, 0),
        "ours": ours(seed, sheet, truth, 1),
        "ours, ten more": ours(seed, sheet, truth, 2),
        "best possible": precision(truth, truth),
    }
    if collection.judges_phrases:
        results["ours, with phrases"] = ours(seed, *judged(paper, longest=3), 1)
        shipped = judged(within_budget(engine), longest=3)
        results[f"ours, phrases, {BUDGET} requests"] = ours(seed, *shipped, 1)
    return results


def experiment(name, collection, encoder, development):
    engine, results = Engine(collection.pages), defaultdict(list)
    seeds = collection.development if development else collection.reported
    for seed in seeds:
        for method, found in trial(collection, engine, encoder, seed, seeds).items():
            results[method].append(found)
    print(f"\n{name}: {len(collection.pages):,} pages, {len(seeds)} seeds")
    print(f"{'precision, %':<32}" + "".join(f"{f'at {cut}':>8}" for cut in CUTS))
    for method, found in results.items():
        print(f"{method:<32}" + "".join(f"{mean:>8.1f}" for mean in np.mean(found, axis=0)))
    at_100 = {method: np.array(found)[:, 1] for method, found in results.items()}
    wrong = {method: 100 - found.mean() for method, found in at_100.items()}
    left = wrong["ours"] / wrong["pseudo-relevance feedback"]
    lead = at_100["ours"] - at_100["the paper's TED"]
    print(
        f"At 100, ours has {left:.0%} of pseudo-relevance feedback's irrelevant terms. It leads "
        f"the paper's TED by {lead.mean():.1f} ± {lead.std(ddof=1) / len(lead) ** 0.5:.1f} points "
        f"(standard error), and on {(lead > 0).sum()} seeds."
    )


def default_source(report, folder):
    def adscope(*words, **options):
        environment = os.environ | {
            "DATABASE_URL": f"sqlite:///{folder}/a.db",
            "ADSCOPE_SEARCH": "",
        }
        command = [sys.executable, "-m", "bot", *words]
        return subprocess.run(command, env=environment, capture_output=True, check=True, **options)

    adscope("import", report)
    seconds = []
    for _ in range(3):
        started = time.perf_counter()
        adscope("keywords", "solar panels", "--ask", input=b"q\n")
        seconds.append(time.perf_counter() - started)
    top = [
        each["keyword"] for each in json.loads(adscope("keywords", "solar panels", "--json").stdout)
    ]
    new = sum("solar" not in keyword and "panel" not in keyword for keyword in top)
    print(f"\n“solar panels” on {report.name}, in a fresh process")
    print(f"To the first question and out again: {np.median(seconds):.1f} s (median of three)")
    print(f"With neither word: {new} of the top {len(top)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path)
    parser.add_argument("--development", action="store_true", help="the seeds to tune on")
    arguments = parser.parse_args()
    encoder = Encoder(Settings.encoder)
    with tempfile.TemporaryDirectory() as folder:
        debian = keyword_corpora.debian(Path(folder))
        experiment("Debian's packages, by their tags", debian, encoder, arguments.development)
        webster = keyword_corpora.dictionary()
        experiment("Webster's dictionary, by WordNet", webster, encoder, arguments.development)
        if arguments.data:
            default_source(arguments.data / "reports" / "solar.csv", folder)


if __name__ == "__main__":
    main()
