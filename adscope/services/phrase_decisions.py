"""Accepting, dismissing and suggesting phrases. None of these is a vote on any query."""

from adscope.core.errors import AdScopeError
from adscope.core.text import normalise
from adscope.db.engine import Database
from adscope.db.tables.base import utcnow
from adscope.db.tables.phrases import PhraseActionRow
from adscope.services import phrase_log, scopes, stakes
from adscope.services.phrase_log import PhraseState, Standing, Term


def decide(
    db: Database, scope_id: int, terms: list[Term], state: PhraseState, person: str
) -> list[Standing]:
    """Put all the terms in that state, or none. Returns those that it changed.

    An accepted term joins the exports, where it is checked again. A suggestion never overrides a
    manager.
    """
    terms = list(dict.fromkeys(term._replace(text=normalise(term.text)) for term in terms))
    if state in (PhraseState.ACCEPTED, PhraseState.SUGGESTED):
        known = stakes.load(db, scope_id)
        for term in terms:
            if reason := known.objection_to_accepting(term):
                raise AdScopeError(f"“{term.text}” cannot be {state}. {reason}")
    changed = []
    with db.write() as session:
        scopes.lock(session, scope_id)
        texts = [term.text for term in terms]
        before = phrase_log.read(session, scope_id, PhraseActionRow.text.in_(texts))
        for term in terms:
            was = before[term].state if term in before else PhraseState.TAKEN_BACK
            if was is state:
                continue
            if state is PhraseState.SUGGESTED and was is not PhraseState.TAKEN_BACK:
                raise AdScopeError(f"A manager has already {was} “{term.text}”.")
            now = utcnow()
            action = {"state": state, "person": person, "at": now}
            session.add(PhraseActionRow(scope_id=scope_id, **term._asdict(), **action))
            changed.append(Standing(term, state, person, now))
    return changed
