import csv
import io
import json

import pytest

from tests.history import add_batch
from tests.team import GUEST, MIA, RAJ, STRANGER, ZOE, ask


@pytest.fixture
def history(db, scope):
    add_batch(db, scope, {"a": "AAA", "b": "FFF", "c": "AAR", "=d": "FF-"}, days_ago=9)
    add_batch(db, scope, {"e": "AAA", "f": "FFR", "g": "RRR"}, days_ago=1)
    add_batch(db, scope, {"secret": "AFR"}, closed=False)


def files_for(slack, user):
    return slack.wait_for(lambda: [file for message in slack.dms(user) for file in message.files])


def test_a_manager_gets_the_verdict_first_then_pairs_and_charts(history, slack):
    answer = ask(slack, MIA, "agreement")
    opening = answer.plain.splitlines()[0]
    assert "substantial: Fleiss' kappa on labels is 0.71 (95% interval" in opening
    assert "from 7 queries" in opening
    assert f"*1.00*  <@{MIA}> and <@{RAJ}>, on 7 queries" in answer.plain
    assert answer.only_for == MIA
    assert [file.name for file in files_for(slack, MIA)] == ["pairs.png", "kappa.png"]
    assert "Mia and Raj, 1.00" in slack.calls_to("files.getUploadURLExternal")[0].args["alt_txt"]
    assert "Scott's pi" in slack.reply_to(slack.click(MIA, answer, "Each pair"), "Each pair").plain
    assert (
        "stricter (17 fewer" in slack.reply_to(slack.click(MIA, answer, "Each person"), ZOE).plain
    )


def test_a_member_sees_the_team_and_themselves_only(history, slack):
    answer = ask(slack, RAJ, "agreement")
    assert "*You:* 7 votes" in answer.plain
    detail = slack.reply_to(slack.click(RAJ, answer, "Details"), "in detail")
    assert "Gwet's generalisation" in detail.plain
    shown = json.dumps([answer.blocks, detail.blocks])
    assert MIA not in shown
    assert ZOE not in shown
    assert [file.name for file in files_for(slack, RAJ)] == ["kappa.png"]


@pytest.mark.parametrize("button", ["Each pair", "Each person", "Votes as CSV"])
def test_the_buttons_check_who_clicks(history, slack, button):
    answer = ask(slack, MIA, "agreement")
    assert slack.reply_to(slack.click(RAJ, answer, button), "Only a manager")


@pytest.mark.parametrize("user", [GUEST, STRANGER])
def test_others_learn_nothing(history, slack, user):
    assert "kappa" not in ask(slack, user, "agreement").plain


def test_the_csv_keeps_open_batches_blind(history, slack):
    slack.click(MIA, ask(slack, MIA, "agreement"), "Votes as CSV")
    slack.wait_for_message(MIA, "votes.csv")
    content = next(file.content for file in slack.files.values() if file.name == "votes.csv")
    rows = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert {row["query"] for row in rows} == {*"abcefg", "'=d"}


def test_a_period_and_a_wrong_one(history, slack):
    assert "from 3 queries" in ask(slack, ZOE, "agreement last week").plain
    assert ask(slack, RAJ, "agreement soon", expect="Try week")


def test_undefined_is_not_yet_with_the_reason(db, scope, slack):
    assert "not yet known: no query has votes from two" in ask(slack, MIA, "agreement").plain
    add_batch(db, scope, {"a": "AAA", "b": "AA-"})
    assert "not yet known: every vote on the 2 queries" in ask(slack, MIA, "agreement").plain


def test_a_low_kappa_beside_high_agreement_is_explained(db, scope, slack):
    add_batch(db, scope, {f"q{n}": "AAA" for n in range(18)} | {"x": "AAF", "y": "FAA"})
    assert "because 97% of votes say relevant" in ask(slack, RAJ, "agreement").plain


def test_the_figures_survive_a_failed_upload(history, slack):
    slack.fail("files.getUploadURLExternal", "file_uploads_disabled")
    assert "0.71" in ask(slack, MIA, "agreement").plain
    assert slack.wait_for_message(MIA, "could not be sent")


def test_a_large_team_fits_in_slack(db, scope, slack):
    raters = [f"U{number:010}" for number in range(35)]
    add_batch(db, scope, {"a": "AF" * 17 + "A", "b": "R" * 35}, raters=raters)
    page = slack.reply_to(slack.click(MIA, ask(slack, MIA, "agreement"), "Each pair"), "Scott")
    assert slack.reply_to(slack.click(MIA, page, "More"), "Scott").plain != page.plain
    assert files_for(slack, MIA)


def test_the_command_line_includes_open_batches(history, adscope):
    found = json.loads(adscope("agreement", "--json").stdout)
    assert list(found) == ["labels", "suggestions"]
    for part in found.values():
        assert list(part)[:7] == [
            "items",
            "observed",
            "fleiss",
            "randolph",
            "alpha",
            "ac1",
            "pairs",
        ]
        assert (part["items"], part["pairs"][0]["raters"]) == (8, [MIA, RAJ])
        assert list(part["pairs"][0]) == ["raters", "items", "cohen", "scott"]
    assert "from 4 queries" in adscope("agreement", "week").stdout


def test_the_command_line_without_votes(scope, adscope):
    assert json.loads(adscope("agreement", "--json").stdout)["labels"]["fleiss"] is None
    assert "not yet" in adscope("agreement").stdout
