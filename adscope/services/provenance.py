"""Who stands behind each keyword and negative, and which queries it reaches."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select

from adscope.core.labels import Side
from adscope.core.matching import Blocklist
from adscope.core.wording import counted
from adscope.db.engine import Database
from adscope.db.tables.queries import QueryRow
from adscope.services import votes
from adscope.services.phrase_log import Term
from adscope.services.stakes import Stakes
from adscope.services.votes import CastVote


class Source(NamedTuple):
    how: str
    people: tuple[str, ...] = ()
    when: dt.datetime | None = None


class Reach(NamedTuple):
    queries: int = 0
    cost: float | None = None


def sources(db: Database, known: Stakes, terms: Sequence[Term]) -> dict[Term, Source]:
    if not terms:
        return {}
    found: dict[str, Source] = {}
    cast: dict[str, list[CastVote]] = defaultdict(list)
    side = terms[0].side
    with db.read() as session:
        for vote in votes.newest(votes.read(session, known.scope.id, votes.CLOSED)):
            cast[vote.query].append(vote)
        rulings = select(QueryRow.text, QueryRow.ruled_by, QueryRow.ruled_at).filter_by(
            scope_id=known.scope.id, ruling=side.label
        )
        for text, manager, when in session.execute(rulings):
            found[text] = Source("A manager's ruling", (manager,) if manager else (), when)
    # A keyword goes out with the export's match type, whichever it was accepted with.
    accepted = {
        each.term if side is Side.EXCLUDE else each.term.text: each for each in known.accepted(side)
    }

    def source(term: Term) -> Source:
        if standing := accepted.get(term) or accepted.get(term.text):
            return Source("Accepted by a manager", (standing.person,), standing.at)
        if term.text in found:
            return found[term.text]
        query = known.judged.get(term.text)
        if not query or not cast[term.text] or query.converted:
            # In a file made again, the reports may since have dropped the conversion.
            return Source("It converted" if side is Side.INCLUDE else "The team's decision")
        agreeing = [vote for vote in cast[term.text] if vote.label is side.label]
        return Source(
            f"{len(agreeing)} of {counted(len(cast[term.text]), 'vote')}",
            tuple(sorted(vote.rater for vote in agreeing)),
            max((vote.clicked_at for vote in agreeing), default=None),
        )

    return {term: source(term) for term in terms}


def reach(db: Database, known: Stakes, terms: Sequence[Term]) -> dict[Term, Reach]:
    totals = {term.pattern: Reach() for term in terms}
    if terms:
        blocking = Blocklist(totals).blocking
        with db.read() as session:
            for text, cost in session.connection().execute(
                select(QueryRow.text, QueryRow.cost)
                .where(QueryRow.scope_id == known.scope.id, QueryRow.present)
                .execution_options(yield_per=5000)
            ):
                for pattern in blocking(text):
                    count, spent = totals[pattern]
                    totals[pattern] = Reach(
                        count + 1, spent if cost is None else cost + (spent or 0)
                    )
    return {term: totals[term.pattern] for term in terms}
