"""AdScope and PostgreSQL as real processes."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest


def start(env, *words, hurried=False, **options):
    module = "tests.hurried" if hurried else "bot"
    command = [sys.executable, "-m", module, *map(str, words or ["run"])]
    return subprocess.Popen(
        command, env=os.environ | env, stderr=subprocess.PIPE, text=True, **options
    )


@contextmanager
def running(env, **options):
    """`adscope run`, once it says it is ready. Unless killed, it must stop cleanly within 25 s.

    `ready` is the line that said so, and `log` is all that it has written so far.
    """

    def read():
        for line in process.stderr:
            process.log += line

    def ready():
        assert process.poll() is None, process.log
        return next((line for line in process.log.splitlines() if ": AdScope is" in line), None)

    with start(env, **options) as process:
        process.log, reader = "", threading.Thread(target=read)
        reader.start()
        try:
            process.ready = eventually(ready, 120)
            yield process
        finally:
            process.terminate()
            try:
                process.wait(25)
            finally:
                process.kill()
                reader.join()
        assert process.returncode in (0, -9), process.log


def eventually(look, seconds=60):
    """The first true value of `look()`."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "Gave up waiting."
        time.sleep(0.05)
    return found


def health(process):
    """What `/healthz` says. Only "ok" comes with status 200."""
    try:
        with urlopen(process.ready.split()[-1].replace("slack/events", "healthz")) as answer:
            assert answer.read() == b"ok"
            return "ok"
    except HTTPError as error:
        with error:
            return error.read().decode() if error.code == 503 else error.code


@contextmanager
def own_postgresql():
    """A throwaway server, reached through a socket in its folder. Yields its URL and `pg_ctl`."""
    places = [*map(str, Path("/usr/lib/postgresql").glob("*/bin")), os.environ["PATH"]]
    if not (initdb := shutil.which("initdb", path=os.pathsep.join(places))):
        pytest.skip("PostgreSQL's programs are not installed")
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:

        def run(program, *words):
            command = [Path(initdb).with_name(program), "-D", "data", *words]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        def pg_ctl(action):
            run("pg_ctl", action, "-m", "immediate", "-l", "log", "-o", f"-k {folder} -h ''")

        if user:
            shutil.chown(folder, user)
        run("initdb", "-U", "adscope", "--auth=trust", "-E", "UTF8", "--no-locale", "--no-sync")
        pg_ctl("start")
        try:
            yield f"postgres://adscope:made-up-password@/postgres?host={folder}", pg_ctl
        finally:
            if Path(folder, "data/postmaster.pid").exists():
                pg_ctl("stop")
