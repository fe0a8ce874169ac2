import datetime as dt
import json
import threading

import pytest

from adscope.db.engine import Database
from adscope.services import scopes
from adscope.services.google_ads import daily_pull, links, pull
from bot.scheduler import tick
from tests.google_ads.account import CUSTOMER
from tests.google_ads.server import CREDENTIALS
from tests.shop import exclude
from tests.team import CHANNEL, MIA, RAJ, add_account, ask, queries_in

MONDAY = dt.datetime(2030, 1, 7, 9, tzinfo=dt.UTC)
DAY, MINUTE = dt.timedelta(days=1), dt.timedelta(minutes=1)
ADD = "Add to Google Ads"


@pytest.fixture
def ads(db, scope, linked):
    linked.term("desk jobs", cost=9.0)
    linked.term("buy oak desk", conversions=1.0)
    pull.sync(db, scope.id)
    exclude(db, scope, "desk jobs")
    return linked


def click(slack, user, message, button, expect):
    return slack.reply_to(slack.click(user, message, button), expect)


def tick_and_pull(bot, now):
    tick(bot, now)
    for thread in threading.enumerate():
        if thread.name.startswith("pull-"):
            thread.join()


def test_preview_confirm_and_undo(slack, google, ads):
    before = ads.snapshot()
    preview = ask(slack, MIA, "apply", expect=ADD)
    assert preview.only_for == MIA
    assert "[desk jobs] would have blocked 1 query, 9.00 EUR" in preview.plain
    assert "[buy oak desk] in Desks > Oak" in preview.plain
    assert google.writes == []
    click(slack, MIA, preview, ADD, "added 1 negative and 1 keyword to Oak & Co (123-456-7890)")
    assert ads.texts("shared_criterion") == ["desk jobs"]
    preview = ask(slack, MIA, "apply undo", expect="Remove from Google Ads")
    click(slack, MIA, preview, "Remove from Google Ads", "removed 1 negative and 1 keyword")
    assert ads.snapshot() == before
    assert slack.posts(CHANNEL) == []


def test_cancelling_and_the_full_list(slack, google, ads):
    preview = ask(slack, MIA, "apply negatives", expect=ADD)
    click(slack, MIA, preview, "Send me the full list", "direct messages")
    (file,) = slack.dms(MIA)[-1].files
    assert b"planned,negative,desk jobs,exact,AdScope: default,1,9.0," in file.content
    assert b"buy oak desk" not in file.content
    assert not click(slack, MIA, preview, "Cancel", "Cancelled").buttons()
    assert google.writes == []


def test_only_a_manager_of_now_may_preview_or_confirm(db, scope, slack, google, ads):
    assert "Only a manager" in ask(slack, RAJ, "apply").plain
    preview = ask(slack, MIA, "apply", expect=ADD)
    scopes.configure(db, scope.id, {"managers": RAJ})
    click(slack, MIA, preview, ADD, "Only a manager")
    assert google.writes == []


@pytest.mark.parametrize("text", ["apply", "apply undo"])
def test_without_a_link_it_says_so(slack, scope, text):
    assert "No Google Ads account is linked" in ask(slack, MIA, text).plain


@pytest.mark.parametrize("text", ["link 1234567890", "apply 1234567890", "apply undo x"])
def test_slack_cannot_link_an_account(db, scope, slack, google, text):
    assert "/adscope" in ask(slack, MIA, text).plain
    assert (links.find(db, scope.id), google.events) == (None, [])


def test_a_large_preview_of_strange_text_fits_in_a_message(db, scope, slack, linked):
    texts = [f"<!channel> {n} " + "机" * 150 for n in range(20)] + [
        f"{n} " + "机" * 70 for n in range(60)
    ]
    for number, text in enumerate(texts):
        linked.term(text, "営" * 120 + str(number), "業" * 200, conversions=float(number % 2))
    pull.sync(db, scope.id)
    exclude(db, scope, *texts[::2])
    preview = ask(slack, MIA, "apply", expect=ADD)
    assert "more." in preview.plain
    assert len(json.dumps(preview.blocks)) < 10_000


def test_the_days_pull_comes_once_and_before_the_batch(db, scope, bot, slack, google, linked):
    for number in range(30):
        linked.term(f"desk {number}")
    tick_and_pull(bot, MONDAY - 16 * MINUTE)
    assert "search_term_view" not in google.events
    for minutes in (15, 14, 0, -1):
        tick_and_pull(bot, MONDAY - minutes * MINUTE)
    assert google.events.count("search_term_view") == 1
    assert queries_in(slack.posts(CHANNEL)[0])[0].startswith("desk ")
    tick_and_pull(bot, MONDAY + DAY)
    assert google.events.count("search_term_view") == 2


def test_two_processes_pull_once(database_url, db, scope, google, linked):
    other = Database(database_url)
    assert daily_pull.is_due(db, scope, MONDAY)
    assert daily_pull.is_due(other, scope, MONDAY)
    google.on("search_term_view", lambda _: daily_pull.run(other, scope.id))
    assert daily_pull.run(db, scope.id) is daily_pull.run(other, scope.id) is None
    assert not daily_pull.is_due(other, scope, MONDAY + MINUTE)
    other.close()
    assert google.events.count("search_term_view") == 1


def test_a_slow_pull_holds_its_own_batch_briefly_and_no_other(
    db, scope, bot, slack, google, linked
):
    slack.add_channel("other", [MIA], id="COTHER")
    for each in (scope, scopes.create(db, "other", {"channel": "COTHER"})):
        scopes.configure(db, each.id, {"digest": "off"})
        add_account(db, each)
    released = threading.Event()
    google.on("search_term_view", lambda _: released.wait(30))
    tick(bot, MONDAY)
    assert (len(slack.posts(CHANNEL)), len(slack.posts("COTHER"))) == (0, 2)
    tick(bot, MONDAY + daily_pull.PATIENCE)
    assert len(slack.posts(CHANNEL)) == 2
    released.set()
    tick_and_pull(bot, MONDAY + daily_pull.PATIENCE)


def test_a_failed_pull_tells_the_managers_once_and_the_batch_goes_out(
    db, scope, bot, slack, google, linked, caplog
):
    def told():
        return [dm.plain for dm in slack.dms(MIA) if "could not pull" in dm.plain]

    add_account(db, scope)
    scopes.configure(db, scope.id, {"digest": "off"})
    google.token_answer = (400, "invalid_grant")
    for now in (MONDAY - 15 * MINUTE, MONDAY):
        tick_and_pull(bot, now)
    assert len(slack.posts(CHANNEL)) == 2
    tick_and_pull(bot, MONDAY + DAY)
    assert len(told()) == 1
    assert "new refresh token" in told()[0]
    assert slack.dms(RAJ) == []
    for days, google.token_answer in [(2, None), (3, (400, "invalid_grant"))]:
        tick_and_pull(bot, MONDAY + days * DAY)
    assert len(told()) == 2
    assert not any(secret in caplog.text + told()[0] for secret in CREDENTIALS.values())


def test_a_pull_that_keeps_dying_is_given_up_for_the_day(db, scope, google, monkeypatch):
    links.link(db, scope.name, CUSTOMER, None)
    monkeypatch.setattr(pull, "pull", lambda _: exit())
    for _ in range(3):
        assert daily_pull.is_due(db, scope, MONDAY)
        with pytest.raises(SystemExit):
            daily_pull.run(db, scope.id)
    assert "3 attempts" in str(daily_pull.run(db, scope.id).error)
    assert not daily_pull.is_due(db, scope, MONDAY)
