"""Small model-written accounts for phrases and exports, taken in as reports."""

import datetime as dt

from sqlalchemy import update

from adscope.core.labels import Match, Side
from adscope.core.matching import Negative
from adscope.core.reports import Keyword, Kind, Report, Row, Rows
from adscope.db.tables.base import utcnow
from adscope.db.tables.queries import QueryRow
from adscope.services import imports, phrase_decisions, scopes
from adscope.services.phrase_log import PhraseState, Term
from tests.history import add_batch
from tests.team import MIA

THINGS = ("desk", "chair", "table", "shelf", "bench", "stool", "cabinet", "wardrobe")


def row(query, campaign="Oak", ad_group="Desks", **figures):
    usual = {"impressions": 9, "clicks": 1, "cost": 2.0, "conversions": 0}
    return Row(query, campaign, ad_group, **usual | figures)


def report(db, scope, *rows, replacing=()):
    rows = Rows.of(row(each) if isinstance(each, str) else each for each in rows)
    dates = {"start": dt.date(2026, 3, 1), "end": dt.date(2026, 3, 31)}
    made = Report("terms.csv", rows=rows, currency="EUR", **dates)
    imports.take_in(db, scope.id, [made], replacing=replacing)


def furniture(db, scope, *more):
    """Buyers convert, job seekers were voted out, and more of both are unlabeled."""
    scopes.configure(db, scope.id, {"model": "thesis"})  # The tests' encoder knows no English.
    buyers = [row(f"buy oak {thing}", conversions=1) for thing in THINGS[:5]]
    others = [f"buy oak {thing} online" for thing in THINGS]
    others += [f"{thing} factory jobs" for thing in THINGS[:4]]
    others += [f"jobs making {thing}" for thing in THINGS]
    report(db, scope, *buyers, *others, *more)
    exclude(db, scope, *others[8:12], "jobs making desk")


def live(db, scope, *typed, campaign="Oak", ad_group=None, kind=Kind.NEGATIVES):
    found = [Keyword(*Negative.parse(each), campaign, ad_group) for each in typed]
    imports.take_in(db, scope.id, [Report("live.csv", kind, keywords=found)])


def exclude(db, scope, *queries):
    add_batch(db, scope, dict.fromkeys(queries, "AAF"), side=Side.EXCLUDE)


def rule(db, scope, query, label):
    with db.write() as session:
        ruled = {"ruling": label, "ruled_by": MIA, "ruled_at": utcnow()}
        session.execute(update(QueryRow).filter_by(scope_id=scope.id, text=query).values(**ruled))


def decide(db, scope, text, state=PhraseState.ACCEPTED, side=Side.EXCLUDE, match=Match.PHRASE):
    return phrase_decisions.decide(db, scope.id, [Term(text, match, side)], state, MIA)
