"""What the stand-in's workspace holds, and who can see it."""

import itertools
import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass, field

from bot.manifest import BOT_SCOPES
from bot.standin.blockkit import Json, controls, find_controls, nodes, plain
from bot.standin.limits import RuleError, SlackError, check_message, check_view

TEAM = "T0STANDIN"
APP = "A0ADSCOPE"
BOT_ID = "B0ADSCOPE"
BOT_USER = "U0ADSCOPE"


@dataclass
class Channel:
    id: str
    name: str
    members: list[str]
    private: bool = False

    @property
    def is_dm(self) -> bool:
        return self.id.startswith("D")


@dataclass
class File:
    id: str
    name: str
    content: bytes = field(default=b"", repr=False)
    created: float = field(default_factory=time.monotonic)


@dataclass(eq=False, kw_only=True)
class Surface:
    blocks: list[Json] = field(default_factory=list, repr=False)
    revision: int = 0  # the workspace's counter when this last changed

    def buttons(self, name: str | None = None) -> list[Json]:
        """The controls with this action id or label; all of them by default."""
        return [control for _, control in find_controls(self.blocks, name)]


@dataclass(eq=False)
class Message(Surface):
    channel: str
    ts: str
    only_for: str | None = None  # set on an ephemeral message
    text: str = ""
    thread_ts: str | None = None
    metadata: Json | None = None
    files: list[File] = field(default_factory=list)
    edits: int = 0

    @property
    def plain(self) -> str:
        body = self.blocks or {"type": "mrkdwn", "text": self.text}
        return plain([body, *(f"[file: {file.name}]" for file in self.files)])

    def as_json(self) -> Json:
        sender = {"user": BOT_USER, "bot_id": BOT_ID, "app_id": APP}
        body = {"type": "message", "ts": self.ts, "text": self.text, "blocks": self.blocks}
        return body | sender | ({"metadata": self.metadata} if self.metadata else {})


@dataclass(eq=False)
class View(Surface):
    id: str
    user: str
    body: Json = field(default_factory=dict, repr=False)
    errors: dict[str, str] = field(default_factory=dict)  # by block id, from the last submit

    @property
    def plain(self) -> str:
        return plain([self.body.get("title"), self.blocks, *self.errors.values()])

    def as_json(self) -> Json:
        defaults = {"private_metadata": "", "callback_id": "", "state": {"values": {}}}
        ids = {"id": self.id, "team_id": TEAM, "app_id": APP, "hash": str(self.revision)}
        return defaults | self.body | ids


@dataclass
class Call:
    method: str
    args: Json
    error: str | None = None


@dataclass
class ResponseUrl:
    user: str
    channel: str
    clicked: Message | None
    uses: int = 0
    created: float = field(default_factory=time.monotonic)


