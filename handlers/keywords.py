"""`/adscope keywords SEED`: the search, the questions and the ranked list."""

import datetime as dt
import json
import threading
from collections import defaultdict
from functools import partial
from itertools import count

from adscope.core.progress import now_and_then
from adscope.services import keyword_runs, keyword_search, keywords
from adscope.services.keyword_runs import Run
from adscope.services.keywords import Outlook
from adscope.services.scopes import Scope
from adscope.sources.search import providers
from handlers import errors
from handlers.blocks import keywords as blocks
from handlers.blocks.keywords import Action
from handlers.bot import Bot
from handlers.request import Call, Request
from handlers.roster import Role
from handlers.router import Router

# Slack takes five replies to a command: the announcement, these, and the questions.
_UPDATES = 3
_UPDATE_SECONDS = 8


def register(router: Router) -> None:
    router.command(
        "keywords SEED",
        "New keywords like a term of yours, ranked by your answers to ten questions.",
        start,
        Role.MEMBER,
    )
    # One person's clicks take turns, so that their message ends on the last.
    turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
    for action, relevant in ((Action.RELEVANT, True), (Action.NOT_RELEVANT, False)):
        router.button(action, partial(answer, turns, relevant=relevant), Role.MEMBER)
    router.button(Action.LIST, show_list, Role.MEMBER)
    router.button(Action.NEXT_PAGE, next_page, Role.MEMBER)
    router.button(Action.TEN_MORE, ten_more, Role.MEMBER)
    router.button(Action.START_OVER, start_over, Role.MEMBER)


def start(request: Request) -> None:
    provider = providers.from_environment()
    run = keyword_runs.begin(request.db, request.scope.id, request.text, provider, request.user)
    updates = count()

    def update(sentence: str) -> None:
        if next(updates) < _UPDATES:
            with errors.logged("Showing progress"):
                request.reply(sentence)

    if not run.done:
        request.reply(keyword_search.announcement(run))
        keyword_search.work(request.db, run, provider, now_and_then(update, _UPDATE_SECONDS))
    request.reply(blocks.opening(_outlook(request, run.id), manager=request.is_manager))


def resume(bot: Bot, scope: Scope, now: dt.datetime) -> None:
    """Finish the searches that a restart cut short, and send each to whoever asked."""

    def finish(call: Call, run: Run) -> None:
        role = bot.roster.role(scope.settings, call.user)
        if role < Role.MEMBER:
            keyword_runs.discard(bot.db, run)
            return
        keyword_search.work(bot.db, run, providers.from_environment())
        found = keywords.outlook(bot.db, scope.id, run.id)
        call.reply(blocks.opening(found, manager=role is Role.MANAGER))

    for run in keyword_runs.take_abandoned(bot.db, scope.id, now):
        # With no address to answer at, a reply goes by direct message.
        call = Call(bot, run.asked_by or "", scope.channel, scope.id, run.seed, {}, "", "")
        bot.work.submit(errors.reported_to(call)(finish), call, run)


def answer(turns: defaultdict[str, threading.Lock], request: Request, *, relevant: bool) -> None:
    db, scope_id = request.db, request.scope.id
    run_id, row, rows = json.loads(request.text)
    # Stored before waiting, so that a slow reply cannot let two clicks change places.
    keywords.answer(db, scope_id, run_id, row, request.user, relevant=relevant)
    with turns[request.user]:
        run, asked = keywords.questions(db, scope_id, run_id, rows)
        if any(question.answer is None for question in asked):
            request.reply(blocks.questions(run, asked), replace=True)
        else:
            found = _outlook(request, run_id)
            request.reply(blocks.ranked(found, manager=request.is_manager), replace=True)


def show_list(request: Request) -> None:
    found = _outlook(request, int(request.text))
    request.reply(blocks.ranked(found, manager=request.is_manager), replace=True)


def next_page(request: Request) -> None:
    run_id, after_rank = json.loads(request.text)
    request.reply(blocks.ranked(_outlook(request, run_id), after_rank, manager=request.is_manager))


def ten_more(request: Request) -> None:
    found = _outlook(request, int(request.text))
    request.reply(blocks.asking(found, manager=request.is_manager), replace=True)


def start_over(request: Request) -> None:
    keywords.forget_answers(request.db, request.scope.id, int(request.text))
    ten_more(request)


def _outlook(request: Request, run_id: int) -> Outlook:
    return keywords.outlook(request.db, request.scope.id, run_id)
