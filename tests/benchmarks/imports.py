"""Reading and storing a report, beside pandas.read_csv and to_sql on the same file.

    python -m tests.benchmarks.imports [ROWS ...]

Each run is a fresh process and an empty SQLite database in WAL mode. Libraries are loaded before
the clock starts, on both sides. Scoring the queries is not included. The best of three is shown.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def prepare_adscope(report, database):
    from adscope.db.engine import Database, parse_url
    from adscope.db.migrate import upgrade
    from adscope.services import imports
    from adscope.sources.reports.reader import read_report

    db = Database(parse_url(f"sqlite:///{database}"))
    upgrade(db)
    read_report("warm", b'"May 1, 2020 - May 2, 2020"\nSearch term,Cost\nsome words,1.50\n')

    def reports():
        yield read_report(report.name, report.read_bytes())

    return lambda: imports.store(db, "default", reports())


def prepare_pandas(report, database):
    import sqlite3

    import pandas

    connection = sqlite3.connect(database)
    connection.execute("PRAGMA journal_mode = WAL")
    return lambda: pandas.read_csv(report, skiprows=2, thousands=",").to_sql("terms", connection)


def run_one(tool, report):
    with tempfile.TemporaryDirectory() as folder:
        work = globals()[f"prepare_{tool}"](Path(report), f"{folder}/bench.db")
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    # Not `rig.peak_megabytes`: importing that loads the bot, which would count in the peak.
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    print(json.dumps([wall, cpu, int(peak[1]) // 1024]))


def measure(report):
    runs = {"adscope": [], "pandas": []}
    for _ in range(3):
        for tool, results in runs.items():
            command = [sys.executable, "-m", __spec__.name, "--one", tool, str(report)]
            results.append(json.loads(subprocess.check_output(command)))
    return [[min(figure) for figure in zip(*results, strict=True)] for results in runs.values()]


def main(sizes):
    # Not at the top, where every run would have to load the bot.
    from tests.benchmarks.rig import made_up_report

    print("     rows  AdScope s  pandas s  ratio  CPU ratio  growth  peak MB")
    first = None
    for rows in sizes:
        with tempfile.TemporaryDirectory() as folder:
            report = Path(folder, "report.csv")
            report.write_bytes(made_up_report(rows * 4 // 5))
            ours, theirs = measure(report)
        first = first or ours[0]
        print(
            f"{rows:9,} {ours[0]:10.2f} {theirs[0]:9.2f} {ours[0] / theirs[0]:6.1f} "
            f"{ours[1] / theirs[1]:10.1f} {ours[0] / first:7.1f} {ours[2]:8}"
        )


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        run_one(*sys.argv[2:])
    else:
        main([int(rows) for rows in sys.argv[1:]] or [30_000, 300_000])
