"""Pulling an account's search terms, keywords and negatives into the import path."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import replace
from zoneinfo import ZoneInfo

from adscope.core.ad_account import Account, Customer, dashed
from adscope.core.import_summary import Outcome
from adscope.core.progress import Progress, quietly
from adscope.core.reports import Kind, Report, Row, Rows
from adscope.core.text import normalise
from adscope.db.engine import Database
from adscope.db.tables.base import utcnow
from adscope.db.tables.google_ads import LinkRow
from adscope.services import imports, scopes, scoring, stored_reports
from adscope.services.google_ads import ledger, links, turns
from adscope.services.google_ads.links import PULLED, Link
from adscope.services.google_ads.turns import Turn
from adscope.services.stored_reports import Import
from adscope.sources.google_ads import account, terms
from adscope.sources.google_ads.client import Client

# Google may restate a day's conversions for this long.
WINDOW = dt.timedelta(days=90)
# Days that leave the window are gathered into imports of about this length.
_OLDER_DAYS_PER_IMPORT = dt.timedelta(days=30)


def sync(db: Database, scope_id: int, progress: Progress = quietly) -> Outcome:
    with turns.take(db, scope_id, progress) as turn:
        return pull(turn, progress)


def pull(turn: Turn, progress: Progress = quietly) -> Outcome:
    """Replace the last pull with a new one. If any part fails, the old one stays whole."""
    db, link = turn.db, turn.link
    with links.connect(db, link.customer, link.manager) as client:
        progress("Reading the account")
        customer = account.customer(client)
        live = account.read(client)
        ledger.reconcile(turn, live)
        scoring.forget(db, link.scope_id)
        today = utcnow().astimezone(ZoneInfo(customer.timezone)).date()
        start = today - WINDOW
        pulled = [i for i in stored_reports.live(db, link.scope_id, Kind.TERMS) if _is_pulled(i)]
        own = [each for each in pulled if _is_pulled(each, link.customer)]
        superseded = _superseded(own, start)
        foreign = [each for each in pulled if each not in own]

        def reports() -> Iterator[Report]:
            yield from _older_days(db, link, superseded, start)
            yield _window(db, client, link, customer, (start, today), progress)
            yield from _criteria(link, live)
            with turn.write():  # The link must still stand.
                pass

        replacing = [each.id for each in superseded + foreign] + _stale_criteria(db, link, live)
        outcome = imports.take_in(
            db, link.scope_id, reports(), replacing=replacing, progress=progress
        ).outcome
    with turn.write() as session:
        session.get_one(LinkRow, link.scope_id).pulled_at = utcnow()
    notes = [*outcome.notes, *filter(None, [live.blind_spot])]
    # The last three are what was read from Google.
    return replace(outcome, readings=outcome.readings[-3:], notes=tuple(notes))


def store_criteria(db: Database, link: Link, live: Account) -> None:
    """After a change, so that batches, audits and exports know of it before the next pull."""
    stale = _stale_criteria(db, link, live)
    imports.store(db, link.scope_id, _criteria(link, live), replacing=stale)


def _window(
    db: Database,
    client: Client,
    link: Link,
    customer: Customer,
    days: tuple[dt.date, dt.date],
    progress: Progress,
) -> Report:
    # Every campaign is kept, so that the `campaigns` setting can be widened later.
    rows = terms.read(client, *days, progress)
    wanted = stored_reports.campaign_filter(scopes.get(db, link.scope_id).settings.campaigns)
    return replace(
        _report(link, Kind.TERMS, "search terms", days[0]),
        rows=rows,
        end=days[1],
        currency=customer.currency,
        hidden_share=terms.hidden_share(client, rows, *days, wanted),
    )


def _superseded(pulled: Sequence[Import], start: dt.date) -> list[Import]:
    """The last window, and the import that its oldest days are to join, if it has room."""
    window = [each for each in pulled if each.end >= start]
    older = [each for each in pulled if each.end < start][:1]
    leaving = any(each.start and each.start < start for each in window)
    roomy = [i for i in older if i.start and start - i.start <= _OLDER_DAYS_PER_IMPORT]
    return window + roomy if leaving else window


def _older_days(
    db: Database, link: Link, superseded: Sequence[Import], start: dt.date
) -> Iterator[Report]:
    """Days before the window are final. They are kept: an old conversion still protects."""
    holding = [each for each in superseded if each.start and each.start < start]
    if not holding:
        return
    first_read = start.toordinal()
    stored = (Row._make(row) for each in holding for row in stored_reports.records(db, each.id))
    rows = Rows.of(row for row in stored if row.start and row.start < first_read)
    if rows:
        first = min(each.start or start for each in holding)
        report = _report(link, Kind.TERMS, "earlier search terms", first)
        end = start - dt.timedelta(days=1)
        yield replace(report, rows=rows, end=end, currency=holding[0].currency)


def _criteria(link: Link, live: Account) -> list[Report]:
    negatives = live.named_negatives()
    attached = {(n.campaign, n.shared_list) for n in negatives if n.campaign and n.shared_list}
    once_each = dict.fromkeys(n._replace(campaign=None) if n.shared_list else n for n in negatives)
    return [
        replace(_report(link, Kind.KEYWORDS, "keywords"), keywords=live.named_keywords()),
        replace(
            _report(link, Kind.NEGATIVES, "negatives"),
            keywords=list(once_each),
            attached_lists=tuple(sorted(attached)),
        ),
    ]


def _stale_criteria(db: Database, link: Link, live: Account) -> list[int]:
    """Earlier pulls, and files about this account's campaigns: the account now speaks for them."""
    names = {normalise(campaign.name) for campaign in live.campaigns.values()}
    return [
        each.id
        for kind in (Kind.KEYWORDS, Kind.NEGATIVES)
        for each in stored_reports.live(db, link.scope_id, kind)
        if _is_pulled(each) or (each.campaigns and names.issuperset(map(normalise, each.campaigns)))
    ]


def _report(link: Link, kind: Kind, title: str, start: dt.date | None = None) -> Report:
    name = f"Google Ads {dashed(link.customer)} {title}"
    return Report(name, kind, start=start, fingerprint=f"{PULLED}{link.customer}:{title}:{start}")


def _is_pulled(stored: Import, customer: str = "") -> bool:
    return (stored.fingerprint or "").startswith(PULLED + customer)
