"""What should go to the broker, and where, checked against all that is known at this moment.

Export files and the broker's API both start from this plan.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from adscope.core.consensus import Decision
from adscope.core.exports import Line
from adscope.core.labels import Label, Match, Side, Status
from adscope.core.live import may_apply, whereabouts
from adscope.core.matching import Broker, Negative
from adscope.core.text import normalise
from adscope.db.engine import Database
from adscope.services import ad_groups, provenance
from adscope.services.account import Placement
from adscope.services.phrase_log import Term
from adscope.services.provenance import Reach, Source
from adscope.services.stakes import Stakes

NEGATIVES_PER_CAMPAIGN = {Broker.GOOGLE: 10_000, Broker.MICROSOFT: 20_000}
NO_CAMPAIGN = "The reports do not say which campaign it belongs in."
NO_AD_GROUP = "The reports do not say which ad group it belongs in."


@dataclass(frozen=True)
class Target:
    broker: Broker = Broker.GOOGLE
    keyword_match: Match = Match.EXACT
    # Named by a manager, for whatever the reports give no home.
    campaign: str = ""
    ad_group: str = ""
    # False for a list, whose lines name no campaign or ad group.
    placed: bool = True


class Entry(NamedTuple):
    term: Term
    # A negative has one for each campaign that lacks it; a keyword has one.
    lines: tuple[Line, ...]


class LeftOut(NamedTuple):
    term: Term
    reason: str


@dataclass(frozen=True)
class Plan:
    """What is live already is in neither `entries` nor `left_out`."""

    entries: tuple[Entry, ...]
    left_out: tuple[LeftOut, ...]
    # For each entry: who decided it, and the queries that it blocks or covers.
    sources: dict[Term, Source]
    reach: dict[Term, Reach]


def explained(db: Database, known: Stakes, entries: list[Entry], left_out: list[LeftOut]) -> Plan:
    terms = [entry.term for entry in entries]
    sources, reach = provenance.sources(db, known, terms), provenance.reach(db, known, terms)
    return Plan(tuple(entries), tuple(left_out), sources, reach)


def checked(
    db: Database, known: Stakes, side: Side, target: Target
) -> tuple[list[Entry], list[LeftOut]]:
    if side is Side.EXCLUDE:
        terms = decided_negatives(known)
        place = _negative_placer(known, target)
    else:
        terms = _new_keywords(known, target.keyword_match)
        best = ad_groups.best(db, known, [term.text for term in terms])
        place = _keyword_placer(known, target, best)
    entries, left_out = [], []
    for term in terms:
        outcome = known.objection(term, target.broker) or place(term)
        if isinstance(outcome, str):
            left_out.append(LeftOut(term, outcome))
        elif outcome:
            entries.append(Entry(term, outcome))
    return entries, left_out


def decided_negatives(known: Stakes) -> list[Term]:
    """Accepted phrases, then the queries that people excluded. The report's own are live."""
    phrases = sorted(each.term for each in known.accepted(Side.EXCLUDE))
    exact = sorted(
        Term(text, Match.EXACT, Side.EXCLUDE)
        for text, query in known.judged.items()
        if query.ruling is Label.NON_RELEVANT
        or (query.decision is Decision.NON_RELEVANT and not query.ruling)
    )
    return list(dict.fromkeys(phrases + exact))


def _new_keywords(known: Stakes, match: Match) -> list[Term]:
    texts = {each.term.text for each in known.accepted(Side.INCLUDE)}
    texts.update(text for text, query in known.judged.items() if query.label is Label.RELEVANT)
    return [Term(text, match, Side.INCLUDE) for text in sorted(texts - known.added)]


# Gives a term's lines, which are none if it is live already, or the reason to leave it out.
_Placer = Callable[[Term], tuple[Line, ...] | str]


def _negative_placer(known: Stakes, target: Target) -> _Placer:
    if target.broker is not Broker.GOOGLE:  # The negatives known to be live are Google's.
        known = replace(known, live_negatives=[])
    campaigns = known.campaigns or ([target.campaign] if target.campaign else [])
    used = Counter(
        normalise(each.campaign)
        for each in known.live_negatives
        if each.campaign and not each.ad_group and not each.shared_list
    )

    def place(term: Term) -> tuple[Line, ...] | str:
        live = known.live.covering(term.pattern)
        if known.live.close(live, None):
            return ()
        if not target.placed:
            return (Line(term.text, term.match),)
        if not campaigns:
            return NO_CAMPAIGN
        lacking = [campaign for campaign in campaigns if not known.live.close(live, campaign)]
        limit = NEGATIVES_PER_CAMPAIGN[target.broker]
        for campaign in lacking:
            if used[normalise(campaign)] >= limit:
                return f"Campaign “{campaign}” would pass its limit of {limit:,} negatives."
        used.update(map(normalise, lacking))
        return tuple(Line(term.text, term.match, campaign) for campaign in lacking)

    return place


def _keyword_placer(known: Stakes, target: Target, best: dict[str, Placement]) -> _Placer:
    only_campaign = known.campaigns[0] if len(known.campaigns) == 1 else ""

    def place(term: Term) -> tuple[Line, ...] | str:
        home = best.get(term.text)
        own_campaign = (home and home.campaign) or only_campaign
        if home and home.ad_group:
            campaign, ad_group = own_campaign or target.campaign, home.ad_group
        else:
            campaign, ad_group = target.campaign or own_campaign, target.ad_group
        if obstacle := next(_obstacles(known, term.text, campaign, ad_group, home), None):
            return obstacle
        if not target.placed:
            return (Line(term.text, term.match),)
        if not (campaign and ad_group):
            return NO_AD_GROUP if campaign else NO_CAMPAIGN
        return (Line(term.text, term.match, campaign, ad_group),)

    return place


def _obstacles(
    known: Stakes, keyword: str, campaign: str, ad_group: str, home: Placement | None
) -> Iterator[str]:
    for negative in known.live.matching(keyword):
        if may_apply(negative, campaign, ad_group):
            pattern = Negative(negative.text, negative.match)
            yield f"The negative {pattern} in {whereabouts(negative)} blocks it. Remove that first."
    if home and home.status is Status.EXCLUDED and keyword in known.judged:
        yield "The report marks it Excluded where it did best. Remove that negative first."
