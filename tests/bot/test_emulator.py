"""The bot's Web API calls against someone else's Slack: the npm package `emulate`.

Our stand-in shares our assumptions, and this does not. It has no commands or clicks, so the
stand-in still plays those. To run it, install the package anywhere and name that folder:

    npm install --prefix FOLDER --no-package-lock emulate@0.12.2
    SLACK_EMULATOR=FOLDER make test ARGS=tests/bot/test_emulator.py
"""

import datetime as dt
import json
import os
import socket
import subprocess

import pytest
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from adscope.db.tables.base import utcnow
from adscope.services import claims, scopes, votes
from bot import http
from bot.app import create_app, create_bot
from bot.config import Config
from bot.manifest import BOT_SCOPES, EVENTS_PATH
from bot.scheduler import tick
from bot.standin import StandIn
from handlers.blocks import kit
from handlers.once import post_once
from tests.processes import eventually
from tests.reports import download
from tests.team import ACCOUNT

pytestmark = pytest.mark.skipif(not os.environ.get("SLACK_EMULATOR"), reason="no SLACK_EMULATOR")

SERVE = """
import { createEmulator } from "emulate";
await createEmulator(JSON.parse(process.argv[1]));
console.log("ready");
"""
APP = {"app_id": "AADSCOPE", "bot_id": "BADSCOPE", "bot_user_id": "UADSCOPE"}
OPERATOR = "xoxp-made-up"
OPERATOR_SCOPES = ["users:read"]
OPERATOR_SCOPES += [
    f"{k}:{a}" for k in ("channels", "groups") for a in ("read", "history", "write")
]


def token(without=""):
    return f"xoxb-made-up-{without}"


