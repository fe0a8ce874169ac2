"""Noticing a campaign that two overlapping reports may know by two names.

It cannot be told from a copy of a campaign that was downloaded apart, and whose rows do add up.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import product

from adscope.core.reports import Kind
from adscope.core.text import normalise
from adscope.db.engine import Database
from adscope.services import stored_reports
from adscope.services.scopes import Scope
from adscope.services.stored_reports import Import


def suspected(db: Database, scope: Scope, new: Collection[int]) -> list[tuple[str, str]]:
    """The old and the new name of each, where one of these imports brings the doubt."""
    imports = stored_reports.live(db, scope.id, Kind.TERMS)
    wanted = stored_reports.campaign_filter(scope.settings.campaigns)
    # Two names that any one report holds are two campaigns.
    together = [set(map(normalise, each.campaigns)) for each in imports]
    found: dict[tuple[str, str], None] = {}
    for place, newer in enumerate(imports):
        for older in imports[place + 1 :]:
            if (newer.id in new or older.id in new) and older.period.end >= newer.period.start:
                gone, come = _only_in(older, newer), _only_in(newer, older)
                for pair in _alike(db, older, newer, gone, come) if gone and come else ():
                    names = set(map(normalise, pair))
                    if all(map(wanted, pair)) and not any(names <= each for each in together):
                        found[pair] = None
    return list(found)


def _only_in(one: Import, other: Import) -> set[str]:
    others = set(map(normalise, other.campaigns))
    return {name for name in one.campaigns if normalise(name) not in others}


def _alike(
    db: Database, older: Import, newer: Import, gone: set[str], come: set[str]
) -> Iterator[tuple[str, str]]:
    """The pairs of campaigns that share most of the smaller one's queries."""
    queries: dict[str, set[str]] = defaultdict(set)
    for report, names in ((older, gone), (newer, come)):
        for query, campaign, *_ in stored_reports.records(db, report.id):
            if campaign in names:
                queries[campaign].add(query)
    for old, name in product(sorted(gone), sorted(come)):
        if 2 * len(queries[old] & queries[name]) > min(len(queries[old]), len(queries[name])):
            yield old, name
