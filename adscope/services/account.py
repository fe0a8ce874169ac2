"""What the imported reports say about the ad account, within the scope's campaigns."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from adscope.core import overlap
from adscope.core.labels import Match, Status
from adscope.core.reports import DAWN, Keyword, Kind
from adscope.core.text import normalise
from adscope.db.engine import Database
from adscope.services import stored_reports
from adscope.services.scopes import Scope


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
    seen = {name for each in imports for name in each.campaigns}
    spelled = {normalise(name): name for name in seen}
    return sorted({spelled.get(normalise(name), name) for name in scope.settings.campaigns} or seen)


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
    """Paused ones too, since they are the advertiser's choice all the same."""
    return _live(db, scope, Kind.KEYWORDS)


def live_negatives(db: Database, scope: Scope) -> list[Keyword]:
    """A list's members come once for each campaign that it is known to be attached to."""
    return _live(db, scope, Kind.NEGATIVES)


def _live(db: Database, scope: Scope, kind: Kind) -> list[Keyword]:
    """These reports describe today, so the latest one that names a place speaks for it."""
    by_place: dict[tuple[str | None, ...], list[Keyword]] = {}
    lists_of: dict[str, set[str]] = {}
    for each in sorted(stored_reports.live(db, scope.id, kind), key=lambda each: each.id):
        found: dict[tuple[str | None, ...], list[Keyword]] = defaultdict(list)
        for text, match, campaign, ad_group, shared_list in stored_reports.records(db, each.id):
            place = (campaign, shared_list, ad_group if kind is Kind.KEYWORDS else None)
            found[place].append(Keyword(text, Match(match), campaign, ad_group, shared_list))
        for campaign in {*each.campaigns, *(campaign for campaign, _ in each.attached_lists)}:
            by_place.pop((campaign, None, None), None)
            lists_of[campaign] = {name for owner, name in each.attached_lists if owner == campaign}
        by_place |= found
    wanted = stored_reports.campaign_filter(scope.settings.campaigns)
    live = []
    for (campaign, shared_list, _), keywords in by_place.items():
        attached = [owner for owner, lists in sorted(lists_of.items()) if shared_list in lists]
        for owner in filter(wanted, [campaign] if campaign or not attached else attached):
            live += [keyword._replace(campaign=owner) for keyword in keywords]
    return live