@pytest.fixture
def api_url():
    tokens = [
        {"token": token(lacking), "type": "bot", "user_id": APP["bot_user_id"], **APP}
        | {"scopes": [scope for scope in BOT_SCOPES if scope != lacking]}
        for lacking in ("", *BOT_SCOPES)
    ]
    app = {"client_id": "1.2", "client_secret": "made-up", "name": "AdScope", "redirect_uris": []}
    seed = {
        "strict_scopes": True,
        "users": [{"name": "mia"}, {"name": "raj"}],
        "channels": [{"name": "public"}, {"name": "private", "is_private": True}],
        "oauth_apps": [app | APP],
        "tokens": [*tokens, {"token": OPERATOR, "user": "mia", "scopes": OPERATOR_SCOPES}],
    }
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    options = {"service": "slack", "hostname": "127.0.0.1", "port": port, "baseUrl": url}
    options["seed"] = {"slack": seed}
    command = ["node", "--input-type=module", "-e", SERVE, json.dumps(options)]
    folder = os.environ["SLACK_EMULATOR"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as emulator:
        try:
            assert b"ready\n" in emulator.stdout
            yield f"{url}/api/"
        finally:
            emulator.kill()


class People(StandIn):
    """They act on what the emulator holds: its triggers, dialogs, messages and files."""

    def __init__(self, api_url):
        super().__init__()
        self.mia, self.app = WebClient(OPERATOR, api_url), WebClient(token(), api_url)

    def _trigger(self, user):
        return self.app.api_call("views.generateTriggerId", data={"user_id": user})["trigger_id"]

    def file_json(self, file):
        # A dialog would give the app its files. The emulator lets it read only its own.
        return {"id": self.app.files_upload_v2(filename=file.name, file=file.content)["file"]["id"]}

    def history(self, channel):
        return self.mia.conversations_history(channel=channel)["messages"][::-1]


@pytest.fixture
def calls(monkeypatch):
    """Each call made with the bot's token, as (method, options, answer)."""
    made, real = [], WebClient.api_call

    def api_call(client, method, **options):
        try:
            answer = real(client, method, **options)
        except SlackApiError as error:
            answer = error.response
        if client.token == token() and method != "views.generateTriggerId":
            made.append((method, options, answer))
        return answer.validate()

    monkeypatch.setattr(WebClient, "api_call", api_call)
    return made


def test_the_manifests_scopes_are_enough_and_each_is_needed(db, api_url, calls, caplog):
    with People(api_url) as people:
        config = Config(token(), signing_secret=people.signing_secret, api_url=api_url, port=0)
        bot = create_bot(db, config)
        with http.serving(create_app(bot, config), config, lambda: None) as url:
            people.request_url = url + EVENTS_PATH
            ids = {user["name"]: user["id"] for user in people.mia.users_list()["members"]}
            team = [people.add_user(name, id=ids[name]) for name in ("mia", "raj")]
            listed = people.mia.conversations_list(types="public_channel,private_channel")
            for channel in listed["channels"]:
                if channel["name"] in ("public", "private"):
                    people.mia.conversations_invite(channel=channel["id"], users=APP["bot_user_id"])
                    people.add_channel(channel["name"], team, id=channel["id"])
                    use_everything(people, bot, calls, channel["id"], *team)
        bot.finish()
    assert [(method, answer["error"]) for method, _, answer in calls if not answer["ok"]] == []
    assert [record.getMessage() for record in caplog.records if record.levelname == "ERROR"] == []
    assert len(scopes.every(db)) == 2

    def is_missed(scope):
        lacking = WebClient(token(scope), api_url)
        for method, options, _ in list(calls):
            try:
                lacking.api_call(method, **options)
            except SlackApiError as error:
                if error.response["error"] == "missing_scope":
                    return True
        return False

    # Slack asks for `commands` when it delivers one, which the emulator cannot do.
    assert [scope for scope in BOT_SCOPES if not is_missed(scope)] == ["commands"]


def use_everything(people, bot, calls, channel, mia, raj):
    def called(method, act, *args):
        before = len(calls)
        act(*args)
        return eventually(lambda: [each for name, _, each in calls[before:] if name == method])[0]

    def fill_in(command, values):
        view = called("views.open", people.command, mia, channel, command)["view"]
        people.push(mia, {key: value for key, value in view.items() if value})
        return people.submit(mia, values)

    people.reply_to(fill_in("setup", {"days": ["monday"]}), "is set up")
    report = download(*(f"{query},Shop,Main,None,1,2,0" for query in ACCOUNT))
    summary = called("chat.postMessage", fill_in, "import", {"files": [("terms.csv", report)]})
    assert "48 new queries" in json.dumps(summary["message"]["blocks"])

    scope = scopes.in_channel(bot.db, channel)
    people.reply_to(people.command(mia, channel, "dm"))
    monday = dt.datetime(2030, 1, 7, 9, tzinfo=dt.UTC)
    tick(bot, monday)
    batch = [people.post(channel, each) for each in people.history(channel) if each.get("blocks")]
    assert [len(post.buttons("Flip")) for post in batch] == [10, 10]
    for rater in (mia, raj):
        for row, button in enumerate(("Approve", "Approve", "Flip")):
            people.reply_to(people.click(rater, batch[1], button, row))
    assert len(votes.current(bot.db, scope.id)) == 6
    called("views.publish", people.open_home, raj)

    # After a crash, the post is found in the history by its tag, and not made again.
    first = post_once(bot, scope, "twice", kit.notice("Once."))
    claims._update(bot.db, claims.Claim(scope.id, "twice", None), result=None, held_until=utcnow())
    assert post_once(bot, scope, "twice", kit.notice("Once.")) == first

    people.command(mia, channel, "close")
    eventually(lambda: sum("Closed" in each["text"] for each in people.history(channel)) == 2)
    shared = called("files.completeUploadExternal", people.command, mia, channel, "export list")
    assert shared["files"][0]["name"].startswith("adscope-")
    digest = people.reply_to(people.command(mia, channel, "digest"), "Share")
    people.reply_to(people.click(mia, digest, "Share in the channel"), "is in the channel")
