"""Reading what people have done to phrases."""

import datetime as dt
from typing import NamedTuple

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from adscope.core.labels import Match, Side
from adscope.core.matching import Negative
from adscope.db.engine import Database
from adscope.db.tables.phrases import PhraseActionRow
from adscope.db.tables.phrases import PhraseState as PhraseState


class Term(NamedTuple):
    """A phrase as a keyword or as a negative. `match` says which queries it covers."""

    text: str
    match: Match
    side: Side

    @property
    def pattern(self) -> Negative:
        return Negative(self.text, self.match)


class Standing(NamedTuple):
    """The latest thing done to a phrase."""

    term: Term
    state: PhraseState
    person: str
    at: dt.datetime


def read(session: Session, scope_id: int, *where: ColumnElement[bool]) -> dict[Term, Standing]:
    rows = session.scalars(
        select(PhraseActionRow)
        .where(PhraseActionRow.scope_id == scope_id, *where)
        .order_by(PhraseActionRow.id)
    )
    standings = (Standing(Term(r.text, r.match, r.side), r.state, r.person, r.at) for r in rows)
    return {standing.term: standing for standing in standings}


def standing(
    db: Database, scope_id: int, *states: PhraseState, since: dt.datetime | None = None
) -> list[Standing]:
    """The phrases that are now in one of these states, the latest first."""
    with db.read() as session:
        everything = read(session, scope_id).values()
    chosen = (each for each in everything if each.state in states and each.at >= (since or each.at))
    return sorted(chosen, key=lambda each: each.at, reverse=True)
