"""Times the acknowledgement of clicks while 300,000 rows are imported into the same SQLite file.

    python -m tests.benchmarks.import_clicks

Five raters click together five times a second, on a real `adscope run`. The scope uses
model=thesis, so that the time covers reading and storing, and not the text encoder.
"""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from tests.benchmarks.clicks import CHANNEL, RATERS, ROOT, empty_database, workspace_with
from tests.benchmarks.imports import write_report

MANAGER = RATERS[-1]


def main(url, folder):
    def adscope(*words):
        command = [sys.executable, "-m", "bot", *words]
        subprocess.run(command, env=env, cwd=ROOT, check=True, capture_output=True)

    def in_slack(path):
        slack.command(MANAGER, CHANNEL, "import")
        ack = slack.submit(MANAGER, {"files": [(path.name, path.read_bytes())]})
        slack.wait_timeout = 300
        slack.reply_to(ack, "new queries")

    env = os.environ | {"DATABASE_URL": url}
    paths = [Path(folder, f"{seed}.csv") for seed in range(3)]
    for seed, rows in enumerate([1000, 300_000, 300_000]):
        write_report(paths[seed], rows, seed=seed)
    adscope("config", f"channel={CHANNEL}", f"managers={MANAGER}", "model=thesis")
    adscope("import", paths[0])
    imports = {
        "no import": lambda: time.sleep(4),
        "/adscope import": lambda: in_slack(paths[1]),
        "adscope import": lambda: adscope("import", paths[2]),
    }
    print("during           seconds  clicks     p50     p99  slowest")
    with workspace_with(env, "-m", "bot", "run") as slack, ThreadPoolExecutor(6) as pool:
        slack.command(MANAGER, CHANNEL, "next")
        pane = slack.wait_for(lambda: slack.posts(CHANNEL))[0]
        for name, work in imports.items():
            began, running, acks = time.monotonic(), pool.submit(work), []
            while not running.done():
                acks += pool.map(lambda rater: slack.click(rater, pane, "Approve"), RATERS[:5])
                time.sleep(0.2)
            running.result()
            times = np.percentile([ack.seconds for ack in acks], [50, 99, 100])
            figures = "".join(f"{1000 * each:5.0f} ms" for each in times)
            print(f"{name:<16}{time.monotonic() - began:8.1f}{len(acks):8}{figures}")


if __name__ == "__main__":
    with empty_database(None) as url, tempfile.TemporaryDirectory() as folder:
        main(url, folder)
