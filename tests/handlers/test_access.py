"""Every command, button and dialog, tried by every kind of person."""

import json
import re
from unittest.mock import Mock

import pytest

from adscope.core.labels import Side
from adscope.db.tables.base import Base
from adscope.services import batches, keyword_runs, keyword_search, panes, scopes, votes
from adscope.services.google_ads import changes, links
from adscope.services.upkeep import _within
from bot import samples
from bot.app import FEATURES
from bot.standin import NotAcknowledgedError
from bot.standin.blockkit import nodes, plain
from handlers import roster
from handlers.blocks import kit
from handlers.router import Router
from tests.google_ads.account import CUSTOMER
from tests.team import ADMIN, CHANNEL, GUEST, MIA, OUTSIDER, RAJ, STRANGER, ZOE, add_account, ask

ANYONE, RATER, MEMBER, MANAGER = range(4)
# Those that change most come last.
COMMANDS = {
    ANYONE: ["help"],
    RATER: ["dm", "next"],
    MEMBER: [
        *("status", "why oak desk sale", "agreement", "digest", "keywords desk"),
        *("phrases", "phrases check job", "phrases list", "phrases audit"),
    ],
    MANAGER: [
        *("setup", "import", "import list", "disputes", "rule", "rule oak desk sale"),
        *("export", "export list", "export again", "apply", "apply undo"),
        *("anonymise", "delete", "pause", "resume", "close"),
    ],
}
BUTTONS = {
    RATER: "vote_approve vote_reject vote_flip vote_undo show_ballot",
    MEMBER: """agreement_detail share_digest phrase_review phrase_more phrase_suggest
        keyword_relevant keyword_not_relevant keyword_list keyword_next_page keyword_ten_more
        keyword_start_over""",
    MANAGER: """agreement_pairs agreement_people agreement_csv home_settings list_disputes
        list_rulings rule_open rule_include rule_exclude rule_watch rule_withdraw phrase_accept
        phrase_accept_forms phrase_dismiss phrase_take_back export_open export_again apply_details
        apply_cancel apply_confirm import_ask_columns import_first_answer import_second_answer
        import_list import_take_back anonymise_person""",
}
# All for managers. The one that makes a scope is tried by itself.
DIALOGS = {
    "setup_change": {"quorum": "2"},
    "export_dialog": {},
    "import_upload": {"files": [("terms.csv", b"Query,Clicks\npine desk,1\n")]},
    "import_name_columns": {"query": "Search term"},
    "delete_scope": {"name": "default"},
}
REFUSAL = re.compile("Only a manager can|for full members of the channel")
PEOPLE = [
    (MIA, "no", MANAGER),
    (ADMIN, "no", MANAGER),
    (RAJ, "no", MEMBER),
    (GUEST, "no", ANYONE),
    (OUTSIDER, "no", ANYONE),
    (GUEST, "yes", RATER),
    (OUTSIDER, "yes", RATER),
    (STRANGER, "yes", ANYONE),
]


pytestmark = pytest.mark.usefixtures("at_once")


class Furnished:
    """A scope with a past, and a working button or dialog for each action."""

    def __init__(self, db, slack, scope, wood):
        self.id, self.slack, self.values, self.dialogs = scope.id, slack, {}, {}
        file = slack.upload("terms.csv", b"Search term,Clicks\npine chair,1\n")
        for _, sample in samples.every(db, scope, (MIA, ZOE), wood):
            for node in nodes(sample if isinstance(sample, dict) else list(sample.blocks)):
                if "callback_id" in node:
                    self.dialogs[node["callback_id"]] = node
                elif node.get("type") == "button":
                    value = node["value"].partition(":")[2]
                    self.values[node["action_id"]] = value.replace("F0", file.id)
        run = keyword_search.work(db, keyword_runs.begin(db, scope.id, wood, None, None), None)
        links.link(db, scope.name, CUSTOMER, None)
        change = changes.preview_apply(db, scope.id, list(Side))
        pane = panes.of_batch(db, scope.id, batches.open_ids(db, scope.id)[0])[0]
        for action, value in self.values.items():
            if action.startswith("keyword_"):
                self.values[action] = re.sub(r"\d+", str(run.id), value, count=1)
            elif action.startswith("apply_"):
                self.values[action] = change.id
            elif action.startswith("vote_"):
                self.values[action] = pane.rows[0].suggestion_id
        self.file_id = file.id

    def click(self, user, action, value=None, channel=CHANNEL):
        value = self.values[action] if value is None else value
        blocks = [kit.actions(kit.button("Press", action, self.id, value))]
        self.slack.click(user, self.slack.post(channel, {"blocks": blocks}, user), action)

    def submit(self, user, callback):
        origin = json.dumps([CHANNEL, self.id, self.file_id, ""])
        self.slack.modals[user] = []
        self.slack.push(user, self.dialogs[callback] | {"private_metadata": origin})
        self.slack.submit(user, DIALOGS[callback])


