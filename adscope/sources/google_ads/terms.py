"""Reading search terms, day by day."""

import datetime as dt
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from adscope.core.labels import Status
from adscope.core.progress import Progress
from adscope.core.reports import NEITHER, Row, Rows
from adscope.core.text import normalise
from adscope.sources.google_ads import gaql
from adscope.sources.google_ads.client import Client, retrying

_MICROS = 1_000_000
# Google's ADDED, EXCLUDED, ADDED_EXCLUDED and NONE.
_STATUSES: dict[int, str] = {2: Status.ADDED, 3: Status.EXCLUDED, 4: Status.ADDED, 5: NEITHER}
_ROWS_PER_REPORT = 50_000


def read(client: Client, start: dt.date, end: dt.date, progress: Progress) -> Rows:
    """All of them or an error, never a part."""

    def counting() -> Iterator[Row]:
        for number, row in enumerate(_rows(client, start, end), 1):
            if number % _ROWS_PER_REPORT == 0:
                progress(f"Read {number:,} rows")
            yield row

    return retrying(lambda: Rows.of(counting()))


def hidden_share(
    client: Client, rows: Rows, start: dt.date, end: dt.date, wanted: Callable[[str], bool]
) -> float | None:
    """The part of the wanted campaigns' spend that went on terms which Google withholds."""
    totals = client.read(
        gaql.SEARCH_SPEND.format(start=start, end=end),
        lambda row: (row.campaign.name, row.metrics.cost_micros / _MICROS),
    )
    campaigns = {name for name, _ in totals if wanted(name)}
    whole = sum(cost for name, cost in totals if name in campaigns)
    costs = zip(rows.columns["campaign"], rows.columns["cost"], strict=True)
    listed = sum(cost for name, cost in costs if name in campaigns)
    return max(round(1 - listed / whole, 6), 0) if whole else None


def _rows(client: Client, start: dt.date, end: dt.date) -> Iterator[Row]:
    # Names and days repeat from row to row. Cached, each is held in memory once.
    same = cache(str)
    ordinal = cache(lambda date: dt.date.fromisoformat(date).toordinal())

    def convert(row: Any, query: str, ad_group: str | None, status: str | None) -> Row:
        day, metrics = ordinal(row.segments.date), row.metrics
        figures = metrics.impressions, metrics.clicks, metrics.cost_micros / _MICROS
        campaign = same(row.campaign.name)
        return Row(query, campaign, ad_group, day, day, *figures, metrics.conversions, status)

    for row in client.stream(gaql.TERMS.format(start=start, end=end)):
        view = row.search_term_view
        if query := normalise(view.search_term):
            yield convert(row, query, same(row.ad_group.name), _STATUSES.get(view.status))
    for row in client.stream(gaql.PERFORMANCE_MAX_TERMS.format(start=start, end=end)):
        if query := normalise(row.campaign_search_term_view.search_term):
            yield convert(row, query, None, None)
