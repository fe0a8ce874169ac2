"""Finding phrases worth including or excluding, and previewing one that someone has in mind."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from adscope.core.errors import AdScopeError
from adscope.core.labels import Label, Match, Side
from adscope.core.matching import Negative, typed_words
from adscope.core.phrases import cover, thesis
from adscope.core.phrases.evidence import Evidence, evidence, hits
from adscope.core.phrases.forms import other_forms
from adscope.core.phrases.ngrams import Floats, Mask, Ngrams
from adscope.core.phrases.thesis import Pick
from adscope.core.reports import Keyword
from adscope.core.text import normalise
from adscope.db.engine import Database
from adscope.services import blocked, memory, phrase_survey
from adscope.services.phrase_log import PhraseState, Standing, Term
from adscope.services.phrase_survey import Survey

MAX_CHECKED_CHARACTERS = 200


@dataclass(frozen=True)
class Phrase:
    term: Term
    evidence: Evidence
    # Its scores, if the method picked it.
    pick: Pick | None = None
    # Its plurals and singulars that occur and are safe, each a phrase of its own to a broker.
    forms: tuple["Phrase", ...] = ()
    # Why it cannot be accepted.
    objection: str | None = None
    standing: Standing | None = None
    # The live negatives that do its work already, in some place or other.
    live: tuple[Keyword, ...] = ()


@dataclass(frozen=True)
class Found:
    # Best first within each side.
    phrases: tuple[Phrase, ...]
    # One side has no label yet, so these are early guesses.
    early: bool
    currency: str | None


@memory.turn()
def discover(
    db: Database, scope_id: int, sides: Sequence[Side], limit: int, word: str = ""
) -> Found:
    """Up to `limit` safe phrases a side, each adding to the others. They hold `word`, if given."""
    survey = phrase_survey.take(db, scope_id)
    values = _values(db, survey, sides)
    return _found(survey, _describe(survey, _picks(survey, values, limit, word), values))


@memory.turn()
def as_in_the_thesis(db: Database, scope_id: int, limit: int) -> Found:
    """Chapter 5, for comparison. It is not filtered: an unsafe phrase carries its objection."""
    survey = phrase_survey.take(db, scope_id)
    weigh = phrase_survey.thesis_weights(db, scope_id)
    ngrams = Ngrams(survey.account.texts)
    picks = {
        Term(pick.text, Match.PHRASE, side): pick
        for side in Side
        for pick in thesis.significant_phrases(survey.account, ngrams, side, weigh, limit)
    }
    return _found(survey, _describe(survey, picks))


def check(db: Database, scope_id: int, typed: str) -> Found:
    """Preview a negative, written as [exact], "phrase" or broad."""
    negative = Negative.parse(typed)
    if not negative.text or len(negative.text) > MAX_CHECKED_CHARACTERS:
        raise AdScopeError(
            'Give a few words to check: free trial for both words in any order, "free trial" for '
            "the phrase, or [free trial] for that search alone."
        )
    return preview(db, scope_id, [Term(*negative, Side.EXCLUDE)])


@memory.turn()
def preview(db: Database, scope_id: int, terms: Sequence[Term]) -> Found:
    survey = phrase_survey.take(db, scope_id)
    values = _values(db, survey, list({term.side for term in terms}))
    return _found(survey, _describe(survey, dict.fromkeys(terms), values))


def with_forms_listed(phrases: Sequence[Phrase], limit: int) -> list[Phrase]:
    """For a flat list: each form follows its phrase, where its side has room to spare."""
    room = {side: limit - sum(each.term.side is side for each in phrases) for side in Side}
    seen = {each.term for each in phrases}
    listed = []
    for phrase in phrases:
        fresh = [form for form in phrase.forms if form.term not in seen][: room[phrase.term.side]]
        room[phrase.term.side] -= len(fresh)
        seen.update(form.term for form in fresh)
        listed += [phrase, *fresh]
    return listed


def _found(survey: Survey, phrases: list[Phrase]) -> Found:
    return Found(tuple(phrases), survey.early, survey.stakes.scope.currency)


def _values(db: Database, survey: Survey, sides: Sequence[Side]) -> dict[Side, Floats]:
    """What each query is worth to a phrase: nothing, if it is dealt with already."""
    known, texts = survey.stakes, survey.account.texts
    closed = survey.mask(blocked.by_live_negatives(db, known.scope, known.live, texts))
    accepted = {each.term for side in Side for each in known.accepted(side)}
    covered = hits(texts, {term.pattern for term in accepted})
    values = {}
    for side in sides:
        values[side] = cover.query_values(survey.account, side) * ~closed
        for term in accepted:
            if term.side in (side, Side.EXCLUDE):
                values[side][covered[term.pattern]] = 0
    return values


def _picks(survey: Survey, values: dict[Side, Floats], limit: int, word: str) -> dict[Term, Pick]:
    ngrams = Ngrams(survey.account.texts, cover.MIN_QUERIES)
    wanted = np.ones(len(ngrams.jaccard), bool)
    for each in typed_words(normalise(word)):
        wanted &= ngrams.holding([each, *other_forms(each)])

    def of_side(side: Side) -> list[Pick]:
        eligible = wanted & (ngrams.total(_spared(survey, side)) == 0)
        if side is Side.INCLUDE:  # Nobody should pay for a keyword on the model's word alone.
            eligible &= ngrams.total(survey.account.relevant) > 0
        return cover.cover(
            survey.account,
            ngrams,
            side,
            values[side],
            eligible=eligible,
            allowed=lambda text: _on_offer(survey, Term(text, Match.PHRASE, side)),
            limit=limit,
        )

    return {Term(pick.text, Match.PHRASE, side): pick for side in values for pick in of_side(side)}


def _spared(survey: Survey, side: Side) -> Mask:
    """The queries that no suggestion hits. An exclusion also spares those still in doubt."""
    if side is Side.INCLUDE:
        return survey.account.non_relevant
    known = survey.stakes
    kept = (
        text
        for text, query in known.judged.items()
        if query.converted or query.dispute or query.label is not Label.NON_RELEVANT
    )
    return survey.mask({*kept, *known.protected})


def _on_offer(survey: Survey, term: Term) -> bool:
    known = survey.stakes
    standing = known.phrases.get(term)
    if standing and standing.state in (PhraseState.ACCEPTED, PhraseState.DISMISSED):
        return False
    if term.side is Side.INCLUDE:
        if term.text in known.added or known.live.matching(term.text):
            return False
    elif known.live.close(known.live.covering(term.pattern), None):
        return False
    return not known.objection_to_accepting(term)


def _describe(
    survey: Survey,
    picks: dict[Term, Pick] | dict[Term, None],
    values: dict[Side, Floats] | None = None,
) -> list[Phrase]:
    """Give each term its evidence and, given the queries' values, its other forms."""
    known = survey.stakes
    forms = {
        term: [term._replace(text=text) for text in other_forms(term.text)] if values else []
        for term in picks
    }
    everything = {each for term in picks for each in (term, *forms[term])}
    rows = hits(survey.account.texts, {term.pattern for term in everything})
    spared = {side: _spared(survey, side) for side in Side}

    def phrase(term: Term) -> Phrase:
        return Phrase(
            term,
            evidence(survey.account, rows[term.pattern], term.side),
            objection=known.objection_to_accepting(term),
            standing=known.phrases.get(term),
            live=tuple(known.live.covering(term.pattern)),
        )

    def offered(form: Term) -> bool:
        own = rows[form.pattern]
        return (
            values is not None
            and cover.form_is_worthwhile(values[form.side][own])
            and not spared[form.side][own].any()
            and _on_offer(survey, form)
        )

    return [
        replace(
            phrase(term),
            pick=pick,
            forms=tuple(phrase(form) for form in forms[term] if offered(form)),
        )
        for term, pick in picks.items()
    ]
