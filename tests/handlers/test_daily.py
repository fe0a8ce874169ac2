import datetime as dt
from concurrent.futures import ThreadPoolExecutor

import pytest

from adscope.db.engine import Database
from adscope.services import batches, claims, closing, scopes
from bot.app import create_bot
from bot.scheduler import tick
from bot.standin import BOT_USER, DROPPED, RATE_LIMITED, SERVER_ERROR
from handlers import imports
from handlers.batches import deliver
from tests.team import CHANNEL, MIA, RAJ, add_account, ask, next_batch, queries_in

MONDAY = dt.datetime(2030, 1, 7, 9, tzinfo=dt.UTC)
DAY, MINUTE = dt.timedelta(days=1), dt.timedelta(minutes=1)


@pytest.fixture(autouse=True)
def account(db, scope):
    add_account(db, scope)
    scopes.configure(db, scope.id, {"digest": "off"})


def titles(slack):
    return [post.text.partition(":")[0] for post in slack.posts(CHANNEL)]


ONE_BATCH = ["Suggested for inclusion", "Suggested for exclusion"]


def test_nothing_comes_early_or_at_the_weekend(bot, slack):
    tick(bot, MONDAY - DAY)
    tick(bot, MONDAY - MINUTE)
    assert titles(slack) == []


def test_a_process_that_was_down_at_nine_posts_once_when_it_is_back(bot, slack):
    tick(bot, MONDAY + 20 * MINUTE)
    slack.click(RAJ, slack.posts(CHANNEL)[0], "Approve")
    tick(bot, MONDAY + 21 * MINUTE)
    assert titles(slack) == ONE_BATCH


def test_two_processes_post_one_batch(database_url, config, bot, slack):
    other = create_bot(Database(database_url), config)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda each: tick(each, MONDAY), [bot, other]))
    other.db.close()
    assert titles(slack) == ONE_BATCH


@pytest.mark.parametrize(
    ("time", "night"),
    [("01:30", dt.date(2030, 11, 3)), ("02:30", dt.date(2030, 3, 10))],
    ids=["repeated hour", "skipped hour"],
)
def test_a_clock_change_brings_one_batch(db, scope, bot, slack, time, night):
    scopes.configure(db, scope.id, {"time": time, "days": "all", "timezone": "America/New_York"})
    start = dt.datetime.combine(night, dt.time(5), dt.UTC)
    for step in range(12):
        tick(bot, start + 15 * step * MINUTE)
    assert titles(slack) == ONE_BATCH


@pytest.mark.parametrize("failure", [DROPPED, SERVER_ERROR, RATE_LIMITED, "not_in_channel"])
def test_a_failed_post_ends_in_one_batch_with_live_buttons(db, scope, bot, slack, failure):
    slack.fail("chat.postMessage", failure)
    tick(bot, MONDAY)
    tick(bot, MONDAY + MINUTE)
    assert titles(slack) == ONE_BATCH
    assert "Your ballot" in slack.reply_to(slack.click(RAJ, slack.posts(CHANNEL)[0], "Flip")).plain
    closing.close_batches(db, scope.id)
    tick(bot, MONDAY + 2 * MINUTE)
    assert titles(slack) == ["Closed", "Closed"]


def test_a_post_whose_process_died_is_taken_over(db, scope, bot, slack, monkeypatch):
    batch_id = batches.open_batch(db, scope.id)
    monkeypatch.setattr(claims, "LEASE", dt.timedelta(0))
    claims.take(db, scope.id, f"batch:{batch_id}:include:{CHANNEL}")
    tick(bot, MONDAY - MINUTE)
    assert titles(slack) == ONE_BATCH


def test_the_next_daily_batch_closes_every_open_one(bot, slack):
    tick(bot, MONDAY)
    extra = next_batch(slack)
    decided = queries_in(extra[0])[0]
    slack.click(RAJ, extra[0], "Approve")
    tick(bot, MONDAY + DAY)
    assert titles(slack) == ["Closed"] * 4 + ONE_BATCH
    assert not any(decided in queries_in(post) for post in slack.posts(CHANNEL)[4:])


