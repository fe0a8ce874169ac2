import pytest

from adscope.services import disputes, scopes
from bot.standin import BOT_USER
from tests.history import add_batch
from tests.team import CHANNEL, GUEST, MIA, RAJ, STRANGER


@pytest.fixture(autouse=True)
def history(db, scope):
    add_batch(db, scope, {"used desk": "AF-"})
    add_batch(db, scope, {"a": "AA-", "b": "A--", "c": "A-F"}, closed=False)


def home(slack, user):
    slack.open_home(user)
    return slack.wait_for_home(user)


def test_a_rater_finds_their_unfinished_ballot_and_no_more(slack):
    view = home(slack, RAJ)
    assert "2 of 3 queries still to vote on" in view.plain
    assert len(view.buttons()) == 1
    assert slack.reply_to(slack.click(RAJ, view, "Show my ballot"), "1 of 3 voted")


def test_a_manager_rules_and_opens_the_settings(db, scope, slack):
    view = home(slack, MIA)
    assert "voted on everything" in view.plain
    slack.click(MIA, view, "Include", "used desk")
    assert "No open disputes" in slack.wait_for_home(MIA, "Ruled include").plain
    assert disputes.ruled(db, scope, 5).total == 1
    slack.click(MIA, view, "Settings")
    slack.wait_for_dialog(MIA)
    assert slack.reply_to(slack.submit(MIA), "Saved")


def test_a_manager_exports(db, scope, slack):
    add_batch(db, scope, {"desk jobs": "FFF"})
    slack.click(MIA, home(slack, MIA), "Export")
    assert "export" in slack.wait_for_dialog(MIA).plain.lower()
    assert slack.reply_to(slack.submit(MIA), "negative").channel == slack.dm_channel(MIA)


@pytest.mark.parametrize("user", [STRANGER, GUEST])
def test_others_learn_nothing_of_the_scope(slack, user):
    shown = home(slack, user).plain
    assert "default" not in shown
    assert CHANNEL not in shown


def test_a_channel_that_the_bot_has_left_spoils_nothing(db, slack):
    channel = slack.add_channel("closed", [MIA], private=True)
    slack.channels[channel].members.remove(BOT_USER)
    scopes.create(db, "closed", {"channel": channel})
    assert "used desk" in home(slack, MIA).plain


def test_many_scopes_fit(db, slack):
    channels = [slack.add_channel(f"line-{number}", [MIA]) for number in range(25)]
    for channel in channels:
        scopes.create(db, "line", {"channel": channel, "managers": MIA})
    shown = home(slack, MIA).plain
    assert all(channel in shown for channel in channels)
