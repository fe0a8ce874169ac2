"""`/adscope status`."""

from adscope.services import status
from handlers.blocks import status as blocks
from handlers.request import Request
from handlers.roster import Role
from handlers.router import Router


def register(router: Router) -> None:
    router.command("status", "Progress, your open ballots and the schedule.", show, Role.MEMBER)


def show(request: Request) -> None:
    found = status.of_scope(request.db, request.scope.id, request.user)
    request.reply(blocks.status(request.scope, found))
