"""AdScope as real processes."""

import os
import subprocess
import sys
from contextlib import contextmanager


def start(env, *words, **options):
    command = [sys.executable, "-m", "bot", *map(str, words or ["run"])]
    return subprocess.Popen(
        command, env=os.environ | env, stderr=subprocess.PIPE, text=True, **options
    )


@contextmanager
def running(env, **options):
    """`adscope run`, once it says it is ready. Unless killed, it must stop cleanly within 25 s."""
    with start(env, **options) as process:
        try:
            process.ready = next(line for line in process.stderr if "AdScope is" in line)
            yield process
        finally:
            process.terminate()
            process.log = process.communicate(timeout=25)[1]
        assert process.returncode in (0, -9), process.log
