"""The people in the stand-in: what they do, and waiting for what they see."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from bot.manifest import COMMAND
from bot.standin import forms
from bot.standin.blockkit import Json, find_controls
from bot.standin.limits import RuleError, SlackError
from bot.standin.server import Server
from bot.standin.workspace import APP, BOT_USER, TEAM, Call, Message, ResponseUrl, View

T = TypeVar("T")


@dataclass(frozen=True)
class Ack:
    payload: Json
    seconds: float
    user: str
    revision: int  # the workspace's counter just before the action


class StandIn(Server):
    wait_timeout = 20.0

    def command(self, user: str, channel: str, text: str = "") -> Ack:
        """Type `/adscope TEXT`."""
        payload = {
            "command": COMMAND,
            "text": text,
            "api_app_id": APP,
            "team_id": TEAM,
            "user_id": user,
            "user_name": self.users[user]["name"],
            "channel_id": channel,
            "channel_name": "directmessage" if channel[0] == "D" else self.channels[channel].name,
            "trigger_id": self._trigger(user),
            "response_url": self._response_url(user, channel),
        }

        def show(answer: Json) -> None:
            if answer.get("text") or answer.get("blocks"):
                shared = answer.get("response_type") == "in_channel"
                self.post(channel, answer, only_for=None if shared else user)

        return self._act(user, "slash_commands", payload, show)

    def click(
        self,
        user: str,
        on: Message | View,
        name: str,
        row: int | str = 0,
        *,
        choose: Any = None,
        values: Mapping[str, Any] | None = None,
    ) -> Ack:
        """Press the button with this action id or label, or `choose` from such a menu.

        Among several, `row` is its position or the text that comes before it. `values` are
        what has been entered so far in a view's fields.
        """
        with self.changed:
            text, position = (row, 0) if isinstance(row, str) else (None, row)
            try:
                block, control = find_controls(on.blocks, name, text)[position]
            except IndexError:
                raise LookupError(f"No {name!r} in row {row!r} of:\n{on.plain}") from None
            action = forms.control_state(self, control, choose) | {
                "action_id": control["action_id"],
                "block_id": block["block_id"],
                "action_ts": f"{time.time():.6f}",
                **({"text": control["text"]} if "text" in control else {}),
            }
            payload = self._interaction("block_actions", user) | {"actions": [action]}
            if isinstance(on, View):
                payload["container"] = {"type": "view", "view_id": on.id}
                payload["view"] = on.as_json() | {"state": forms.view_state(self, on, values or {})}
            else:
                payload |= self._clicked_message(user, on)
        return self._act(user, "interactive", payload)

    def submit(self, user: str, values: Mapping[str, Any] | None = None) -> Ack:
        """Fill in the open dialog and submit it. Fields not named keep their initial values."""
        view = self.wait_for_dialog(user)
        with self.changed:
            state = forms.view_state(self, view, values or {})
            forms.check_required(view, state)
            payload = self._interaction("view_submission", user)
            payload |= {"view": view.as_json() | {"state": state}, "response_urls": []}

        def show(answer: Json) -> None:
            match answer.get("response_action"):
                case "errors":
                    if not set(answer["errors"]) <= set(state["values"]):
                        raise RuleError("invalid_arguments", "an error names no field")
                    view.errors = answer["errors"]
                case "update":
                    self.show(view, answer["view"])
                case "push":
                    self.push(user, answer["view"])
                case "clear":
                    self.modals[user] = []
                case _:
                    self.modals[user] = [each for each in self.modals[user] if each is not view]

        return self._act(user, "interactive", payload, show)

    def cancel(self, user: str) -> None:
        """Close the dialog on top without submitting it."""
        with self.changed:
            self.modals[user] = self.modals.get(user, [])[:-1]
            self.changed.notify_all()

    def event(self, body: Json, *, event_id: str | None = None, retry: int = 0) -> Ack:
        payload = {
            "type": "event_callback",
            "api_app_id": APP,
            "team_id": TEAM,
            "event": body | {"event_ts": f"{time.time():.6f}"},
            "event_id": event_id or self.new_id("Ev"),
            "event_time": int(time.time()),
            "authorizations": [{"team_id": TEAM, "user_id": BOT_USER, "is_bot": True}],
        }
        return self._act(body.get("user", ""), "events_api", payload, retry=retry)

    def open_home(self, user: str) -> Ack:
        channel = self.dm_channel(user)
        return self.event(
            {"type": "app_home_opened", "user": user, "channel": channel, "tab": "home"}
        )

    def join(self, user: str, channel: str) -> Ack:
        self.channels[channel].members.append(user)
        return self._membership("member_joined_channel", user, channel)

    def leave(self, user: str, channel: str) -> Ack:
        self.channels[channel].members.remove(user)
        return self._membership("member_left_channel", user, channel)

    def wait_for(self, predicate: Callable[[], T | None], timeout: float | None = None) -> T:
        """Return the predicate's first true value. It is tried after every change in Slack."""
        with self.changed:
            if found := self.changed.wait_for(predicate, timeout or self.wait_timeout):
                return found
            views = [*self.homes.values(), *filter(None, map(self.dialog, self.modals))]
            shown = [m.plain[:600] for m in self.messages[-4:]] + [v.plain[:600] for v in views]
            raise TimeoutError("\n\n".join(["Gave up waiting. On screen:", *shown, *self.refusals]))

    def wait_until_connected(self, connections: int = 1, timeout: float | None = None) -> None:
        self.wait_for(lambda: len(self.sockets) >= connections, timeout)

    def wait_for_message(self, user: str, text: str = "", *, after: int = 0) -> Message:
        """The first message that this person can see, anywhere, with `text` in it."""
        return self.wait_for(
            lambda: next(
                (m for m in self.seen_by(user) if m.revision > after and text in m.plain), None
            )
        )

    def reply_to(self, ack: Ack, text: str = "") -> Message:
        """The first message with `text` that is new or changed since the person acted."""
        return self.wait_for_message(ack.user, text, after=ack.revision)

    def wait_for_dialog(self, user: str, text: str = "") -> View:
        return self.wait_for(lambda: _showing(self.dialog(user), text))

    def wait_for_home(self, user: str, text: str = "") -> View:
        return self.wait_for(lambda: _showing(self.home(user), text))

    def _act(
        self,
        user: str,
        kind: str,
        payload: Json,
        show: Callable[[Json], None] | None = None,
        retry: int = 0,
    ) -> Ack:
        # On the server's thread, so that the acknowledgement shows before any later reply.
        async def exchange() -> Ack:
            revision, started = self.tick(), time.perf_counter()
            answer = await self.deliver(kind, payload, retry)
            seconds = time.perf_counter() - started
            with self.changed:
                try:
                    if show:
                        show(answer)
                except SlackError as error:
                    self.record_error(Call("acknowledgement", answer), error)
                self.changed.notify_all()
            return Ack(answer, seconds, user, revision)

        return self.run(exchange())

    def _interaction(self, kind: str, user: str) -> Json:
        person = self.users[user]
        return {
            "type": kind,
            "api_app_id": APP,
            "team": {"id": TEAM, "domain": "stand-in"},
            "user": {"id": user, "username": person["name"], "team_id": person["team_id"]},
            "trigger_id": self._trigger(user),
        }

    def _clicked_message(self, user: str, message: Message) -> Json:
        return {
            "container": {
                "type": "message",
                "message_ts": message.ts,
                "channel_id": message.channel,
                "is_ephemeral": bool(message.only_for),
            },
            "channel": {"id": message.channel, "name": self.channels[message.channel].name},
            "response_url": self._response_url(user, message.channel, message),
            **({} if message.only_for else {"message": message.as_json()}),
        }

    def _membership(self, kind: str, user: str, channel: str) -> Ack:
        team = self.users[user]["team_id"]
        return self.event({"type": kind, "user": user, "channel": channel, "team": team})

    def _trigger(self, user: str) -> str:
        id = self.new_id("trigger")
        self.triggers[id] = (user, time.monotonic())
        return id

    def _response_url(self, user: str, channel: str, clicked: Message | None = None) -> str:
        key = self.new_id("r")
        self.response_urls[key] = ResponseUrl(user, channel, clicked)
        return f"{self.url}/respond/{key}"


def _showing(view: View | None, text: str) -> View | None:
    return view if view and text in view.plain else None
