"""Slack's requests over HTTP, and the health check."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from wsgiref.types import StartResponse

from slack_bolt import App
from slack_bolt.adapter.wsgi import SlackRequestHandler
from waitress.server import create_server

from adscope.core.errors import AdScopeError
from bot.app import LISTENER_THREADS
from bot.config import Config

DEFAULT_PORT = 3000
MAX_REQUEST_BYTES = 2**20


@contextmanager
def serving(app: App, config: Config, fault: Callable[[], str | None]) -> Iterator[str]:
    """Yields the base URL. `/healthz` fails with whatever `fault` returns."""
    slack = SlackRequestHandler(app, "/slack/events")
    port = DEFAULT_PORT if config.port is None else config.port

    def route(environ: dict[str, Any], respond: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"] == "/healthz":
            text = fault() or "ok"
            status = "200 OK" if text == "ok" else "503 Service Unavailable"
        elif config.app_token:  # In Socket Mode the app checks no signature.
            status, text = "404 Not Found", "not found"
        else:
            return slack(environ, respond)
        respond(status, [("Content-Type", "text/plain")])
        return [text.encode()]

    try:
        server = create_server(
            route,
            host=config.host,
            port=port,
            threads=LISTENER_THREADS,
            max_request_body_size=MAX_REQUEST_BYTES,
        )
    except (OSError, ValueError) as error:
        raise AdScopeError(f"Cannot listen on {config.host}:{port}: {error}") from None
    port = getattr(server, "effective_port", port)
    threading.Thread(target=server.run, name="http", daemon=True).start()
    try:
        yield f"http://{config.host}:{port}"
    finally:
        server.task_dispatcher.shutdown(cancel_pending=False)
