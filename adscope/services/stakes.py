"""What a scope has decided and has live: all that a keyword or negative is checked against."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from sqlalchemy import false, or_

from adscope.core.labels import Label, Match, Side, Status
from adscope.core.live import LiveNegatives
from adscope.core.matching import Blocklist, Broker
from adscope.core.reports import Keyword
from adscope.core.safety import Guard, Stake, describe, refusal
from adscope.core.text import holds_term, normalise
from adscope.db.engine import Database
from adscope.db.tables.queries import QueryRow
from adscope.services import account, phrase_log, queries, recount, scopes
from adscope.services.phrase_log import PhraseState, Standing, Term
from adscope.services.queries import Query
from adscope.services.scopes import Scope


@dataclass(frozen=True)
class Stakes:
    scope: Scope
    # By their text, with those that the reports have since dropped: a blocked query soon is.
    judged: dict[str, Query]
    # The protected terms, and the queries that hold one.
    protected: list[str]
    phrases: dict[Term, Standing]
    campaigns: list[str]
    live_keywords: list[Keyword]
    live_negatives: list[Keyword]
    _guards: dict[Broker, Guard] = field(default_factory=dict)

    @cached_property
    def live(self) -> LiveNegatives:
        return LiveNegatives(self.live_negatives, self.campaigns)

    @cached_property
    def added(self) -> set[str]:
        """The texts that are keywords in the account."""
        added = {text for text, query in self.judged.items() if query.status is Status.ADDED}
        return added | {normalise(keyword.text) for keyword in self.live_keywords}

    def accepted(self, side: Side) -> list[Standing]:
        return [
            each
            for each in self.phrases.values()
            if each.state is PhraseState.ACCEPTED and each.term.side is side
        ]

    def guard(self, broker: Broker = Broker.GOOGLE) -> Guard:
        if broker not in self._guards:
            judged = self.judged.values()
            keywords = {each.term.text for each in self.accepted(Side.INCLUDE)}
            stakes = {
                Stake.CONVERTED: [query.text for query in judged if query.converted],
                Stake.RELEVANT: [query.text for query in judged if query.label is Label.RELEVANT],
                Stake.KEYWORD: self.added | keywords,
                Stake.PROTECTED: self.protected,
            }
            ruled_out = [query.text for query in judged if query.ruling is Label.NON_RELEVANT]
            self._guards[broker] = Guard(stakes, ruled_out, broker)
        return self._guards[broker]

    def objection(self, term: Term, broker: Broker = Broker.GOOGLE) -> str | None:
        """Why a term must not go to the broker, wherever it would be put."""
        return refusal(*term, broker) or self.harm(term, broker)

    def objection_to_accepting(self, term: Term) -> str | None:
        if term.side is Side.INCLUDE and (against := self._accepted_negatives.blocking(term.text)):
            return f"The accepted negative {against[0]} would block it."
        return self.objection(term)

    def harm(self, term: Term, broker: Broker = Broker.GOOGLE) -> str | None:
        """How a term would go against what the team knows or has decided."""
        if term.side is Side.EXCLUDE and (conflicts := self.guard(broker).conflicts(term.pattern)):
            return describe(conflicts)
        query = self.judged.get(term.text)
        if term.side is Side.EXCLUDE and holds_term(term.text, self.scope.settings.protected):
            # The guard has judged the queries that exist. This one may not, yet.
            ruled = query and query.ruling and term.match is Match.EXACT
            if not ruled:
                return "It holds a protected term."
        if query and (term.side is Side.INCLUDE or term.match is Match.EXACT):
            if query.dispute:
                return "It is disputed, and waits for a manager's ruling."
            if query.label not in (None, term.side.label):
                return f"It is labeled {query.label}."
        return None

    @cached_property
    def _accepted_negatives(self) -> Blocklist:
        return Blocklist(each.term.pattern for each in self.accepted(Side.EXCLUDE))


def load(db: Database, scope_id: int) -> Stakes:
    recount.catch_up(db, scope_id)  # A half-counted import could hide a conversion.
    with db.read() as session:
        scope = scopes.load(session, scope_id)
        terms = scope.settings.protected
        judged = {q.text: q for q in queries.read(session, scope, queries.JUDGED, absent_too=True)}
        # The database finds the likely ones far faster than the exact test could.
        clues = (QueryRow.text.contains(_clue(term), autoescape=True) for term in terms)
        likely = queries.read(session, scope, or_(false(), *clues), absent_too=True)
        protected = [*terms, *(query.text for query in likely if holds_term(query.text, terms))]
        phrases = phrase_log.read(session, scope_id)
    return Stakes(
        scope,
        judged,
        protected,
        phrases,
        account.campaigns(db, scope),
        account.live_keywords(db, scope),
        account.live_negatives(db, scope),
    )


def _clue(term: str) -> str:
    """Something that every query with the term contains."""
    return str(max(re.findall(r"\w+", term), key=len))
