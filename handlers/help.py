"""`/adscope help`."""

from collections.abc import Iterable

from handlers.blocks import kit
from handlers.roster import Role
from handlers.router import Command, Router

_INTRO = (
    "*AdScope* brings your search terms here, twenty a day, and learns from your votes which "
    "ones are worth paying for. New here? A manager starts with `/adscope setup`, then "
    "`/adscope import`."
)


def register(router: Router) -> None:
    router.unchecked_command(
        "help", "This list.", lambda call: call.reply(_help(router.commands.values())), Role.RATER
    )


def _help(commands: Iterable[Command]) -> kit.Message:
    groups = {False: ["*For everyone*"], True: ["*For managers*"]}
    for command in commands:
        line = f"`/adscope {kit.escape(command.usage)}`  {command.summary}"
        groups[command.needs is Role.MANAGER].append(line)
    sections = [kit.section("\n".join(lines)) for lines in groups.values()]
    return kit.Message("AdScope's commands", [kit.section(_INTRO), *sections])
