"""The accounts that are timed, imported once and then copied for each run."""

import datetime as dt
import random
from contextlib import closing
from pathlib import Path

from sqlalchemy import insert, select, update

from adscope.core.consensus import decide
from adscope.core.labels import Side, Vote
from adscope.db.engine import Database, parse_url
from adscope.db.tables.base import utcnow
from adscope.db.tables.queries import QueryRow
from adscope.db.tables.voting import BatchRow, ClickRow, ClickState, SuggestionRow
from adscope.services import scopes
from bot.demo.world import SAMPLE_SETTINGS
from tests.benchmarks.rig import CHANNEL, RATERS, adscope, made_up_queries, made_up_report, timed

WORKING_DAYS = 260


class Account:
    """Named by its number of queries or by a report's path, with `+year` for a year of votes."""

    def __init__(self, name, keep):
        source, year, _ = name.partition("+year")
        self.has_year = bool(year)
        self.size = int(source) if source.isdecimal() else None
        self.title = (f"{self.size:,}" if self.size else Path(source).name) + year
        self._folder = Path(keep, Path(source).name)
        self._folder.mkdir(parents=True, exist_ok=True)
        self.url = f"sqlite:///{self._folder}/adscope.db"
        self._first = self.next_report = Path(source)
        if self.size:
            # The next month brings the last thirtieth of the queries.
            self._first = self._report("March", self.size - self.size // 30)
            self.next_report = self._report("April", self.size)

    def import_once(self):
        """The seconds that the first import took, which encodes every query."""
        record = self._folder / "seconds"
        if not record.exists():
            if self.size:
                adscope(self.url, "config", *map("=".join, SAMPLE_SETTINGS.items()))
            record.write_text(str(timed(adscope, self.url, "import", self._first)))
        return float(record.read_text())

    def set_up(self, url):
        """Give a copy its channel and its votes, and no scheduled work during the run."""
        with closing(Database(parse_url(url))) as db:
            scope = scopes.named(db, "default")
            later = f"{utcnow() + dt.timedelta(3):%a}"
            settings = {"channel": CHANNEL, "managers": RATERS[0], "days": later, "digest": "off"}
            scopes.configure(db, scope.id, settings)
            if self.has_year:
                with db.write() as session:
                    _vote_for_a_year(session, scope)

    def _report(self, month, queries):
        if not (path := self._folder / f"{month}.csv").exists():
            path.write_bytes(made_up_report(queries, month))
        return path


def _vote_for_a_year(session, scope):
    """Everyone votes on every row of a daily batch, and is right four times in five."""
    rng = random.Random(0)
    unlabeled = select(QueryRow.text, QueryRow.id).filter_by(status=None, converted=False)
    ids = dict(session.execute(unlabeled).all())
    if len(ids) < 20 * WORKING_DAYS:
        raise SystemExit("A year of votes takes a made-up account of 6,000 queries or more.")
    offers = ((ids[text], label) for text, label in made_up_queries() if text in ids)
    revision = scopes.advance(session, scope.id).revision
    for day in range(WORKING_DAYS, 0, -1):
        at = utcnow() - dt.timedelta(365 * day / WORKING_DAYS)
        batch = BatchRow(scope_id=scope.id, channel=CHANNEL, threshold=0, early=False, shown=True)
        batch.created_at = batch.closed_at = at
        session.add(batch)
        session.flush()
        for side, (query_id, label) in zip(list(Side) * 10, offers, strict=False):
            right = next(vote for vote in Vote if vote.label(side) == label)
            votes = [right if rng.random() < 0.7 else rng.choice(list(Vote)) for _ in RATERS]
            outcome = decide([vote.label(side) for vote in votes], quorum=1)
            row = SuggestionRow(batch_id=batch.id, query_id=query_id, side=side, outcome=outcome)
            row.rsv, row.drivers, row.close_call = 0, [], False
            session.add(row)
            session.flush()
            click = {"suggestion_id": row.id, "clicked_at": at, "state": ClickState.COUNTED}
            cast = [click | {"rater": r, "vote": v} for r, v in zip(RATERS, votes, strict=True)]
            session.connection().execute(insert(ClickRow), cast)
            decided = {"decision": outcome, "decided_at": at, "revision": revision}
            decided["cost_when_decided"] = QueryRow.cost
            session.connection().execute(update(QueryRow).filter_by(id=query_id).values(decided))
