"""The models and batches beside their peers.

    python -m tests.benchmarks.models TASKS [--report REPORT] [--only PART ...]

TASKS is a folder of CSV files with the columns `query,relevant`. REPORT is a search terms report
with costs. It needs the `benchmark` extra and the real encoder, and takes about five minutes.
"""

import argparse
from pathlib import Path

from tests.benchmarks.models import accuracy, batches, comparisons
from tests.benchmarks.models.tasks import read_tasks

PARTS = {
    "six-fold": accuracy.six_fold,
    "active": accuracy.active,
    "thesis": comparisons.run,
    "speed": batches.speed,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tasks", type=Path)
    parser.add_argument("--report", type=Path)
    parser.add_argument("--only", nargs="+", choices=[*PARTS, "spend"], default=[*PARTS, "spend"])
    arguments = parser.parse_args()
    tasks = read_tasks(arguments.tasks)
    if not tasks:
        parser.error(f"{arguments.tasks} holds no CSV file")
    for name, part in PARTS.items():
        if name in arguments.only:
            part(tasks)
    if arguments.report and "spend" in arguments.only:
        batches.spend(arguments.report)


if __name__ == "__main__":
    main()
