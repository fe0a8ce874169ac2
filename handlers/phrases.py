"""`/adscope phrases`: suggestions, previews and the buttons that decide them."""

import json
from functools import partial

from adscope.core.labels import Side
from adscope.core.matching import APOSTROPHES, QUOTES
from adscope.core.text import normalise
from adscope.core.wording import counted
from adscope.services import phrase_decisions, phrase_log, phrases
from adscope.services.phrase_log import PhraseState
from adscope.services.phrases import Found
from handlers import audit
from handlers.blocks import kit
from handlers.blocks import phrases as blocks
from handlers.blocks.phrases import PAGE, Action
from handlers.once import tell_managers_once
from handlers.request import Request
from handlers.roster import Role
from handlers.router import Router

_DECIDED = (PhraseState.ACCEPTED, PhraseState.DISMISSED)
_LONGEST_WORD = 80


def register(router: Router) -> None:
    router.command(
        "phrases [include|exclude] [WORD]",
        "Phrases that do the work of many votes. `phrases check TEXT` previews a negative, "
        "`phrases list` shows those decided, and `phrases audit` finds harmful negatives.",
        run,
        Role.MEMBER,
    )
    for action, state, role in (
        (Action.ACCEPT, PhraseState.ACCEPTED, Role.MANAGER),
        (Action.ACCEPT_FORMS, PhraseState.ACCEPTED, Role.MANAGER),
        (Action.DISMISS, PhraseState.DISMISSED, Role.MANAGER),
        (Action.TAKE_BACK, PhraseState.TAKEN_BACK, Role.MANAGER),
        (Action.SUGGEST, PhraseState.SUGGESTED, Role.MEMBER),
    ):
        router.button(action, partial(decide, state), role)
    router.button(Action.REVIEW, review, Role.MEMBER)
    router.button(Action.MORE, more, Role.MEMBER)


def run(request: Request) -> None:
    first, _, rest = request.text.partition(" ")
    match first.lower():
        case "check":
            _preview(request, phrases.check(request.db, request.scope.id, rest))
        case "list":
            _list(request, _word(rest))
        case "audit" if not rest:
            audit.show(request)
        case "include" | "exclude" as side:
            _suggest(request, [Side(side)], _word(rest))
        case _:
            _suggest(request, [Side.EXCLUDE, Side.INCLUDE], _word(request.text))


def more(request: Request) -> None:
    side, word, passed = json.loads(request.text)
    # Each phrase decided since has left the ranking, and moved the rest up.
    _suggest(request, [Side(side)], word, max(passed - _decided(request, Side(side)), 0))


def review(request: Request) -> None:
    _preview(request, phrases.preview(request.db, request.scope.id, blocks.terms_in(request.text)))


def decide(state: PhraseState, request: Request) -> None:
    scope, terms = request.scope, blocks.terms_in(request.text)
    changed = phrase_decisions.decide(request.db, scope.id, terms, state, request.user)
    request.reply(blocks.receipt(scope, terms, state))
    for standing in changed if state is PhraseState.SUGGESTED else ():
        key = f"suggested:{standing.at.isoformat()}"
        tell_managers_once(request.bot, scope, key, blocks.suggested(scope, standing))


def _word(typed: str) -> str:
    return normalise(typed).strip(QUOTES + APOSTROPHES + "[]")[:_LONGEST_WORD]


def _decided(request: Request, side: Side) -> int:
    standings = phrase_log.standing(request.db, request.scope.id, *_DECIDED)
    return sum(each.term.side is side for each in standings)


def _suggest(request: Request, sides: list[Side], word: str, skip: int = 0) -> None:
    found = phrases.discover(request.db, request.scope.id, sides, skip + PAGE + 1, word)
    notes = ["*These are early guesses:* one side has no label yet."] if found.early else []
    if waiting := phrase_log.standing(request.db, request.scope.id, PhraseState.SUGGESTED):
        notes.append(
            f"Teammates suggest {counted(len(waiting), 'phrase')}: `/adscope phrases list`."
        )
    for side in sides:
        own = [phrase for phrase in found.phrases if phrase.term.side is side][skip:]
        if not own:
            request.reply(_nothing(side, word))
            continue
        onward = json.dumps([side, word, skip + PAGE + _decided(request, side)])
        request.reply(
            blocks.suggestions(
                request.scope,
                side,
                own[:PAGE],
                manager=request.is_manager,
                notes=notes,
                more=onward if len(own) > PAGE else None,
            )
        )


def _nothing(side: Side, word: str) -> kit.Message:
    if not word:
        return kit.notice(f"No phrase to {side} stands out yet. More votes will bring some.")
    hint = f" `/adscope phrases check {word}` shows what it would block." * (side is Side.EXCLUDE)
    return kit.notice(f"No phrase with “{word}” looks safe and useful to {side}.{hint}")


def _preview(request: Request, found: Found) -> None:
    request.reply(blocks.preview(request.scope, found.phrases[0], manager=request.is_manager))


def _list(request: Request, word: str) -> None:
    standings = phrase_log.standing(request.db, request.scope.id, PhraseState.SUGGESTED, *_DECIDED)
    standings = [each for each in standings if word in each.term.text]
    standings.sort(key=lambda each: each.state is not PhraseState.SUGGESTED)
    if standings:
        request.reply(blocks.listing(request.scope, standings, manager=request.is_manager))
    else:
        request.reply("No such phrase has been suggested, accepted or dismissed yet.")
