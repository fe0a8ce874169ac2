import datetime as dt

import pytest

from adscope.services import scopes
from tests.team import ADMIN, CHANNEL, GUEST, MIA, RAJ, ZOE, add_account, ask, next_batch


def test_setup_makes_a_scope_in_the_users_time_zone(db, slack):
    slack.users[RAJ]["tz"] = "Asia/Kolkata"
    slack.command(RAJ, CHANNEL, "setup")
    values = {"about": "Oak furniture", "protected": "Oakley & Sons, OAKLY", "managers": [ZOE]}
    ack = slack.submit(RAJ, values | {"time": "08:30", "days": ["monday", "friday"]})
    assert "on Monday, Friday at 08:30 (Asia/Kolkata)" in slack.reply_to(ack).plain
    settings = scopes.in_channel(db, CHANNEL).settings
    assert (settings.managers, settings.time) == ((RAJ, ZOE), dt.time(8, 30))
    assert (settings.about, settings.protected) == ("Oak furniture", ("oakley & sons", "oakly"))


def test_setup_never_takes_over_a_scope_from_the_command_line(db, slack):
    existing = scopes.ensure(db, "ads")
    slack.command(RAJ, CHANNEL, "setup")
    slack.reply_to(slack.submit(RAJ), "is set up")
    assert scopes.in_channel(db, CHANNEL).name == "ads-2"
    assert scopes.get(db, existing.id) == existing


def test_a_bad_setting_keeps_the_dialog_open_and_suggests_a_value(db, scope, slack):
    slack.command(MIA, CHANNEL, "setup")
    slack.submit(MIA, {"timezone": "Berlin"})
    assert "Europe/Berlin" in slack.dialog(MIA).errors["timezone"]
    slack.reply_to(slack.submit(MIA, {"timezone": "europe/berlin", "quorum": "2"}), "Saved")
    changed = scope.settings.changed({"timezone": "Europe/Berlin", "quorum": "2"})
    assert scopes.get(db, scope.id).settings == changed


def test_a_guest_cannot_set_up(db, slack):
    assert "full member" in ask(slack, GUEST, "setup").plain
    assert scopes.every(db) == []


@pytest.mark.parametrize("private", [False, True])
def test_setup_without_the_bot_says_to_invite_it(slack, private):
    channel = slack.add_channel("other", [RAJ], private=private, with_bot=False)
    answer = ask(slack, RAJ, "setup", channel)
    assert answer.only_for == RAJ
    assert "/invite @AdScope" in answer.plain


def test_commands_elsewhere_say_what_to_do_and_nothing_of_other_scopes(scope, slack):
    assert "in the channel" in ask(slack, RAJ, "status", slack.dm_channel(RAJ)).plain
    other = slack.add_channel("other", [RAJ], private=True, with_bot=False)
    assert "/adscope setup" in ask(slack, RAJ, "status", other).plain


def test_workspace_admins_manage_and_members_do_not(scope, slack):
    assert "Only a manager" in ask(slack, RAJ, "close").plain
    assert "No batch is open" in ask(slack, ADMIN, "close").plain


def test_a_mistyped_command_gets_the_nearest(slack):
    assert "Did you mean /adscope status?" in ask(slack, RAJ, "stauts").plain.replace("`", "")


@pytest.mark.parametrize("text", ["", "  HELP "])
def test_help_needs_no_scope(slack, text):
    assert "/adscope next" in ask(slack, GUEST, text).plain


def test_status_shows_progress_but_not_how_others_voted(db, scope, slack):
    add_account(db, scope)
    post, _ = next_batch(slack)
    slack.click(ZOE, post, "Flip")
    text = ask(slack, RAJ, "status").plain
    assert "2 of 50 queries labeled" in text
    assert "20 queries. You have voted on 0; 1 person has taken part" in text


def test_next_says_why_there_is_nothing_to_offer(db, scope, slack):
    assert "no queries yet" in ask(slack, RAJ, "next").plain
    add_account(db, scope, ["oak desk", "desk jobs"])
    next_batch(slack)
    ask(slack, RAJ, "next", expect="Every query is decided")