def sent(slack, act, *args):
    """All that the bot shows anyone because of an action, as text."""
    before = len(slack.calls)
    act(*args)
    calls = [call.args for call in slack.calls[before:]]
    shown = [call.get("view", call).get("blocks") for call in calls]
    uploaded = [slack.files[file["id"]].content for call in calls for file in call.get("files", ())]
    texts = [data.decode() for data in uploaded if not data.startswith(b"\x89PNG")]
    return [*map(plain, filter(None, shown)), *texts]


def stored(db, scope_id, but=()):
    with db.read() as session:
        return {
            table.name: session.execute(
                table.select().where(_within(table, scope_id)).order_by(*table.primary_key)
            ).all()
            for table in Base.metadata.sorted_tables
            if table.name not in but
        }


def test_the_walk_leaves_nothing_out():
    router = Router(Mock(), Mock())
    for feature in FEATURES:
        feature.register(router)

    def attached(kind):
        return {call.args[0] for call in getattr(router.app, kind).call_args_list}

    assert set(router.commands) == {
        each.split()[0] for group in COMMANDS.values() for each in group
    }
    assert attached("action") == set(" ".join(BUTTONS.values()).split())
    assert attached("view") == {*DIALOGS, "setup_create"}
    kinds = {name for name, *_ in router.app.method_calls}
    assert kinds == {"command", "action", "view", "event", "error"}
    assert attached("event") == {"app_home_opened", "member_joined_channel", "member_left_channel"}


@pytest.mark.parametrize(("user", "outsiders", "rank"), PEOPLE)
def test_each_person_may_do_just_what_their_role_allows(
    db, scope, slack, google, user, outsiders, rank
):
    # Being named a manager, or an admin of some workspace, gives nothing to someone from outside.
    named = f"{MIA},{GUEST},{OUTSIDER},{STRANGER}"
    scopes.configure(db, scope.id, {"outsiders": outsiders, "managers": named})
    slack.users[OUTSIDER]["is_admin"] = slack.users[STRANGER]["is_admin"] = True
    ours = Furnished(db, slack, scope, "oak")
    walk = [(needs, ours.click, a) for needs, group in BUTTONS.items() for a in group.split()]
    walk[-2:-2] = [
        (needs, lambda user, text: slack.command(user, CHANNEL, text), text)
        for needs, group in COMMANDS.items()
        for text in group
    ]
    walk += [(MANAGER, ours.submit, callback) for callback in DIALOGS]

    def state():
        found = stored(db, scope.id, but=("clicks", "scopes"))  # A refused click is kept too.
        now = scopes.get(db, scope.id)
        return found, votes.current(db, scope.id), now.settings, now.paused

    for needs, act, what in walk:
        before = state()
        answers = sent(slack, act, user, what)
        assert answers, what
        assert bool(REFUSAL.search(answers[0])) == (rank < needs), (what, answers)
        if rank < needs:
            assert len(answers) == 1, what
            assert state() == before, what
    assert bool(scopes.every(db)) == (rank < MANAGER)
    assert rank >= RATER or not slack.posts(CHANNEL)


@pytest.mark.parametrize(("user", "outsiders", "rank"), PEOPLE[2:])
def test_home_shows_each_person_their_share(db, scope, slack, user, outsiders, rank):
    scopes.configure(db, scope.id, {"outsiders": outsiders})
    list(samples.every(db, scope, (MIA, ZOE)))
    (home,) = sent(slack, slack.open_home, user)
    assert ("default" in home) == (rank >= RATER)
    assert "oak" not in home
    assert len(slack.home(user).buttons()) == (rank >= RATER)


@pytest.mark.parametrize("user", [RAJ, GUEST, OUTSIDER, STRANGER])
def test_only_a_full_member_submits_the_dialog_that_makes_a_scope(db, slack, user):
    slack.command(ZOE, CHANNEL, "setup")
    slack.modals[user] = slack.modals.pop(ZOE)
    slack.submit(user, {"managers": [user]})
    assert len(scopes.every(db)) == (user == RAJ)


