"""The ad group where each keyword belongs."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from adscope.core.labels import Label, Match
from adscope.core.matching import Blocklist, Negative
from adscope.db.engine import Database
from adscope.services import account, queries
from adscope.services.account import Placement
from adscope.services.stakes import Stakes


def best(db: Database, known: Stakes, keywords: Collection[str]) -> dict[str, Placement]:
    """Where a query did best. For a phrase, where the queries that hold it did best together."""
    phrases = {text for text in keywords if text not in known.judged}
    places = account.placements(db, known.scope, set(keywords) - phrases)
    homes = {text: found[0] for text, found in places.items()}
    if not phrases:
        return homes
    holding = Blocklist(Negative(text, Match.PHRASE) for text in phrases).blocking
    with db.read() as session:
        held = {
            query.text: found
            for query in queries.read(session, known.scope)
            if query.label is not Label.NON_RELEVANT and (found := holding(query.text))
        }
    totals: dict[str, dict[tuple[str | None, ...], Placement]] = defaultdict(dict)
    for text, found_in in account.placements(db, known.scope, held).items():
        for place in found_in:
            key = (place.campaign, place.ad_group)
            for phrase in held[text]:
                totals[phrase.text][key] = _sum(place, totals[phrase.text].get(key))
    return homes | {text: max(sums.values(), key=account.merit) for text, sums in totals.items()}


def _sum(place: Placement, so_far: Placement | None) -> Placement:
    if so_far is None:
        return replace(place, status=None)
    return replace(
        so_far,
        conversions=(place.conversions or 0) + (so_far.conversions or 0),
        clicks=(place.clicks or 0) + (so_far.clicks or 0),
        impressions=(place.impressions or 0) + (so_far.impressions or 0),
    )
