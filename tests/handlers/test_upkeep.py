import json

import pytest
from sqlalchemy import select

from adscope.core.exports import Format
from adscope.core.labels import Label, Match, Side
from adscope.db.tables.base import Base, utcnow
from adscope.services import (
    claims,
    disputes,
    exports,
    imports,
    phrase_decisions,
    scopes,
    scoring,
    subscribers,
    upkeep,
    votes,
)
from adscope.services.phrase_log import PhraseState, Term
from bot.scheduler import tick
from tests.history import add_batch
from tests.team import ADMIN, CHANNEL, MIA, RAJ, ZOE, ask


@pytest.fixture
def fill(db):
    """Give a scope a past in which Mia has a hand in everything."""

    def fill(scope):
        report = b"Search term,Clicks,Cost\noak desk,1,2\ndesk jobs,3,4\nused desk,1,1\n"
        imports.import_files(db, scope.id, [("terms.csv", report)], by=MIA)
        add_batch(db, scope, {"oak desk": "AAA", "desk jobs": "FFR", "used desk": "AF-"})
        query = disputes.by_text(db, scope, "used desk").query
        disputes.rule(db, scope.id, query.id, Label.WATCH, MIA)
        phrase = Term("careers", Match.PHRASE, Side.EXCLUDE)
        phrase_decisions.decide(db, scope.id, [phrase], PhraseState.ACCEPTED, MIA)
        exports.record(db, exports.prepare(db, scope.id, Side.EXCLUDE, Format.LIST), MIA)
        subscribers.choose(db, scope.id, MIA, subscribed=True)
        claims.take(db, scope.id, f"batch:1:include:{MIA}")
        scoring.scores(db, scope.id)

    return fill


def everything(db):
    with db.read() as session:
        return {
            t.name: set(map(repr, session.execute(select(t)))) for t in Base.metadata.sorted_tables
        }


def test_anonymising_leaves_no_trace_and_changes_no_statistic(db, scope, fill, slack, adscope):
    fill(scope)
    before = adscope("agreement", "--json").stdout
    slack.leave(MIA, CHANNEL)
    listing = ask(slack, ADMIN, "anonymise")
    slack.reply_to(slack.click(ADMIN, listing, "Anonymise", MIA), "Former member 1")
    assert MIA not in str(everything(db))
    after = json.loads(adscope("agreement", "--json").stdout.replace("former-1", MIA))
    assert in_any_order(after) == in_any_order(json.loads(before))
    assert "Former member 1" in ask(slack, ADMIN, "rule").plain
    assert "<@former" not in ask(slack, ADMIN, "agreement", expect="Former member 1").plain


def in_any_order(value):
    if isinstance(value, list):
        return sorted(map(in_any_order, value), key=str)
    if isinstance(value, dict):
        return {key: in_any_order(item) for key, item in value.items()}
    return round(value, 12) if isinstance(value, float) else value


def test_aliases_are_never_shared_and_other_scopes_are_untouched(db, scope, fill, adscope):
    other = scopes.create(db, "other", {"managers": MIA})
    fill(scope)
    fill(other)
    assert adscope("anonymise", RAJ, input="n\n").exit_code == 1
    for user in (MIA, ZOE):
        assert adscope("anonymise", user, "--yes").exit_code == 0
    assert {vote.rater for vote in votes.current(db, scope.id)} == {"former-1", "former-2", RAJ}
    assert upkeep.people(db, other.id) == [MIA, RAJ, ZOE]
    assert "anonymised already" in adscope("anonymise", MIA, "--yes").stderr


def test_pause_and_resume(db, scope, slack, adscope):
    ask(slack, MIA, "pause")
    assert scopes.get(db, scope.id).paused
    adscope("resume")
    assert not scopes.get(db, scope.id).paused
    adscope("pause")
    assert "paused" in ask(slack, RAJ, "status").plain
    ask(slack, MIA, "resume")
    assert not scopes.get(db, scope.id).paused


@pytest.mark.parametrize("command", ["pause", "resume", "anonymise", "delete"])
def test_these_are_for_managers(scope, slack, command):
    assert "Only a manager" in ask(slack, RAJ, command).plain


def test_deleting_needs_the_name_and_removes_that_scope_alone(db, fill, slack, monkeypatch):
    monkeypatch.setattr(upkeep, "_ROWS_AT_ONCE", 2)
    fill(scopes.create(db, "other", {}))
    before = everything(db)
    scope = scopes.create(db, "desks", {"channel": CHANNEL, "managers": MIA})
    fill(scope)
    slack.command(MIA, CHANNEL, "delete")
    slack.reply_to(slack.submit(MIA, {"name": "yes"}), "Nothing was deleted")
    assert scopes.in_channel(db, CHANNEL)
    slack.command(MIA, CHANNEL, "delete")
    slack.reply_to(slack.submit(MIA, {"name": "Desks"}), "are deleted")
    assert everything(db) == before
    assert (db, scope.id) not in scoring._slots


def test_a_running_bot_forgets_a_scope_that_the_operator_deletes(db, scope, fill, bot, adscope):
    fill(scope)
    assert adscope("delete", input="n\n").exit_code == 1
    assert adscope("delete", input="y\n").exit_code == 0
    tick(bot, utcnow())
    assert not any(everything(db).values())
    assert (db, scope.id) not in scoring._slots
