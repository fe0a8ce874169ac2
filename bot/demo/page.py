"""The demo's web page: shows the visitor what Slack would, and passes their actions on."""

import asyncio
import base64
import mimetypes
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from aiohttp import web

from adscope.core.errors import AdScopeError
from bot.manifest import COMMAND
from bot.standin import Message, NotAcknowledgedError, StandIn, View
from bot.standin.blockkit import Json
from bot.standin.server import LARGEST_REQUEST

STATIC = Path(__file__).with_name("static")
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Page:
    def __init__(
        self, slack: StandIn, visitor: str, channel: str, next_day: Callable[[], None]
    ) -> None:
        self.slack = slack
        self.visitor = visitor
        self.channel = channel
        self.next_day = next_day

    def serve(self) -> str:
        """Start serving, and return the address to open."""
        app = web.Application(client_max_size=LARGEST_REQUEST)
        app.on_response_prepare.append(_add_headers)
        app.router.add_get("/", self._index)
        app.router.add_get("/state", self._state)
        app.router.add_post("/act", self._act)
        app.router.add_get("/files/{id}", self._file)
        app.router.add_static("/static", STATIC)
        return self.slack.serve(app)

    async def _index(self, request: web.Request) -> web.FileResponse:
        return web.FileResponse(STATIC / "index.html")

    async def _state(self, request: web.Request) -> web.Response:
        """Everything on screen, or nothing if the page already has this version."""
        slack = self.slack
        with slack.changed:
            messages = slack.seen_by(self.visitor)
            dialog, home = slack.dialog(self.visitor), slack.home(self.visitor)
            revisions = tuple(shown and shown.revision for shown in (*messages, dialog, home))
            version = str(hash((revisions, dialog and str(dialog.errors))))
            if version == request.query.get("version"):
                return web.Response(status=204)
            state = {
                "version": version,
                "people": {id: u["name"] for id, u in slack.users.items()},
                "members": [id for id, u in slack.users.items() if not u["is_bot"]],
                "channels": {self.channel: slack.channels[self.channel].name},
                "messages": [self._message_json(message) for message in messages],
                "dialog": _view_json(dialog),
                "home": _view_json(home),
            }
        return web.json_response(state)

    def _message_json(self, message: Message) -> Json:
        return {
            "id": message.ts,
            "revision": message.revision,
            "tab": "channel" if message.channel == self.channel else "dm",
            "private": bool(message.only_for),
            "text": message.text,
            "blocks": message.blocks,
            "files": [{"id": file.id, "name": file.name} for file in message.files],
        }

    async def _act(self, request: web.Request) -> web.Response:
        if request.content_type != "application/json":
            raise web.HTTPUnsupportedMediaType
        try:
            await asyncio.to_thread(self._perform, await request.json())
        except NotAcknowledgedError:
            return web.Response(status=502, text="AdScope did not answer. See the terminal.")
        except LookupError:
            return web.Response(status=409, text="That has just changed. Please try again.")
        except (AdScopeError, ValueError) as error:
            return web.Response(status=400, text=str(error))
        return web.Response(status=204)

    def _perform(self, action: Json) -> None:
        slack, visitor = self.slack, self.visitor
        values = {name: _decoded(value) for name, value in action.get("values", {}).items()}
        match action["do"]:
            case "command":
                name, _, text = action["text"].strip().partition(" ")
                if name != COMMAND:
                    raise ValueError(f"Only commands work in the demo. Try {COMMAND} help")
                slack.command(visitor, self.channel, text)
            case "click":
                surface = self._surface(action["surface"], action["revision"])
                choice = action.get("choice")
                slack.click(
                    visitor, surface, action["action"], action["row"], choose=choice, values=values
                )
            case "submit" if slack.dialog(visitor):
                slack.submit(visitor, values)
            case "cancel":
                slack.cancel(visitor)
            case "home":
                slack.open_home(visitor)
            case "next_day":
                self.next_day()

    def _surface(self, id: str, revision: int) -> Message | View:
        """What the visitor clicked on, provided that it still looks as it did to them."""
        views = (self.slack.dialog(self.visitor), self.slack.home(self.visitor))
        shown: dict[str, Message | View] = {view.id: view for view in views if view}
        shown |= {message.ts: message for message in self.slack.seen_by(self.visitor)}
        if shown[id].revision != revision:
            raise LookupError(id)
        return shown[id]

    async def _file(self, request: web.Request) -> web.Response:
        if not (file := self.slack.files.get(request.match_info["id"])):
            raise web.HTTPNotFound
        # Always an attachment, so that no uploaded file can run as a page.
        headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(file.name)}"}
        kind = mimetypes.guess_type(file.name)[0]
        return web.Response(body=file.content, content_type=kind, headers=headers)


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)


def _view_json(view: View | None) -> Json | None:
    if not view:
        return None
    return view.body | {"id": view.id, "revision": view.revision, "errors": view.errors}


def _decoded(value: Any) -> Any:
    """The page sends a file field as {"files": [[name, base64], ...]}."""
    if isinstance(value, dict):
        return [(name, base64.b64decode(content)) for name, content in value["files"]]
    return value
