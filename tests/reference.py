"""The commands' part of docs/reference.md, from their real help.

`python -m tests.reference` writes it.
"""

from inspect import cleandoc
from pathlib import Path
from types import SimpleNamespace

import click
from slack_bolt import App

from bot.app import FEATURES
from bot.cli import main
from handlers.roster import Role
from handlers.router import Router

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
MARK = "<!-- `python -m tests.reference` writes the rest of this page. -->\n"
WHO = {Role.RATER: "Raters", Role.MEMBER: "Members", Role.MANAGER: "Managers"}


def current_page():
    lines = ["", "## Slack commands", "", _row("Command", "Who", "Does"), _row(*["---"] * 3)]
    router = Router(App(token="made-up", token_verification_enabled=False), SimpleNamespace())
    for feature in FEATURES:
        feature.register(router)
    for command in router.commands.values():
        lines.append(_row(f"`/adscope {command.usage}`", WHO[command.needs], command.summary))
    lines += ["", "## Terminal commands", "", _row("Command or option", "Does"), _row("---", "---")]
    lines += _terminal_rows(main, "adscope")
    return PAGE.read_text().partition(MARK)[0] + MARK + "\n".join(lines) + "\n"


def _terminal_rows(command, name):
    if isinstance(command, click.Group):
        for word, each in command.commands.items():
            yield from _terminal_rows(each, f"{name} {word}")
        return
    context = click.Context(command)
    usage = " ".join([name, *command.collect_usage_pieces(context)[1:]])
    yield _row(f"**`{usage}`**", cleandoc(command.help))
    for option in command.params:
        if isinstance(option, click.Option) and option.name != "scope_name":
            spelling, meaning = option.get_help_record(context)
            yield _row(f"`{spelling}`", meaning)


def _row(*cells):
    return "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in cells) + " |"


if __name__ == "__main__":
    PAGE.write_text(current_page())
