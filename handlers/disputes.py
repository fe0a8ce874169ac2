"""`/adscope disputes` and `/adscope rule`."""

from functools import partial

from adscope.core.labels import Label
from adscope.services import disputes, scoring
from handlers import errors, home
from handlers.blocks import disputes as blocks
from handlers.blocks.disputes import PAGE, Action
from handlers.request import Request
from handlers.roster import Role
from handlers.router import Router


def register(router: Router) -> None:
    router.command("disputes", "Settle split votes and risky exclusions.", show, Role.MANAGER)
    router.command("rule [QUERY]", "Rule on any query, or list rulings.", look_up, Role.MANAGER)
    for action, label in blocks.RULINGS.items():
        router.button(action, partial(rule, label), Role.MANAGER)
    router.button(Action.OPEN, open_case, Role.MANAGER)
    router.button(Action.DISPUTES, turn_disputes, Role.MANAGER)
    router.button(Action.RULINGS, turn_rulings, Role.MANAGER)


def show(request: Request) -> None:
    request.reply(blocks.waiting(request.scope, disputes.waiting(request.db, request.scope, PAGE)))


def look_up(request: Request) -> None:
    db, scope = request.db, request.scope
    if request.text:
        request.reply(blocks.single(scope, disputes.by_text(db, scope, request.text)))
    else:
        request.reply(blocks.rulings(scope, disputes.ruled(db, scope, PAGE)))


def open_case(request: Request) -> None:
    case = disputes.by_id(request.db, request.scope, int(request.text))
    request.reply(blocks.single(request.scope, case))


def turn_disputes(request: Request) -> None:
    page = disputes.waiting(request.db, request.scope, PAGE, int(request.text))
    request.reply(blocks.waiting(request.scope, page), replace=True)


def turn_rulings(request: Request) -> None:
    page = disputes.ruled(request.db, request.scope, PAGE, int(request.text))
    request.reply(blocks.rulings(request.scope, page), replace=True)


def rule(label: Label | None, request: Request) -> None:
    db, scope = request.db, request.scope
    query_id, _, resume_at = request.text.partition(":")
    disputes.rule(db, scope.id, int(query_id), label, request.user)
    request.bot.learning.submit(errors.logged("Learning")(scoring.learn), db, scope.id)
    case = disputes.by_id(db, scope, int(query_id))
    if not request.response_url:
        home.publish(request.bot, request.user, just_ruled={scope.id: case})
    elif resume_at:
        page = disputes.waiting(db, scope, PAGE, int(resume_at))
        request.reply(blocks.waiting(scope, page, case), replace=True)
    else:
        request.reply(blocks.single(scope, case), replace=True)
