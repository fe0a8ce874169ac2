"""Questions about a seed's candidates, the answers, and the ranked list that they give."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import isnan
from typing import NamedTuple

import numpy as np
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from adscope.core.errors import AdScopeError
from adscope.core.keywords import terms
from adscope.core.keywords.ranking import Ranker
from adscope.core.labels import Match, Side
from adscope.db.engine import Database
from adscope.db.tables.base import utcnow
from adscope.db.tables.keywords import KeywordAnswerRow
from adscope.services import keyword_runs, scopes, stakes
from adscope.services.keyword_runs import Run
from adscope.services.phrase_log import PhraseState, Term


class Question(NamedTuple):
    # The candidate's position in its run.
    row: int
    text: str
    answer: bool | None


class Suggestion(NamedTuple):
    # Among all the candidates, so that it stays put when others are accepted.
    rank: int
    keyword: str
    score: float
    # Someone answered Relevant.
    confirmed: bool
    # None where it was not measured.
    features: dict[str, float | None]


@dataclass(frozen=True)
class Outlook:
    run: Run
    # How many answers the ranking has learned from.
    answers: int
    ranked: list[Suggestion]
    # What to ask next.
    questions: list[Question]


def as_term(keyword: str) -> Term:
    """What `phrase_decisions.decide` takes, to put a keyword in the exports."""
    return Term(keyword, Match.EXACT, Side.INCLUDE)


def outlook(db: Database, scope_id: int, run_id: int) -> Outlook:
    with db.read() as session:
        run, sheet = keyword_runs.read(session, scope_id, run_id)
        said = _answers(session, run)
    # Checked again, because the team may have decided more since the search.
    is_open = still_open(db, scope_id, run.seed)
    keys = map(terms.key, sheet.texts)
    answers = {row: said[key] for row, key in enumerate(keys) if key in said}
    ranker = Ranker(run.seed, sheet)
    scores = ranker.scores(answers)
    best = np.argsort(-scores, kind="stable").tolist()
    rows = [row for row in best if answers.get(row, True) and is_open(sheet.texts[row])]

    def suggestion(row: int) -> Suggestion:
        values = {name: float(column[row]) for name, column in sheet.features.items()}
        features = {name: None if isnan(value) else value for name, value in values.items()}
        return Suggestion(
            best.index(row), sheet.texts[row], float(scores[row]), row in answers, features
        )

    asked = [Question(row, sheet.texts[row], None) for row in ranker.questions(answers, rows)]
    return Outlook(run, len(answers), list(map(suggestion, rows)), asked)


def questions(
    db: Database, scope_id: int, run_id: int, rows: Sequence[int]
) -> tuple[Run, list[Question]]:
    """Questions that were asked, with their answers so far."""
    with db.read() as session:
        run, sheet = keyword_runs.read(session, scope_id, run_id)
        said = _answers(session, run)
    texts = {row: _text(sheet.texts, row) for row in rows}
    return run, [Question(row, text, said.get(terms.key(text))) for row, text in texts.items()]


def answer(
    db: Database, scope_id: int, run_id: int, row: int, person: str | None, *, relevant: bool
) -> None:
    """The later answer wins, whoever gives it. It is no vote, and teaches the RSV nothing."""
    with db.write() as session:
        scopes.lock(session, scope_id)
        run, sheet = keyword_runs.read(session, scope_id, run_id)
        given = KeywordAnswerRow(scope_id=scope_id, seed=run.seed, text=_text(sheet.texts, row))
        given.relevant, given.person, given.at = relevant, person, utcnow()
        session.merge(given)


def forget_answers(db: Database, scope_id: int, run_id: int) -> None:
    """Start a seed afresh, which brings back the terms refused under it."""
    with db.write() as session:
        run, _ = keyword_runs.read(session, scope_id, run_id)
        session.execute(delete(KeywordAnswerRow).filter_by(scope_id=scope_id, seed=run.seed))


def still_open(db: Database, scope_id: int, seed: str) -> Callable[[str], bool]:
    """Tells whether a term is worth offering: not live, decided, blocked or refused, in any form.

    Terms refused under this very seed pass, because the ranking learns from them.
    """
    known = stakes.load(db, scope_id)
    with db.read() as session:
        refused = select(KeywordAnswerRow.text).filter_by(scope_id=scope_id, relevant=False)
        settled = set(session.scalars(refused.where(KeywordAnswerRow.seed != seed)))
    # A relevant query is in the export already.
    settled.update(text for text, query in known.judged.items() if query.label or query.dispute)
    settled.update(
        term.text
        for term, standing in known.phrases.items()
        if standing.state is PhraseState.ACCEPTED
        or (standing.state is PhraseState.DISMISSED and term.side is Side.INCLUDE)
    )
    keys = set(map(terms.key, settled | known.added))

    def is_open(text: str) -> bool:
        return not (
            terms.key(text) in keys
            or known.live.matching(text)
            or known.objection_to_accepting(as_term(text))
        )

    return is_open


def _answers(session: Session, run: Run) -> dict[terms.Key, bool]:
    given = select(KeywordAnswerRow).filter_by(scope_id=run.scope_id, seed=run.seed)
    rows = session.scalars(given.order_by(KeywordAnswerRow.at))
    return {terms.key(row.text): row.relevant for row in rows}


def _text(texts: Sequence[str], row: int) -> str:
    if not 0 <= row < len(texts):
        raise AdScopeError("There is no such candidate. Ask for the seed again.")
    return texts[row]