def test_a_batch_asked_for_while_the_days_is_overdue_stands_in_for_it(db, scope, bot, slack):
    ask(slack, MIA, "dm")
    asked_for = batches.open_batch(db, scope.id, now=MONDAY + 300 * MINUTE)
    deliver(bot, scope, asked_for)
    tick(bot, MONDAY + 301 * MINUTE)
    tick(bot, MONDAY + 302 * MINUTE)
    assert titles(slack) == ONE_BATCH
    assert batches.open_ids(db, scope.id) == [asked_for]
    assert len(slack.dms(MIA)) == 2


def test_silence_brings_two_reminders_then_quiet_until_someone_votes(bot, slack):
    for day in range(4):
        tick(bot, MONDAY + day * DAY)
        tick(bot, MONDAY + day * DAY + MINUTE)
    assert ["still waiting" in title for title in titles(slack)] == [False, False, True, True]
    slack.click(RAJ, slack.posts(CHANNEL)[0], "Approve")
    tick(bot, MONDAY + 3 * DAY + 60 * MINUTE)
    assert len(titles(slack)) == 4, "the batch must not close under the person voting on it"
    tick(bot, MONDAY + 4 * DAY)
    assert titles(slack)[4:] == ONE_BATCH


def test_subscribers_get_their_ballots_once_by_direct_message(bot, slack):
    ask(slack, RAJ, "dm")
    ask(slack, MIA, "dm")
    ask(slack, MIA, "dm off")
    tick(bot, MONDAY)
    tick(bot, MONDAY + MINUTE)
    assert [queries_in(dm) for dm in slack.dms(RAJ)] == list(map(queries_in, slack.posts(CHANNEL)))
    assert slack.dms(MIA) == []
    ballot = slack.dms(RAJ)[1]
    assert slack.reply_to(slack.click(RAJ, ballot, "Flip"), "✓ Flip (include)") is ballot


def test_asking_again_after_a_failed_post_brings_the_same_batch(db, scope, slack):
    slack.fail("chat.postMessage", "not_in_channel")
    assert "/invite @AdScope" in ask(slack, RAJ, "next").plain
    next_batch(slack)
    assert len(batches.open_ids(db, scope.id)) == 1


def test_an_open_batch_follows_the_scope_to_a_new_channel(db, scope, bot, slack):
    scopes.configure(db, scope.id, {"channel": "CTYPO"})
    tick(bot, MONDAY)
    scopes.configure(db, scope.id, {"channel": CHANNEL})
    tick(bot, MONDAY + MINUTE)
    assert titles(slack) == ONE_BATCH


def test_managers_hear_once_that_the_bot_was_removed_and_the_batch_waits(bot, slack):
    slack.channels[CHANNEL].members.remove(BOT_USER)
    tick(bot, MONDAY)
    tick(bot, MONDAY + MINUTE)
    assert ["/invite @AdScope" in dm.plain for dm in slack.dms(MIA)] == [True]
    slack.channels[CHANNEL].members.append(BOT_USER)
    tick(bot, MONDAY + 2 * MINUTE)
    assert titles(slack) == ONE_BATCH


def test_a_revoked_token_is_one_line_in_the_log(bot, slack, caplog):
    slack.fail("chat.postMessage", "token_revoked", times=3)
    for minute in range(3):
        tick(bot, MONDAY + minute * MINUTE)
    assert ["token was revoked" in line for line in caplog.messages] == [True]
    assert slack.bot_token not in caplog.text


def test_the_batch_waits_for_an_import_to_finish(bot, slack):
    with imports.importing:
        tick(bot, MONDAY)
    assert titles(slack) == []
    tick(bot, MONDAY + MINUTE)
    assert titles(slack) == ONE_BATCH