def test_nothing_of_another_scope_can_be_read_or_changed(db, scope, slack, google):
    elsewhere = slack.add_channel("secret", [ZOE], private=True)
    other = scopes.create(db, "walnut", {"channel": elsewhere, "managers": f"{ZOE},{MIA}"})
    ours, theirs = Furnished(db, slack, scope, "oak"), Furnished(db, slack, other, "walnut")
    before = stored(db, other.id, but=("clicks", "scopes")), votes.current(db, other.id)
    answers = []
    for user in (MIA, ADMIN):
        for action in theirs.values:
            (refusal,) = sent(slack, theirs.click, user, action)
            assert REFUSAL.search(refusal), action
        for callback in DIALOGS:
            assert REFUSAL.search(sent(slack, theirs.submit, user, callback)[0]), callback
    for action, value in theirs.values.items():
        if (
            "walnut" not in str(value) and "vote_" not in action
        ):  # A phrase's button holds its words, and no id.
            answers += sent(slack, ours.click, MIA, action, value)
    for text in (f"export again {theirs.values['export_again']}", "apply undo 2", "import list"):
        answers += sent(slack, slack.command, MIA, CHANNEL, text)
    answers += sent(slack, slack.open_home, MIA)
    slack.ack_timeout = 1
    with pytest.raises(NotAcknowledgedError):
        ours.click(MIA, "vote_flip", theirs.values["vote_flip"])
    slack.wait_for_message(MIA, "no longer exists")
    assert [answer for answer in answers if "walnut" in answer] == []
    assert (stored(db, other.id, but=("clicks", "scopes")), votes.current(db, other.id)) == before
    assert scopes.get(db, other.id).settings.quorum == 1
    assert google.writes == []


@pytest.fixture
def however_zoe_votes(db, scope, slack, google):
    """Returns what `look(queries, ours)` finds after her Approve on those queries, and her Flip."""
    ours = Furnished(db, slack, scope, "oak")
    both = panes.of_batch(db, scope.id, batches.open_ids(db, scope.id)[0])
    rows = [pane.rows[place] for pane in both for place in (0, -1)]

    def after(vote, look):
        for row in rows:
            ours.click(ZOE, vote, row.suggestion_id)
        return look([row.query for row in rows], ours)

    return lambda look: [after(vote, look) for vote in ("vote_approve", "vote_flip")]


def test_no_answer_depends_on_how_others_voted_in_an_open_batch(db, slack, however_zoe_votes):
    def look(queries, ours):
        typed = ["status", "disputes", "agreement", "export list all", "digest", "dm", "rule"]
        typed += ["phrases list", "phrases audit"]
        typed += [f"{command} {query}" for command in ("why", "rule") for query in queries]
        seen = {text: sent(slack, slack.command, MIA, CHANNEL, text) for text in typed}
        # Suggested phrases follow the model, which every vote teaches at once.
        seen["digest"] = re.sub("(?m)^(Phrases to look at|• To ).*\n", "", "".join(seen["digest"]))
        for action in ("agreement_detail", "agreement_pairs", "agreement_people", "agreement_csv"):
            seen[action] = sent(slack, ours.click, MIA, action)
        ballot = f"{batches.open_ids(db, ours.id)[0]}:"
        seen["ballot"] = sent(slack, ours.click, MIA, "show_ballot", ballot)
        return seen | {"home": sent(slack, slack.open_home, MIA)}

    approved, flipped = however_zoe_votes(look)
    assert approved == flipped


def test_a_phrases_preview_does_not_give_an_open_vote_away(slack, however_zoe_votes):
    def look(queries, _):
        return [sent(slack, slack.command, RAJ, CHANNEL, f"phrases check [{q}]") for q in queries]

    approved, flipped = however_zoe_votes(look)
    assert approved == flipped


def test_a_leaver_whom_this_process_never_heard_of_stops_counting(db, scope, slack, monkeypatch):
    """Slack tells only one process who left, and the schedule skips a paused scope."""
    add_account(db, scope)
    ask(slack, RAJ, "next")
    slack.channels[CHANNEL].members.remove(RAJ)
    ten_minutes_on = roster.monotonic() + 600
    monkeypatch.setattr(roster, "monotonic", lambda: ten_minutes_on)
    for user in (RAJ, ZOE):
        slack.click(user, slack.posts(CHANNEL)[0], "Approve")
    assert [vote.rater for vote in votes.current(db, scope.id)] == [ZOE]


def test_someone_whom_slack_will_not_describe_is_an_outsider(db, scope, slack):
    add_account(db, scope)
    ask(slack, RAJ, "next")
    slack.channels[CHANNEL].members.append(STRANGER)
    slack.fail("users.info", "user_not_visible")
    assert (
        "does not count" in sent(slack, slack.click, STRANGER, slack.posts(CHANNEL)[0], "Flip")[0]
    )
