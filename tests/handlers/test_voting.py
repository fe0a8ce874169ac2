import copy
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select, text

from adscope.core.labels import Vote
from adscope.db.tables.voting import ClickRow, ClickState
from adscope.services import listing, scopes, votes
from bot.standin import RATE_LIMITED, SERVER_ERROR, NotAcknowledgedError
from handlers import voting
from tests.team import (
    CHANNEL,
    GUEST,
    MIA,
    OUTSIDER,
    RAJ,
    STRANGER,
    ZOE,
    add_account,
    ask,
    next_batch,
    queries_in,
)


@pytest.fixture
def posts(db, scope, slack):
    add_account(db, scope)
    return next_batch(slack)


def cast(db, scope):
    return {(vote.rater, vote.vote) for vote in votes.current(db, scope.id)}


def rsv(db, scope, query):
    return next(row.rsv for row in listing.scored_queries(db, scope.id) if row.query == query)


def test_a_batch_is_two_panes_of_ten_with_three_buttons_on_every_row(posts):
    assert "inclusion" in posts[0].plain
    assert "exclusion" in posts[1].plain
    for post in posts:
        assert [len(post.buttons(name)) for name in ("Approve", "Reject", "Flip")] == [10] * 3
        assert post.plain.count("2 clicks · 3.00") == 10
    assert len({*queries_in(posts[0]), *queries_in(posts[1])}) == 20


def test_a_vote_is_stored_by_the_time_it_is_acknowledged(db, scope, slack, posts):
    slack.delay = 0.2
    slack.click(RAJ, posts[0], "Flip")
    assert cast(db, scope) == {(RAJ, Vote.FLIP)}


def test_the_first_click_brings_a_ballot_and_the_next_a_receipt(slack, posts):
    before = copy.deepcopy(posts[0].blocks)
    ballot = slack.reply_to(slack.click(RAJ, posts[0], "Approve"))
    assert (ballot.only_for, queries_in(ballot)) == (RAJ, queries_in(posts[0]))
    assert "✓ Approve (include)" in ballot.plain
    receipt = slack.reply_to(slack.click(RAJ, posts[0], "Flip", row=1))
    assert f"✓ Flip (exclude): {queries_in(posts[0])[1]} · 2 of 10 voted" in receipt.plain
    assert "2 of 10" in slack.reply_to(slack.click(RAJ, receipt, "Show my ballot")).plain
    assert posts[0].blocks == before


def test_the_ballot_updates_in_place_and_undo_restores_the_score(db, scope, slack, posts):
    query = queries_in(posts[1])[3]
    ballot = slack.reply_to(slack.click(RAJ, posts[1], "Approve"))
    before = rsv(db, scope, query)
    assert slack.reply_to(slack.click(RAJ, ballot, "Flip", row=3)) is ballot
    assert rsv(db, scope, query) > before
    slack.reply_to(slack.click(RAJ, ballot, "Undo", row=1), "1 of 10")
    assert cast(db, scope) == {(RAJ, Vote.APPROVE)}
    assert rsv(db, scope, query) == pytest.approx(before, abs=1e-3)


def test_a_double_click_is_harmless_the_later_click_wins_and_all_are_kept(db, scope, slack, posts):
    for name in ("Approve", "Approve", "Reject"):
        slack.click(RAJ, posts[0], name)
    assert cast(db, scope) == {(RAJ, Vote.REJECT)}
    with db.read() as session:
        assert len(session.scalars(select(ClickRow)).all()) == 3


def test_raters_who_click_one_row_at_once_all_count_and_see_only_their_own(db, scope, slack, posts):
    choices = {MIA: "Approve", RAJ: "Reject", ZOE: "Flip"}
    with ThreadPoolExecutor(3) as pool:
        acks = list(pool.map(lambda user: slack.click(user, posts[0], choices[user]), choices))
    assert cast(db, scope) == {(user, name.lower()) for user, name in choices.items()}
    for ack in acks:
        ballot = slack.reply_to(ack).plain
        assert ballot.count("✓") == 1
        assert f"✓ {choices[ack.user]}" in ballot


@pytest.mark.parametrize("user", [GUEST, OUTSIDER, STRANGER])
def test_only_full_members_vote(db, scope, slack, posts, user):
    assert "does not count" in slack.reply_to(slack.click(user, posts[0], "Approve")).plain
    assert cast(db, scope) == set()


