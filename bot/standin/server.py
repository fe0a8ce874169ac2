"""The stand-in on the wire: HTTP, Socket Mode and injected faults, on a background thread."""

import asyncio
import json
import threading
import time
from collections.abc import Callable, Coroutine
from typing import Any, Self, TypeVar
from urllib.parse import urlencode

from aiohttp import ClientError, ClientSession, WSMsgType, web
from aiohttp.typedefs import Handler
from slack_sdk.signature import SignatureVerifier

from bot.standin import api
from bot.standin.blockkit import Json
from bot.standin.limits import RuleError, SlackError
from bot.standin.workspace import Call, Workspace

T = TypeVar("T")

RATE_LIMITED = "ratelimited"
SERVER_ERROR = "internal_error"
DROPPED = "connection_dropped"
HUNG = "hung"
SIGN_IN_PAGE = "sign_in_page"

LARGEST_REQUEST = 200 * 2**20
JSON_FIELDS = {"blocks", "files", "message", "metadata", "view"}  # JSON text inside a form


class NotAcknowledgedError(TimeoutError):
    """The bot did not acknowledge an action, so Slack would show the person an error."""


class Server(Workspace):
    def __init__(self) -> None:
        super().__init__()
        self.delay = 0.0
        self.retry_after = 1
        self.ack_timeout = 10.0  # Slack allows 3 s; a busy test machine gets longer
        self.request_url: str | None = None
        self.sockets: list[web.WebSocketResponse] = []
        self._faults: dict[str, list[str]] = {}
        self._acks: dict[str, asyncio.Future[Json]] = {}
        self._runners: list[web.AppRunner] = []

    def __enter__(self) -> Self:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run_loop, name="slack", daemon=True)
        self._thread.start()
        app = web.Application(client_max_size=LARGEST_REQUEST)
        app.router.add_route("*", "/api/{method}", self._web_api)
        app.router.add_post("/respond/{key}", self._respond)
        app.router.add_post("/upload/{id}", self._upload)
        app.router.add_get("/files/{id}", self._download)
        app.router.add_get("/sign-in", self._sign_in)
        app.router.add_get("/socket", self._socket)
        self.url = self.serve(app)
        return self

    def __exit__(self, *_: object) -> None:
        self.disconnect()
        for runner in self._runners:
            self.run(runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()

    def _run_loop(self) -> None:
        # On the way out, the runner cancels the replies that are still being delayed.
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.get_loop().run_forever()

    @property
    def api_url(self) -> str:
        return f"{self.url}/api/"

    @property
    def env(self) -> dict[str, str]:
        """The variables that point a bot here, in Socket Mode."""
        tokens = {"SLACK_BOT_TOKEN": self.bot_token, "SLACK_APP_TOKEN": self.app_token}
        return tokens | {"SLACK_API_URL": self.api_url}

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def serve(self, app: web.Application) -> str:
        """Serve `app` on a free loopback port until the stand-in stops; return its address."""
        app.middlewares.append(_refuse_other_sites)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        self.run(runner.setup())
        self._runners.append(runner)
        self.run(web.TCPSite(runner, "127.0.0.1", 0).start())
        return f"http://127.0.0.1:{runner.addresses[0][1]}"

    def fail(self, method: str, error: str, times: int = 1) -> None:
        """Make the next calls of `method` fail. `times=0` withdraws earlier faults."""
        with self.changed:
            self._faults[method] = self._faults.get(method, []) + [error] * times if times else []

    def disconnect(self) -> None:
        """Close every Socket Mode connection."""
        for socket in list(self.sockets):
            self.run(socket.close())

    async def deliver(self, kind: str, payload: Json, retry: int = 0) -> Json:
        """Send an action to the bot and return the body of its acknowledgement."""
        send = self._send_http if self.request_url else self._send_socket
        try:
            return await asyncio.wait_for(send(kind, payload, retry), self.ack_timeout)
        except (OSError, ClientError) as error:
            raise NotAcknowledgedError(f"No acknowledgement: {error!r}") from error

    async def _send_socket(self, kind: str, payload: Json, retry: int) -> Json:
        if not self.sockets:
            raise ConnectionError("the bot is not connected")
        id = self.new_id("envelope")
        envelope = {"envelope_id": id, "type": kind, "payload": payload, "retry_attempt": retry}
        self._acks[id] = self._loop.create_future()
        with self.changed:
            self.sockets.append(socket := self.sockets.pop(0))  # connections take turns
        try:
            await socket.send_json(envelope | {"accepts_response_payload": kind != "events_api"})
            return await self._acks[id]
        finally:
            del self._acks[id]

    async def _send_http(self, kind: str, payload: Json, retry: int) -> Json:
        body, content_type = json.dumps(payload), "application/json"
        if kind != "events_api":
            body = urlencode({"payload": body} if kind == "interactive" else payload)
            content_type = "application/x-www-form-urlencoded"
        now = str(int(time.time()))
        signer = SignatureVerifier(self.signing_secret)
        headers = {
            "Content-Type": content_type,
            "X-Slack-Request-Timestamp": now,
            "X-Slack-Signature": str(signer.generate_signature(timestamp=now, body=body)),
        } | ({"X-Slack-Retry-Num": str(retry)} if retry else {})
        async with ClientSession(raise_for_status=True) as session:
            response = await session.post(str(self.request_url), data=body, headers=headers)
            text = await response.text()
        return dict(json.loads(text)) if text.startswith("{") else {"text": text} if text else {}

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(timeout=0.1)
        await socket.prepare(request)
        await socket.send_json({"type": "hello"})
        with self.changed:
            self.sockets.append(socket)
            self.changed.notify_all()
        try:
            async for frame in socket:
                ack = frame.json() if frame.type is WSMsgType.TEXT else {}
                if (waiting := self._acks.get(ack.get("envelope_id", ""))) and not waiting.done():
                    waiting.set_result(ack.get("payload") or {})
        finally:
            with self.changed:
                self.sockets.remove(socket)
                self.changed.notify_all()
        return socket

    async def _web_api(self, request: web.Request) -> web.Response:
        method = request.match_info["method"]
        sent = await (request.json() if "json" in request.content_type else request.post())
        args = {
            key: json.loads(value) if key in JSON_FIELDS and isinstance(value, str) else value
            for key, value in {**request.query, **sent}.items()
        }
        token, call = _bearer(request), Call(method, args)
        return await self._answer(request, call, lambda: api.call(self, method, token, args), 200)

    async def _respond(self, request: web.Request) -> web.Response:
        key, call = request.match_info["key"], Call("response_url", await request.json())
        return await self._answer(request, call, lambda: api.respond(self, key, call.args), 404)

    async def _answer(
        self, request: web.Request, call: Call, act: Callable[[], Json], error_status: int
    ) -> web.Response:
        """Carry out a call at once, unless a fault is due, and reply after the delay."""
        headers = {"x-oauth-scopes": ",".join(sorted(self.scopes))}
        with self.changed:
            fault = self._next_fault(call.method)
            try:
                if fault and fault not in (DROPPED, HUNG):
                    raise SlackError(fault)
                body, status = {"ok": True} | act(), 200
            except (SlackError, KeyError, TypeError, AttributeError) as raised:
                body = self.record_error(call, raised)
                status = {RATE_LIMITED: 429, SERVER_ERROR: 500}.get(body["error"], error_status)
            self.calls.append(call)
            self.changed.notify_all()
        await asyncio.sleep(3600 if fault == HUNG else self.delay)
        if fault == DROPPED and request.transport:
            request.transport.close()
        if fault == RATE_LIMITED:
            headers["Retry-After"] = str(self.retry_after)
        return web.json_response(body, status=status, headers=headers)

    def record_error(self, call: Call, raised: Exception) -> Json:
        """Note a failed call, and return Slack's answer to it."""
        malformed = RuleError("invalid_arguments", repr(raised))
        error = raised if isinstance(raised, SlackError) else malformed
        call.error = error.code
        if isinstance(error, RuleError):
            self.refusals.append(f"{call.method}: {error}")
        needed = {"needed": error.detail} if error.code == "missing_scope" else {}
        details = {"response_metadata": {"messages": [error.detail] if error.detail else []}}
        return {"ok": False, "error": error.code} | needed | details

    def _next_fault(self, method: str) -> str | None:
        with self.changed:
            return faults.pop(0) if (faults := self._faults.get(method)) else None

    async def _upload(self, request: web.Request) -> web.Response:
        self.files[request.match_info["id"]].content = await request.read()
        return web.Response(text="OK")

    async def _download(self, request: web.Request) -> web.Response:
        fault = self._next_fault("download")
        allowed = _bearer(request) == self.bot_token and "files:read" in self.scopes
        if fault == SIGN_IN_PAGE or not allowed:
            raise web.HTTPFound("/sign-in")
        if fault or request.match_info["id"] not in self.files:
            return web.Response(status=500 if fault else 404)
        return web.Response(body=self.files[request.match_info["id"]].content)

    async def _sign_in(self, request: web.Request) -> web.Response:
        page = "<!DOCTYPE html><html><title>Slack</title><h1>Sign in</h1></html>"
        return web.Response(text=page, content_type="text/html")


@web.middleware
async def _refuse_other_sites(request: web.Request, handler: Handler) -> web.StreamResponse:
    """A browser lets any site's page reach loopback, but says in Host or Origin that it did."""
    own = f"http://{request.host}"
    if (
        request.url.host not in ("127.0.0.1", "localhost")
        or request.headers.get("Origin", own) != own
    ):
        raise web.HTTPForbidden
    return await handler(request)


def _bearer(request: web.Request) -> str:
    return request.headers.get("Authorization", "").removeprefix("Bearer ")
