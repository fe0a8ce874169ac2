"""Finding the negatives that block a query which converted, or which the team holds relevant."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from adscope.core.labels import Label, Side, Status
from adscope.core.live import may_apply, whereabouts
from adscope.core.matching import Blocklist, Broker, Negative
from adscope.core.reports import Keyword
from adscope.core.wording import counted
from adscope.db.engine import Database
from adscope.services import account, export_log, stakes
from adscope.services.account import Placement
from adscope.services.phrase_log import Term
from adscope.services.queries import Query
from adscope.services.stakes import Stakes


@dataclass(frozen=True)
class Finding:
    # None when the report marks the queries Excluded, but no report names the negative.
    negative: Negative | None
    # Completes "It is ...".
    where: str
    # Those with most conversions first.
    queries: tuple[Query, ...]
    # Set if a manager can take it back in AdScope.
    accepted: Term | None = None

    @property
    def conversions(self) -> float:
        return sum(query.conversions or 0 for query in self.queries)

    @property
    def sentence(self) -> str:
        first, others = self.queries[0], len(self.queries) - 1
        why = "which converted" if first.converted else "which is labeled relevant"
        more = f", and {counted(others, 'more good query', 'more good queries')}" if others else ""
        subject = f"The negative {self.negative}" if self.negative else "A negative"
        return f"{subject} blocks “{first.text}”, {why}{more}. It is {self.where}."


def findings(db: Database, scope_id: int) -> list[Finding]:
    """The one that blocks most conversions first."""
    known = stakes.load(db, scope_id)
    good = sorted(
        (query for query in known.judged.values() if query.label is Label.RELEVANT),
        key=lambda query: (-(query.conversions or 0), query.text),
    )
    live = list(_live(db, known, good))
    named = {each.negative for each in live}
    ours = [each for each in _ours(db, known, good) if each.accepted or each.negative not in named]
    return sorted(live + ours, key=lambda each: (-each.conversions, -len(each.queries)))


def _live(db: Database, known: Stakes, good: list[Query]) -> Iterator[Finding]:
    suspects = {
        query.text: negatives
        for query in good
        if (negatives := known.live.matching(query.text)) or query.status is Status.EXCLUDED
    }
    places = account.placements(db, known.scope, suspects)
    blocked: dict[Negative | None, dict[str, Query]] = defaultdict(dict)
    found_in: dict[Negative | None, dict[str, None]] = defaultdict(dict)
    for text, negatives in suspects.items():
        query, ran = known.judged[text], places.get(text, [])
        for each in _at_fault(negatives, ran):
            negative = Negative(each.text, each.match)
            blocked[negative][text] = query
            found_in[negative][whereabouts(each)] = None
        if not negatives and _harmed([p for p in ran if p.status is Status.EXCLUDED], ran):
            blocked[None][text] = query
    for key, queries in blocked.items():
        where = (
            f"live in {'; '.join(found_in[key])}"
            if key
            else "live, says the report's Excluded mark; the negative keyword report would name it"
        )
        yield Finding(key, where, tuple(queries.values()))


def _at_fault(negatives: list[Keyword], ran: list[Placement]) -> list[Keyword]:
    if not ran:
        return negatives
    applying = {
        place: [each for each in negatives if may_apply(each, place.campaign, place.ad_group)]
        for place in ran
    }
    closed = [place for place in ran if applying[place]]
    return [each for place in closed for each in applying[place]] if _harmed(closed, ran) else []


def _harmed(closed: list[Placement], ran: list[Placement]) -> bool:
    """False where a negative only steers a query to the place that is meant to have it."""
    still_open = [place for place in ran if place not in closed]
    if not closed or any(place.status is Status.ADDED for place in still_open):
        return False
    return any(p.conversions for p in closed) or not any(p.conversions for p in still_open)


def _ours(db: Database, known: Stakes, good: list[Query]) -> Iterator[Finding]:
    """Accepted phrases, and whatever went out in a file and may be live by now."""
    accepted = {each.term.pattern: each.term for each in known.accepted(Side.EXCLUDE)}
    sent = export_log.outstanding(export_log.history(db, known.scope.id), Side.EXCLUDE)
    exported = {Negative(line.text, line.match) for lines in sent.values() for line in lines}
    brokers = {Broker.GOOGLE, *(format.broker for format in sent)}
    blocklists = [Blocklist(sorted({*accepted, *exported}), broker) for broker in brokers]
    blocked = defaultdict(list)
    for query in good:
        for negative in sorted({n for each in blocklists for n in each.blocking(query.text)}):
            blocked[negative].append(query)
    for negative, queries in blocked.items():
        where = (
            "in an earlier export, so remove it from the account"
            if negative in exported
            else "accepted, and stays out of exports while it does this"
        )
        yield Finding(negative, where, tuple(queries), accepted.get(negative))