def test_outsiders_in_the_channel_vote_when_allowed(db, scope, slack, posts):
    scopes.configure(db, scope.id, {"outsiders": "yes"})
    for user in (GUEST, OUTSIDER, STRANGER):
        slack.reply_to(slack.click(user, posts[0], "Approve"))
    assert {rater for rater, _ in cast(db, scope)} == {GUEST, OUTSIDER}


def test_a_newcomers_click_is_pending_until_they_can_be_checked(db, scope, bot, slack, posts):
    slack.channels[CHANNEL].members.append(STRANGER)
    slack.fail("conversations.members", SERVER_ERROR)
    slack.reply_to(slack.click(STRANGER, posts[0], "Approve"))
    assert cast(db, scope) == set()
    voting.check_raters(bot, scope)
    assert cast(db, scope) == {(STRANGER, Vote.APPROVE)}


def test_someone_who_left_the_channel_cannot_use_their_ballot(db, scope, bot, slack, posts):
    ballot = slack.reply_to(slack.click(RAJ, posts[0], "Approve"))
    slack.leave(RAJ, CHANNEL)
    bot.work.shutdown()
    slack.click(RAJ, ballot, "Flip")
    assert cast(db, scope) == {(RAJ, Vote.APPROVE)}


def test_closing_shows_the_outcome_and_a_late_click_says_so(db, scope, slack, posts):
    ballot = slack.reply_to(slack.click(RAJ, posts[0], "Approve"))
    slack.click(ZOE, posts[0], "Approve")
    slack.click(RAJ, posts[0], "Approve", row=1)
    slack.click(ZOE, posts[0], "Flip", row=1)
    summary = ask(slack, MIA, "close", expect="Closed 1 batch").plain
    assert "1 to include, 0 to exclude, 0 to watch, 1 in dispute, 18 with too few" in summary
    slack.wait_for(lambda: "Closed" in posts[1].plain)
    assert "Include · votes: 2 include" in posts[0].plain
    assert "Split vote" in posts[0].plain
    assert not posts[0].buttons("Approve")
    before = cast(db, scope)
    assert slack.reply_to(slack.click(RAJ, ballot, "Reject"), "Too late") is ballot
    assert cast(db, scope) == before
    with db.read() as session:
        assert session.scalars(select(ClickRow).filter_by(state=ClickState.LATE)).one()


def test_a_vote_that_was_not_stored_is_not_acknowledged(db, slack, posts):
    with db.write() as session:
        session.execute(text("ALTER TABLE clicks RENAME TO elsewhere"))
    slack.ack_timeout = 1
    with pytest.raises(NotAcknowledgedError):
        slack.click(RAJ, posts[0], "Approve")
    assert slack.wait_for_message(RAJ, "Try again").only_for == RAJ


@pytest.mark.parametrize(("failure", "by_dm"), [(RATE_LIMITED, False), (SERVER_ERROR, True)])
def test_the_ballot_arrives_though_slack_refuses_the_reply(slack, posts, failure, by_dm):
    slack.fail("response_url", failure)
    ballot = slack.reply_to(slack.click(RAJ, posts[0], "Approve"), "Your ballot")
    assert (ballot in slack.dms(RAJ)) == by_dm


def test_the_longest_queries_fit_the_post_and_a_fully_marked_ballot(db, scope, slack):
    add_account(db, scope, [f"{n:02} " + f"{n}wörd" * 60 for n in range(20)])
    post, _ = next_batch(slack)
    assert {len(query) for query in queries_in(post)} == {200}
    ballot = slack.reply_to(slack.click(RAJ, post, "Approve"))
    for row in range(1, 10):
        slack.reply_to(slack.click(RAJ, ballot, "Approve", row=row))
    assert len(ballot.buttons("Undo")) == 10


def test_a_query_stays_text(db, scope, slack):
    hostile = "<!channel> *a* :tada: www.example.com & co"
    add_account(db, scope, [hostile])
    post = ask(slack, RAJ, "next")
    assert queries_in(post) == [hostile]
    markup = [post.text, *(block for block in post.blocks if block["type"] != "rich_text")]
    assert "channel>" not in json.dumps(markup)
