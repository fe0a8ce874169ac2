"""Times the agreement statistics beside other libraries', and measures three real labellers.

python -m tests.benchmarks.agreement [DATA]

DATA is a folder with tasks/web-*.csv (KDD Cup 2005: query,relevant,rater1,rater2,rater3).
"""

import csv
import sys
from itertools import combinations
from pathlib import Path

import krippendorff
import numpy as np
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from adscope.core import agreement
from tests.benchmarks.rig import timed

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
    return np.median([timed(work) for _ in range(5)])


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
    if len(sys.argv) > 1:
        print("\ntask           items observed Fleiss interval    alpha Randolph AC1   Cohen")
        for path in sorted(Path(sys.argv[1]).glob("tasks/web-*.csv")):
            labellers(path)


if __name__ == "__main__":
    main()
