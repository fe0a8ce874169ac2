import datetime as dt
import json
import re

import pytest

from adscope.db.tables.base import utcnow
from adscope.services import keyword_runs, scopes
from adscope.sources.search import providers
from handlers import keywords
from tests.reports import download, take
from tests.search import BAD, QUERIES, FakeSearch, use
from tests.team import CHANNEL, GUEST, MIA, RAJ, STRANGER, ask


@pytest.fixture(autouse=True)
def account(db, scope):
    take(db, scope, download(*(f"{text},Shop,Main,None,1,2,0" for text in QUERIES)))


def begin(slack, user=MIA):
    return ask(slack, user, "keywords furniture", expect="0 of 10 answered")


def asked(message):
    rows = (block for block in message.blocks if block["type"] == "rich_text")
    return [block["elements"][0]["elements"][0]["text"] for block in rows]


def listed(message):
    return re.findall(r"^\d+\. (.+?)(?:  ✓.*)?$", message.plain, re.M)


def ranked(adscope):
    found = json.loads(adscope("keywords", "furniture", "--json").stdout)
    return [each["keyword"] for each in found]


def is_good(text):
    return not set(text.split()) & {*BAD, "repair"}


def answer_all(slack, message, user=MIA):
    for row, text in enumerate(asked(message)):
        ack = slack.click(user, message, "Relevant" if is_good(text) else "Not relevant", row)
        message = slack.reply_to(ack)
    return message


def test_ten_answers_give_a_list_that_ten_more_refine(slack):
    message = begin(slack)
    assert slack.wait_for_message(MIA, "Looking through your search terms")
    first = asked(message)
    assert not all(map(is_good, first))
    message = answer_all(slack, message)
    assert "Ranked with 10 answers" in message.plain
    assert len(listed(message)) == 15
    assert all(map(is_good, listed(message)))

    message = slack.reply_to(slack.click(MIA, message, "Ten more questions"), "0 of 10")
    assert not set(asked(message)) & set(first)
    assert "Ranked with 20 answers" in answer_all(slack, message).plain
    assert not slack.posts(CHANNEL)

    again = ask(slack, RAJ, "keywords Furniture", expect="Ranked with 20 answers")
    assert asked(slack.reply_to(slack.click(RAJ, again, "Start over"), "0 of 10")) == first


def test_the_later_answer_wins(slack):
    message = begin(slack)
    for button in ("Relevant", "Relevant", "Not relevant"):
        slack.reply_to(slack.click(MIA, message, button), "1 of 10")
    assert f"{asked(message)[0]}  ✗ Not relevant" in message.plain


def test_an_accepted_keyword_is_exported_and_leaves_the_list(slack, adscope):
    message = slack.reply_to(slack.click(MIA, begin(slack), "Show the list now"), "A first guess")
    best, *others = ranked(adscope)
    slack.reply_to(slack.click(MIA, message, "Accept"), "Accepted")
    assert f"Shop,Main,{best}," in adscope("export", "--format", "editor", "--keywords").stdout
    assert best not in ranked(adscope)
    further = slack.reply_to(slack.click(MIA, message, "Further down the list"), "15. ")
    assert listed(message)[1:] + listed(further) == others[:29]


def test_only_a_manager_accepts(slack, adscope):
    message = slack.reply_to(slack.click(RAJ, begin(slack, RAJ), "Show the list now"), "Suggest")
    assert not message.buttons("Accept")
    slack.reply_to(slack.click(RAJ, message, "Suggest"), "A manager can now accept")
    assert not adscope("export", "--format", "list", "--keywords").stdout.strip()


@pytest.mark.parametrize("user", [GUEST, STRANGER])
def test_it_is_for_full_members(slack, user):
    assert "full members" in ask(slack, user, "keywords furniture").plain


def test_a_button_cannot_reach_another_scopes_run(db, scope, slack):
    other = scopes.create(db, "other", {})
    theirs = keyword_runs.begin(db, other.id, "secret", None, None)
    message = begin(slack)
    message.buttons("Relevant")[0]["value"] = f"{scope.id}:[{theirs.id}, 0, [0]]"
    assert (
        "secret" not in slack.reply_to(slack.click(MIA, message, "Relevant"), "out of date").plain
    )


def test_a_missing_seed_gets_an_example(slack):
    assert "garden furniture" in ask(slack, RAJ, "keywords").plain


def test_a_search_survives_a_restart_within_its_budget(db, scope, bot, slack, monkeypatch):
    with FakeSearch() as server:
        use(monkeypatch, "brave", server.url, budget=30)
        provider = providers.from_environment()
        # What a process that died after twelve requests leaves behind.
        run = keyword_runs.begin(db, scope.id, "furniture", provider, RAJ)
        assert all(keyword_runs.StoredLedger(db, run, provider).spend() for _ in range(12))
        keywords.resume(bot, scope, utcnow())
        assert "already" in ask(slack, MIA, "keywords furniture").plain

        for _ in range(2):
            keywords.resume(bot, scope, utcnow() + dt.timedelta(minutes=3))
        message = slack.wait_for_message(RAJ, "30 of 30 requests")
        assert len(server.requests) == 18
    assert message.channel.startswith("D")
    assert "Ranked with 10 answers" in answer_all(slack, message, RAJ).plain


def test_a_search_that_keeps_dying_is_given_up(db, scope, bot, slack):
    keyword_runs.begin(db, scope.id, "furniture", None, RAJ)
    for hours in (1, 2):
        assert keyword_runs.take_abandoned(db, scope.id, utcnow() + dt.timedelta(hours=hours))
    keywords.resume(bot, scope, utcnow() + dt.timedelta(hours=3))
    assert slack.wait_for_message(RAJ, "was interrupted")
    assert not keyword_runs.take_abandoned(db, scope.id, utcnow() + dt.timedelta(hours=4))


def test_progress_fits_slacks_five_replies(slack, monkeypatch):
    monkeypatch.setattr(keywords, "_UPDATE_SECONDS", 0)
    with FakeSearch() as server:
        use(monkeypatch, "searxng", server.url)
        assert begin(slack).channel == CHANNEL
    assert slack.wait_for_message(MIA, "at most 100 requests to SearXNG")
    assert slack.wait_for_message(MIA, "results for the seed")
