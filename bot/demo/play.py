"""The demo's two ways to run: in a browser, or a few days printed to the terminal."""

import re
from collections.abc import Iterator
from contextlib import suppress
from textwrap import indent

from bot.demo.page import Page
from bot.demo.world import CHANNEL, VISITOR, World
from bot.standin import Message, StandIn

DAYS = 3
QUESTIONS = ("status", "agreement", "disputes", "phrases exclude", "phrases include", "digest")


def serve_page(world: World) -> str:
    return Page(world.slack, VISITOR, CHANNEL, world.next_day).serve()


def keep_voting(world: World) -> None:
    """The teammates answer every batch, until the process is interrupted."""
    while True:
        with suppress(TimeoutError):
            world.slack.wait_for(world.team.waiting, timeout=1)
            world.team.vote()


def transcript(world: World) -> Iterator[str]:
    slack = world.slack
    printed: dict[Message, int] = {}

    def text_of(message: Message) -> str:
        printed[message] = message.revision
        text = message.plain
        for id, user in slack.users.items():
            text = text.replace(f"<@{id}>", f"@{user['name']}")
        # A query must not be able to send escape sequences to the terminal.
        return indent(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "\ufffd", text), "    ") + "\n"

    for day in range(1, DAYS + 1):
        if day > 1:
            yield "Priya and Sam, two simulated teammates, vote.\n"
            world.next_day()
        yield f"Day {day} in #{slack.channels[CHANNEL].name}\n"
        yield from [text_of(m) for m in slack.posts(CHANNEL) if printed.get(m) != m.revision]
    for command in QUESTIONS:
        yield f"You type /adscope {command}\n"
        yield text_of(_ask(slack, command))


def _ask(slack: StandIn, command: str) -> Message:
    """The answer in the channel. An earlier command's charts may still be arriving by DM."""
    asked = slack.command(VISITOR, CHANNEL, command).revision
    return slack.wait_for(
        lambda: next((m for m in slack.seen_by(VISITOR, CHANNEL) if m.revision > asked), None),
        timeout=300,
    )
