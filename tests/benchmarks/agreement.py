"""Times the agreement report and its statistics, and measures three real labellers.

python -m tests.benchmarks.agreement [DATA]

DATA is a folder with tasks/web-*.csv (KDD Cup 2005: query,relevant,rater1,rater2,rater3).
"""

import csv
import datetime as dt
import os
import subprocess
import sys
import tempfile
import time
from itertools import combinations
from pathlib import Path

import krippendorff
import numpy as np
from sklearn.metrics import cohen_kappa_score
from sqlalchemy import insert
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from adscope.core import agreement
from adscope.core.labels import Side, Vote
from adscope.db.migrate import open_database
from adscope.db.tables.base import utcnow
from adscope.db.tables.queries import QueryRow
from adscope.db.tables.voting import BatchRow, ClickRow, ClickState, SuggestionRow
from adscope.services import scopes
from adscope.services.agreement import report

RATERS, VOTES, ABSENT = 25, 100_000, -1


def simulate(queries):
    """A row for each query and a column for each rater, with VOTES cells filled in."""
    random = np.random.default_rng(0)
    shape = (queries, RATERS)
    truth = random.choice(3, (queries, 1), p=[0.7, 0.1, 0.2])
    table = np.where(random.random(shape) < 0.75, truth, random.integers(3, size=shape))
    table.flat[random.permutation(table.size)[VOTES:]] = ABSENT
    return table


def as_ratings(table, classes=3):
    item, rater = np.nonzero(table != ABSENT)
    return agreement.Ratings(item, rater, table[item, rater], classes)


def ours(table):
    ratings = as_ratings(table)
    team = agreement.team(ratings)
    cohen = [pair.cohen for pair in agreement.pairs(ratings)]
    return [team.fleiss, team.randolph, team.alpha, *cohen]


def peers(table):
    counts = aggregate_raters(table, n_cat=3)[0]
    return [
        fleiss_kappa(counts),
        fleiss_kappa(counts, method="randolph"),
        krippendorff.alpha(value_counts=counts, level_of_measurement="nominal"),
        *(cohen_kappa_score(first, second) for first, second in combinations(table.T, 2)),
    ]


def seconds(work):
    """The median of five runs."""
    times = []
    for _ in range(5):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return np.median(times)


def store(db, scope, table):
    """The votes as closed batches of twenty, spread over a year."""
    batches = len(table) // 20
    times = [utcnow() - dt.timedelta(365 * (1 - n / batches)) for n in range(batches)]
    batch = {"scope_id": scope.id, "channel": "C1", "threshold": 0, "early": False, "shown": True}
    suggestion = {"rsv": 0, "drivers": [], "close_call": False}
    cast = as_ratings(table)
    rows = {
        QueryRow: [{"scope_id": scope.id, "text": f"query {n}"} for n in range(len(table))],
        BatchRow: [batch | {"created_at": at, "closed_at": at} for at in times],
        SuggestionRow: [
            suggestion | {"batch_id": n // 20 + 1, "query_id": n + 1, "side": list(Side)[n % 2]}
            for n in range(len(table))
        ],
        ClickRow: [
            {"suggestion_id": n + 1, "rater": f"U{rater}", "vote": list(Vote)[choice]}
            | {"clicked_at": times[n // 20], "state": ClickState.COUNTED}
            for n, rater, choice in np.c_[cast.item, cast.rater, cast.choice].tolist()
        ],
    }
    with db.write() as session:
        for kind, values in rows.items():
            session.execute(insert(kind), values)


def time_report(table):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DATABASE_URL"] = f"sqlite:///{folder}/votes.db"
        db = open_database()
        scope = scopes.ensure(db, "default")
        store(db, scope, table)
        command = [sys.executable, "-m", "bot", "agreement", "--json"]
        service = seconds(lambda: report(db, scope, None))
        whole = seconds(lambda: subprocess.run(command, check=True, capture_output=True))
        db.close()
    print(f"{len(table):>8,} {service:>9.2f} s {whole:>16.2f} s")


def labellers(path):
    with path.open(encoding="utf-8", newline="") as file:
        table = np.array([[int(row[f"rater{n}"]) for n in "123"] for row in csv.DictReader(file)])
    ratings = as_ratings(table, classes=2)
    team, (low, high) = agreement.team(ratings), agreement.intervals(ratings)["fleiss"]
    cohen = " ".join(f"{pair.cohen:.3f}" for pair in agreement.pairs(ratings))
    print(
        f"{path.stem:<14} {team.items:>5} {team.observed:>8.3f} {team.fleiss:>6.3f} "
        f"{low:.3f}-{high:.3f} {team.alpha:.3f} {team.randolph:>8.3f} {team.ac1:.3f} {cohen}"
    )


def main():
    # statsmodels needs every rater on every query.
    full = simulate(VOTES // RATERS)
    np.testing.assert_allclose(ours(full), peers(full), atol=1e-9)
    mine, theirs = seconds(lambda: ours(full)), seconds(lambda: peers(full))
    print(f"{RATERS} raters, {VOTES:,} votes. Fleiss, Randolph, alpha and every pair's Cohen:")
    print(f"AdScope {mine * 1e3:.1f} ms, peers {theirs * 1e3:.0f} ms, {theirs / mine:.0f}x")
    print("\n queries  the report  adscope agreement   (from SQLite, intervals included)")
    for table in (full, simulate(20_000)):
        time_report(table)
    if len(sys.argv) > 1:
        print("\ntask           items observed Fleiss interval    alpha Randolph AC1   Cohen")
        for path in sorted(Path(sys.argv[1]).glob("tasks/web-*.csv")):
            labellers(path)


if __name__ == "__main__":
    main()
