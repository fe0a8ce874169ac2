import datetime as dt
from concurrent.futures import ThreadPoolExecutor

import pytest

from adscope.core.labels import Match, Side
from adscope.db.engine import Database
from adscope.db.tables.base import utcnow
from adscope.services import imports, phrase_decisions, scopes, upkeep
from adscope.services.phrase_log import PhraseState, Term
from bot.app import create_bot
from bot.scheduler import tick
from bot.standin import DROPPED
from handlers.digest import post_due
from tests.history import add_batch
from tests.team import CHANNEL, MIA, RAJ, STRANGER, ask

DAY = dt.timedelta(days=1)


@pytest.fixture
def scope(db, scope):
    """Always due, with a report that ended three days ago and two weeks of votes."""
    end = utcnow().date() - 3 * DAY
    report = (
        f'Search terms report\n"{end - 29 * DAY:%B %d, %Y} - {end:%B %d, %Y}"\n'
        "Search term,Campaign,Ad group,Clicks,Currency code,Cost\n"
        "oak desk,Desks,Oak,5,USD,10\ndesk jobs,Desks,Oak,4,USD,25\nfree desk,Desks,Oak,2,USD,15\n"
        "desk hire,Desks,Oak,1,USD,20\npine desk,Desks,Oak,8,USD,30\n"
    )
    imports.import_files(db, scope.id, [("terms.csv", report.encode())])
    add_batch(db, scope, {"oak bed": "AAF", "bed jobs": "FFA"}, days_ago=9)
    add_batch(db, scope, {"oak desk": "AAA", "desk hire": "AF-"}, days_ago=2)
    add_batch(db, scope, {"desk jobs": "AAA", "free desk": "AAA"}, side=Side.EXCLUDE, days_ago=2)
    return scopes.configure(db, scope.id, {"time": "00:00", "days": "all"})


def digests(slack):
    return [post for post in slack.posts(CHANNEL) if "digest" in post.text.lower()]


def test_the_digest_tells_the_week_and_nothing_personal(db, scope, bot, slack):
    add_batch(db, scope, {"pine desk": "F"}, closed=False, raters=["UADMIN"])
    phrase = Term("careers", Match.PHRASE, Side.EXCLUDE)
    phrase_decisions.decide(db, scope.id, [phrase], PhraseState.ACCEPTED, MIA)
    post_due(bot, scope, utcnow())
    text, charts = slack.posts(CHANNEL)
    for fact in (
        "*3 queries decided*\n• 1 to include\n• 2 to exclude",
        "*40.00 USD* was spent on these queries in the last 30 days",
        "*50% of the spend*",
        "kappa 0.47 on 4 queries, up from -0.33",
        "*80%* of suggestions to include and *100%* of suggestions to exclude",
        "Who voted: Mia, Raj, Zoe\n",
        "1 dispute waits",
        "3 days ago",
        "New phrases accepted\n• To exclude: “careers”",
        "Ready for `/adscope export`: 4 negatives, 2 keywords.",
    ):
        assert fact in text.plain
    assert "saved" not in text.plain
    assert "<@" not in text.plain
    assert [file.name for file in charts.files] == ["scores.png", "approval.png"]
    assert all(call.args["alt_txt"] for call in slack.calls_to("files.getUploadURLExternal"))


def test_two_processes_and_a_dropped_connection_post_one(database_url, config, scope, bot, slack):
    other = create_bot(Database(database_url), config)
    slack.fail("chat.postMessage", DROPPED)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda each: post_due(each, scope, utcnow()), [bot, other, bot, other]))
    other.db.close()
    assert (len(digests(slack)), len(slack.files)) == (1, 2)


@pytest.mark.parametrize(("setting", "posted"), [("weekly", 2), ("daily", 8), ("off", 0)])
def test_each_decision_is_told_once_and_quiet_times_get_a_line(
    db, scope, bot, slack, setting, posted
):
    add_batch(db, scope, {"pine desk": "AAA"})
    scope, now = scopes.configure(db, scope.id, {"digest": setting}), utcnow()
    for days in sorted([*range(8)] * 2):
        post_due(bot, scope, now + days * DAY)
    assert len(digests(slack)) == posted
    for quiet in digests(slack)[1:]:
        assert "nothing was decided" in quiet.plain
        assert "\n" not in quiet.plain


def test_the_schedule_brings_it_unless_the_scope_is_paused(db, scope, bot, slack):
    upkeep.set_paused(db, scope.id, paused=True)
    tick(bot, utcnow())
    assert slack.posts(CHANNEL) == []
    upkeep.set_paused(db, scope.id, paused=False)
    tick(bot, utcnow())
    assert len(digests(slack)) == 1


def test_a_scope_in_its_first_week_gets_none(db, bot, slack):
    channel = slack.add_channel("new", [MIA])
    new = scopes.create(db, "new", {"channel": channel, "time": "00:00", "days": "all"})
    add_batch(db, new, {"a": "AAA"})
    post_due(bot, new, utcnow())
    assert slack.posts(channel) == []


def test_it_stands_without_its_charts(scope, bot, slack):
    slack.fail("files.getUploadURLExternal", "file_uploads_disabled")
    post_due(bot, scope, utcnow())
    post_due(bot, scope, utcnow())
    [only] = slack.posts(CHANNEL)
    assert "3 queries decided" in only.plain


def test_on_request_it_is_private_until_shared(scope, slack):
    answer = ask(slack, RAJ, "digest month")
    assert (answer.only_for, slack.posts(CHANNEL)) == (RAJ, [])
    assert "last 30 days" in answer.text
    slack.wait_for_message(RAJ, "approval.png")
    slack.reply_to(slack.click(RAJ, answer, "Share in the channel"), "is in the channel")
    assert len(digests(slack)) == 1
    assert "decided" not in ask(slack, STRANGER, "digest", expect="full members").plain