class Workspace:
    """The state. Hold `changed` to touch it, and notify it afterwards."""

    bot_token = "xoxb-stand-in"
    app_token = "xapp-stand-in"
    signing_secret = "stand-in"

    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.url = ""
        self.scopes = set(BOT_SCOPES)
        self.upload_lag = 0.0
        self.users: dict[str, Json] = {}
        self.channels: dict[str, Channel] = {}
        self.messages: list[Message] = []
        self.modals: dict[str, list[View]] = {}
        self.homes: dict[str, View] = {}
        self.files: dict[str, File] = {}
        self.triggers: dict[str, tuple[str, float]] = {}  # unused ones: whose, and since when
        self.response_urls: dict[str, ResponseUrl] = {}
        self.calls: list[Call] = []
        self.refusals: list[str] = []
        self._counter = itertools.count(1)
        self.add_user("AdScope", id=BOT_USER, bot=True)

    def tick(self) -> int:
        return next(self._counter)

    def new_id(self, prefix: str) -> str:
        return f"{prefix}{self.tick():08d}"

    def add_user(
        self,
        name: str,
        *,
        id: str | None = None,
        admin: bool = False,
        guest: bool = False,
        outsider: bool = False,
        bot: bool = False,
        tz: str = "UTC",
    ) -> str:
        """Add a person and return their id. An outsider belongs to another organisation."""
        id = id or self.new_id("U")
        with self.changed:
            self.users[id] = {
                "id": id,
                "team_id": "T0ELSEWHERE" if outsider else TEAM,
                "name": name,
                "real_name": name,
                "profile": {"display_name": name, "real_name": name},
                "tz": tz,
                "deleted": False,
                "is_admin": admin,
                "is_owner": False,
                "is_bot": bot,
                "is_restricted": guest,
                "is_ultra_restricted": False,
            }
        return id

    def add_channel(
        self,
        name: str,
        members: Iterable[str] = (),
        *,
        id: str | None = None,
        private: bool = False,
        with_bot: bool = True,
    ) -> str:
        id = id or self.new_id("C")
        with self.changed:
            self.channels[id] = Channel(id, name, [*members, *[BOT_USER] * with_bot], private)
        return id

    def dm_channel(self, user: str) -> str:
        """The id of the conversation between this person and the bot."""
        id = "D" + user[1:]
        with self.changed:
            self.channels.setdefault(id, Channel(id, "AdScope", [user, BOT_USER], private=True))
        return id

    def posts(self, channel: str) -> list[Message]:
        """The messages that everyone in the channel sees, oldest first."""
        with self.changed:
            return [m for m in self.messages if m.channel == channel and not m.only_for]

    def seen_by(self, user: str, channel: str | None = None) -> list[Message]:
        """Posts and this person's ephemerals, in one channel or in all, oldest first."""
        with self.changed:
            joined = {id for id, each in self.channels.items() if user in each.members}
            return [
                message
                for message in self.messages
                if channel in (None, message.channel)
                and (message.only_for == user if message.only_for else message.channel in joined)
            ]

    def dms(self, user: str) -> list[Message]:
        return self.seen_by(user, self.dm_channel(user))

    def dialog(self, user: str) -> View | None:
        """The modal on top of this person's stack."""
        with self.changed:
            return stack[-1] if (stack := self.modals.get(user)) else None

    def home(self, user: str) -> View | None:
        return self.homes.get(user)

    def calls_to(self, method: str) -> list[Call]:
        with self.changed:
            return [call for call in self.calls if call.method == method]

    def post(self, channel: str, content: Json, only_for: str | None = None) -> Message:
        ts = f"{int(time.time())}.{self.tick():06d}"
        message = Message(channel, ts, only_for, thread_ts=content.get("thread_ts"))
        self._fill(message, content, longest_text=40_000)
        self.messages.append(message)
        return message

    def edit(self, message: Message, content: Json) -> None:
        self._fill(message, content, longest_text=4_000)
        message.edits += 1

    def show(self, view: View, body: Json) -> View:
        check_view(body)
        view.blocks = self._accept(body["blocks"])
        view.body, view.errors, view.revision = body, {}, self.tick()
        return view

    def push(self, user: str, body: Json) -> View:
        stack = self.modals.setdefault(user, [])
        if len(stack) == 3:
            raise RuleError("push_limit_reached")
        stack.append(self.show(View(self.new_id("V"), user), body))
        return stack[-1]

    def upload(self, name: str, content: bytes = b"") -> File:
        file = File(self.new_id("F"), name, content)
        self.files[file.id] = file
        return file

    def file_json(self, file: File) -> Json:
        url = f"{self.url}/files/{file.id}"
        return {
            "id": file.id,
            "name": file.name,
            "title": file.name,
            "filetype": file.name.rpartition(".")[2],
            "size": len(file.content),
            "permalink": url,
            "url_private": url,
            "url_private_download": url,
        }

    def _fill(self, message: Message, content: Json, longest_text: int) -> None:
        text, blocks = content.get("text") or "", content.get("blocks") or []
        check_message(text, blocks, longest_text)
        message.blocks, message.text = self._accept(blocks), text
        message.metadata = content.get("metadata", message.metadata)
        message.revision = self.tick()

    def _accept(self, blocks: list[Json]) -> list[Json]:
        """Check that images are ready, and give ids to the parts without one, as Slack does."""
        for node in nodes(blocks):
            if reference := node.get("slack_file"):
                file = self.files.get(reference.get("id") or reference["url"].rpartition("/")[2])
                if not file or time.monotonic() - file.created < self.upload_lag:
                    raise (SlackError if file else RuleError)(
                        "invalid_blocks", "invalid slack file"
                    )
        for block in blocks:
            block.setdefault("block_id", self.new_id("b"))
            for control in controls(block):
                control.setdefault("action_id", self.new_id("a"))
        return blocks
