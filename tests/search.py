"""Search servers on loopback: Debian's real searx, and a fake for what it cannot do.

Both serve the same small model-written shop.
"""

import json
import os
import shutil
import socket
import sqlite3
import subprocess
import threading
import time
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit
from urllib.request import urlopen

import pytest
import yaml

KEY = "made-up-key"
GOOD = ("table", "shelf", "bench", "stool", "cabinet", "wardrobe", "bed", "sofa", "chair")
WOODS = ("oak", "pine", "walnut")
BAD = ("jobs", "careers", "vacancy", "hiring", "salary")
# Address, title, snippet.
PAGES = [
    (f"http://shop.test/{number}", title, f"{text} Fast shipping.")
    for number, (title, text) in enumerate(
        [
            *((f"Furniture: {w} {g}", f"Our {w} {g} is solid.") for g in GOOD for w in WOODS),
            *((f"Furniture: {b}", f"See the {b} at our plant.") for b in BAD),
            *((f"Latest {b}", f"Nursing {b} in {n} towns.") for b in BAD for n in range(6)),
            *((s.title(), "In stock.") for s in ("shoes", "insurance", "camera", "hotel")),
        ]
    )
]
QUERIES = [
    *(f"{w} {g}" for g in GOOD for w in WOODS),
    *(f"{w} furniture" for w in WOODS),
    *(f"furniture {each}" for each in (*BAD, "sale", "delivery", "repair")),
    *("pizza recipe", "pasta dinner"),
]


def use(monkeypatch, provider, url, **more):
    for name, value in {"url": url, "key": KEY, "rate": 1000, "budget": 100, **more}.items():
        monkeypatch.setenv(f"ADSCOPE_SEARCH_{name.upper()}", str(value))
    monkeypatch.setenv("ADSCOPE_SEARCH", provider)


@contextmanager
def real_searx(folder):
    """Yields its address. Its one engine is a local file, so it reaches nothing else."""
    example = Path("/usr/share/doc/searx/examples/settings.yml")
    if not (shutil.which("searx-run") and example.exists()):
        reason = "Debian's searx is not installed: apt-get install searx"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with closing(sqlite3.connect(folder / "pages.db")) as db, db:
        db.execute("CREATE VIRTUAL TABLE pages USING fts5(url UNINDEXED, title, content)")
        db.executemany("INSERT INTO pages VALUES (?, ?, ?)", PAGES)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]

    settings = yaml.safe_load(example.read_text())
    del settings["checker"]
    settings["server"] |= {"bind_address": "127.0.0.1", "port": port, "secret_key": "made-up"}
    settings["engines"] = [
        {
            "name": "shop",
            "engine": "sqlite",
            "shortcut": "shop",
            "categories": "general",
            "timeout": 20,
            "database": str(folder / "pages.db"),
            "query_str": "SELECT url, title, content FROM pages "
            """WHERE pages MATCH '"' || :query || '"' ORDER BY rank, rowid""",
        }
    ]
    (folder / "settings.yml").write_text(yaml.safe_dump(settings))
    environment = {"SEARX_SETTINGS_PATH": str(folder / "settings.yml")}
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen([shutil.which("searx-run")], env=environment, stderr=log) as server,
    ):
        try:
            url, deadline = f"http://127.0.0.1:{port}", time.monotonic() + 60
            while not _is_up(url):
                assert server.poll() is None, (folder / "log").read_text()
                assert time.monotonic() < deadline
                time.sleep(0.1)
            yield url
        finally:
            server.terminate()


def _is_up(url):
    with suppress(OSError), urlopen(f"{url}/healthz", timeout=5):
        return True
    return False


class Ledger:
    """A budget and a cache, in memory."""

    def __init__(self, budget):
        self.tickets, self.pages = threading.Semaphore(budget), {}

    def spend(self):
        return self.tickets.acquire(blocking=False)

    def recall(self, query, number):
        return self.pages.get((query, number))

    def keep(self, query, number, page):
        self.pages[query, number] = page


class FakeSearch(ThreadingHTTPServer):
    """Answers as Brave or SearXNG, by the path.

    `trouble` is given each request's number and parameters. It may wait, or return the status,
    headers and body to send.
    """

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages, self.requests, self.times = PAGES, [], []
        self.trouble = lambda number, asked: None
        self.lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def results(self, query, first, count, body):
        found = [page for page in self.pages if query in " ".join(page[1:]).lower()]
        return [dict(zip(("url", "title", body), p, strict=True)) for p in found[first:][:count]]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        asked = dict(parse_qsl(address.query)) | {"key": self.headers["X-Subscription-Token"]}
        with self.server.lock:
            self.server.requests.append(asked)
            self.server.times.append(time.monotonic())
            number = len(self.server.requests)
        status, headers, body = self.server.trouble(number, asked) or self._usual(address, asked)
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def _usual(self, address, asked):
        if address.path == "/search" and asked["format"] == "json":
            first = 10 * (int(asked["pageno"]) - 1)
            return 200, {}, {"results": self.server.results(asked["q"], first, 10, "content")}
        if address.path != "/res/v1/web/search":
            return 404, {}, ""
        count, offset = int(asked["count"]), int(asked["offset"])
        if asked["key"] != KEY or count > 20 or offset > 9:
            return 422, {}, {}
        found = self.server.results(asked["q"], count * offset, count, "description")
        return 200, {}, {"web": {"results": found}} if found else {}

    def log_message(self, *_):
        pass
