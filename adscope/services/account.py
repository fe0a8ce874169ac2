"""What the imported reports say about the ad account, within the scope's campaigns."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache

from adscope.core import overlap
from adscope.core.labels import Match, Status
from adscope.core.reports import DAWN, Keyword, Kind
from adscope.core.text import normalise
from adscope.db.engine import Database
from adscope.services import stored_reports
from adscope.services.scopes import Scope
from adscope.services.stored_reports import Import


@dataclass(frozen=True)
class Placement:
    """How a query did in one ad group. None is unknown; Performance Max has no ad groups."""

    campaign: str | None
    ad_group: str | None
    impressions: int | None
    clicks: int | None
    cost: float | None
    conversions: float | None
    status: Status | None


@dataclass(frozen=True)
class Coverage:
    reports: int
    # Of the reports that have dates. There is no start if one of them is of all time.
    start: dt.date | None
    end: dt.date | None
    currency: str | None
    # The part of the spend, from 0 to 1, whose searches the broker does not list.
    hidden_share: float | None
    # Partly overlapping reports left days out of the totals.
    lower_bound: bool
    last_import: dt.datetime | None


def coverage(db: Database, scope: Scope) -> Coverage:
    imports = stored_reports.live(db, scope.id, Kind.TERMS)
    start = min((each.start for each in imports if each.start), default=None)
    telling = [each for each in imports if each.cost and each.hidden_share is not None]
    listed = whole = 0.0
    for each, counts in zip(telling, overlap.apart(each.period for each in telling), strict=True):
        if counts and each.cost and each.hidden_share is not None and each.hidden_share < 1:
            listed += each.cost
            whole += each.cost / (1 - each.hidden_share)
    return Coverage(
        reports=len(imports),
        start=None if start == DAWN else start,
        end=max((each.end for each in imports if each.start), default=None),
        currency=scope.currency,
        hidden_share=1 - listed / whole if whole else None,
        lower_bound=any(each.partial_overlaps for each in imports),
        last_import=max((each.imported_at for each in imports), default=None),
    )


def campaigns(db: Database, scope: Scope) -> list[str]:
    """Those in the `campaigns` setting, spelled as the reports do; or else all in the reports."""
    imports = stored_reports.live(db, scope.id, Kind.TERMS)
    spelled = {normalise(name): name for each in reversed(imports) for name in each.campaigns}
    chosen = {spelled.get(normalise(name), name) for name in scope.settings.campaigns}
    return sorted(chosen or spelled.values())


def placements(db: Database, scope: Scope, queries: Collection[str]) -> dict[str, list[Placement]]:
    """Where each query ran: fully named places first, and among those the best first.

    Each place is counted as if it were the only one, so the figures rank and must not be added.
    """
    imports = stored_reports.live(db, scope.id, Kind.TERMS)
    periods = [each.period for each in imports]
    wanted = stored_reports.campaign_filter(scope.settings.campaigns)
    asked = set(queries)
    found = {}
    for query, held in stored_reports.histories(db, imports, sorted(asked)):
        if query in asked:
            history = [(periods[n], [r for r in rows if wanted(r.campaign)]) for n, rows in held]
            places = [
                Placement(*place, t.impressions, t.clicks, t.cost, t.conversions, t.status)
                for place, t in overlap.by_place(history).items()
            ]
            if places:
                found[query] = sorted(places, key=merit, reverse=True)
    return found


def merit(place: Placement) -> tuple[float, ...]:
    named = bool(place.campaign) + bool(place.ad_group)
    return named, place.conversions or 0, place.clicks or 0, place.impressions or 0


def live_keywords(db: Database, scope: Scope) -> list[Keyword]:
    """Paused ones too, since they are the advertiser's choice all the same.

    The latest report that names an ad group speaks for it.
    """
    by_place: dict[tuple[str | None, ...], list[Keyword]] = {}
    for each in _in_import_order(db, scope.id, Kind.KEYWORDS):
        by_place |= _by_place(db, each, lambda keyword: (keyword.campaign, keyword.ad_group))
    wanted = stored_reports.campaign_filter(scope.settings.campaigns)
    return [each for keywords in by_place.values() for each in keywords if wanted(each.campaign)]


def live_negatives(db: Database, scope: Scope) -> list[Keyword]:
    """A list's members come once for each campaign that it is known to be attached to."""
    imports = _in_import_order(db, scope.id, Kind.NEGATIVES)
    speaking = _speaking_for(imports)
    by_place: dict[tuple[str | None, ...], list[Keyword]] = {}
    attached: dict[str | None, list[str]] = defaultdict(list)
    for each in imports:
        if not (each.rows or each.attached_lists):
            by_place.pop((None, None), None)
        own = {None, *(campaign for campaign, number in speaking.items() if number == each.id)}
        found = _by_place(db, each, lambda negative: (negative.campaign, negative.shared_list))
        by_place |= {place: negatives for place, negatives in found.items() if place[0] in own}
        for campaign, shared_list in sorted(each.attached_lists):
            if normalise(campaign) in own:
                attached[normalise(shared_list)].append(campaign)
    live = []
    for (owner, name), negatives in by_place.items():
        if owner or name not in attached:
            live += negatives
        else:
            live += [each._replace(campaign=to) for to in attached[name] for each in negatives]
    wanted = stored_reports.campaign_filter(scope.settings.campaigns)
    return [each for each in live if wanted(each.campaign)]


def left_without_negatives(db: Database, scope_id: int, new: Collection[int]) -> list[str]:
    """The campaigns that had negatives before these imports, and have none by them."""
    imports = _in_import_order(db, scope_id, Kind.NEGATIVES)
    earlier = [each for each in imports if each.id not in new]
    gone = _speaking_for(earlier).keys() - _speaking_for(imports).keys()
    return sorted({name for each in earlier for name in _named(each) if normalise(name) in gone})


def _speaking_for(imports: Sequence[Import]) -> dict[str, int]:
    """For each campaign, the import that gives its negatives.

    A campaign drops out of the report with its last negative. So a report replaces the whole of
    any earlier one that it shares a campaign with, and an empty report replaces them all.
    """
    speaking: dict[str, int] = {}
    for each in imports:
        named = set(map(normalise, _named(each)))
        replaced = {speaking.get(name) for name in (named if named or each.rows else speaking)}
        speaking = {name: number for name, number in speaking.items() if number not in replaced}
        speaking |= dict.fromkeys(named, each.id)
    return speaking


def _named(report: Import) -> list[str]:
    return [*report.campaigns, *(campaign for campaign, _ in report.attached_lists)]


def _in_import_order(db: Database, scope_id: int, kind: Kind) -> list[Import]:
    return sorted(stored_reports.live(db, scope_id, kind), key=lambda each: each.id)


def _by_place(
    db: Database, report: Import, place: Callable[[Keyword], tuple[str | None, ...]]
) -> dict[tuple[str | None, ...], list[Keyword]]:
    same = cache(lambda names: tuple(name and normalise(name) for name in names))
    found = defaultdict(list)
    for text, match, *where in stored_reports.records(db, report.id):
        keyword = Keyword(text, Match(match), *where)
        found[same(place(keyword))].append(keyword)
    return found
