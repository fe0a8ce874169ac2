"""The stand-in, driven by the real Slack client and a small Bolt app."""

import threading
from urllib.request import Request, urlopen

import pytest
import waitress
from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_bolt.adapter.wsgi import SlackRequestHandler
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.webhook import WebhookClient

from bot import standin

ANA, BEN, ADS = "UANA", "UBEN", "CADS"


def text(words):
    return {"type": "plain_text", "text": words}


def section(words, **more):
    return {"type": "section", "text": text(words), **more}


def button(label="Go", **more):
    return {"type": "button", "text": text(label), "action_id": "go", **more}


ROWS = [section(query, accessory=button(value=query)) for query in ("red shoes", "shoes")]
FORM = {
    "type": "modal",
    "callback_id": "form",
    "title": text("Form"),
    "submit": text("Save"),
    "blocks": [
        {"type": "input", "block_id": id, "label": text(id), "element": {"type": kind}}
        for id, kind in [("name", "plain_text_input"), ("report", "file_input")]
    ],
}


@pytest.fixture(scope="module")
def running():
    with standin.StandIn() as slack:
        slack.add_user("ana", id=ANA)
        slack.add_user("ben", id=BEN)
        slack.add_channel("ads", [ANA, BEN], id=ADS)
        client = WebClient(slack.bot_token, slack.api_url, retry_handlers=[])
        app = App(client=client, signing_secret=slack.signing_secret)
        bodies = []

        @app.command("/adscope")
        @app.action("go")
        @app.event("app_home_opened")
        def record(ack, body):
            with slack.changed:
                bodies.append(body)
                slack.changed.notify_all()
            ack(body.get("text", ""))

        @app.view("form")
        def save(ack, view):
            bodies.append(view)
            (name,) = view["state"]["values"]["name"].values()
            ack(response_action="errors", errors={"name": "No"}) if name["value"] == "x" else ack()

        handler = SocketModeHandler(app, slack.app_token)
        handler.connect()
        slack.wait_until_connected()
        slack.client, slack.bodies, slack.app = client, bodies, app
        yield slack
        handler.close()


@pytest.fixture
def slack(running):
    for record in (running.messages, running.refusals, running.bodies):
        record.clear()
    return running


def error_of(method, **args):
    with pytest.raises(SlackApiError) as caught:
        method(**args)
    return caught.value.response["error"]


def post(slack, blocks=ROWS, **more):
    slack.client.chat_postMessage(channel=ADS, text="rows", blocks=blocks, **more)
    return slack.posts(ADS)[-1]


def test_a_commands_answer_is_private(slack):
    assert slack.reply_to(slack.command(ANA, ADS, "it's me")).plain == "it's me"
    assert slack.seen_by(BEN) == []


def test_a_row_is_found_by_its_whole_text_and_a_reply_replaces_by_default(slack):
    message = post(slack)
    slack.click(ANA, message, "Go", row="shoes")
    assert slack.bodies[0]["actions"][0]["value"] == "shoes"
    hook = WebhookClient(slack.bodies[0]["response_url"])
    assert [hook.send(text="gone").status_code for _ in range(6)] == [200] * 5 + [404]
    assert [m.plain for m in slack.seen_by(BEN)] == ["gone"]
    assert slack.refusals == ["response_url: used_url"]


def test_only_a_click_on_an_ephemeral_can_replace_it(slack):
    slack.command(ANA, ADS)
    hook = WebhookClient(slack.bodies[0]["response_url"])
    hook.send(text="first", blocks=ROWS)
    hook.send(text="second", replace_original=True)
    slack.click(ANA, slack.seen_by(ANA)[0], "go")
    assert "message" not in slack.bodies[1]
    WebhookClient(slack.bodies[1]["response_url"]).send(text="third", replace_original=True)
    assert [m.plain for m in slack.seen_by(ANA)] == ["third", "second"]


def test_a_click_in_the_home_tab_has_nowhere_to_reply(slack):
    slack.open_home(ANA)
    slack.wait_for(lambda: slack.bodies)
    slack.client.views_publish(user_id=ANA, view={"type": "home", "blocks": ROWS})
    slack.click(ANA, slack.wait_for_home(ANA, "red shoes"), "Go")
    assert not {"response_url", "channel", "message"} & set(slack.bodies[1])


def test_a_dialog_takes_files_and_shows_errors(slack):
    slack.command(ANA, ADS)
    opening = {"trigger_id": slack.bodies[0]["trigger_id"], "view": FORM}
    slack.client.views_open(**opening)
    assert error_of(slack.client.views_open, **opening) == "exchanged_trigger_id"
    with pytest.raises(ValueError, match="report"):
        slack.submit(ANA, {"name": "x"})
    slack.submit(ANA, {"name": "x", "report": ("a.csv", b"a,b")})
    assert slack.dialog(ANA).errors == {"name": "No"}
    slack.submit(ANA, {"name": "y", "report": ("a.csv", b"a,b")})
    assert slack.dialog(ANA) is None

    (field,) = slack.bodies[-1]["state"]["values"]["report"].values()
    token = {"Authorization": f"Bearer {slack.bot_token}"}
    download = Request(field["files"][0]["url_private"], headers=token)
    slack.fail("download", standin.SIGN_IN_PAGE)
    assert b"Sign in" in urlopen(download).read()
    assert urlopen(download).read() == b"a,b"


@pytest.mark.parametrize(
    ("blocks", "code"),
    [
        ([section("a")] * 51, "invalid_blocks"),
        ([section("")], "invalid_blocks"),
        ([section("a" * 3001)], "invalid_blocks"),
        ([section("a", block_id="same")] * 2, "invalid_blocks"),
        ([{"type": "actions", "elements": [button(), button()]}], "invalid_blocks"),
        ([section("a", accessory=button("a" * 76))], "invalid_blocks"),
        ([section("a", accessory=button(disabled=True))], "invalid_blocks"),
        ([section("a" * 3000)] * 5, "msg_blocks_too_long"),
    ],
)
def test_limits_are_enforced_and_recorded(slack, blocks, code):
    assert error_of(post, slack=slack, blocks=blocks) == code
    assert len(slack.refusals) == 1
    assert slack.posts(ADS) == []


def test_scopes_and_membership_are_enforced(slack):
    history = slack.client.conversations_history
    assert error_of(history, channel=slack.dm_channel(ANA)) == "missing_scope"
    assert error_of(history, channel=slack.add_channel("a", with_bot=False)) == "not_in_channel"
    hidden = slack.add_channel("b", private=True, with_bot=False)
    assert error_of(history, channel=hidden) == "channel_not_found"
    assert slack.refusals == ["conversations.history: missing_scope (im:history)"]


def test_members_come_in_pages(slack):
    crowd = slack.add_channel("all", [f"U{n}" for n in range(150)])
    pages = slack.client.conversations_members(channel=crowd, limit=1000)
    assert [len(page["members"]) for page in pages] == [100, 51]


def test_a_dropped_post_has_landed_and_other_faults_have_not(slack):
    for fault in (standin.RATE_LIMITED, standin.SERVER_ERROR, "is_archived"):
        slack.fail("chat.postMessage", fault)
        assert error_of(post, slack=slack) == fault
    slack.fail("chat.postMessage", standin.DROPPED)
    metadata = {"event_type": "batch", "event_payload": {"id": 1}}
    with pytest.raises(ConnectionError):
        post(slack, metadata=metadata)
    history = slack.client.conversations_history(channel=ADS, include_all_metadata=True)
    assert [message["metadata"] for message in history["messages"]] == [metadata]
    assert slack.refusals == []


def test_an_upload_is_shared_but_cannot_be_shown_at_once(slack, monkeypatch):
    upload = slack.client.files_upload_v2(channel=ADS, filename="a.png", content=b"png")
    assert slack.posts(ADS)[0].files[0].content == b"png"
    image = [{"type": "image", "alt_text": "chart", "slack_file": {"id": upload["file"]["id"]}}]
    assert post(slack, image).plain == "[image: chart]"
    monkeypatch.setattr(slack, "upload_lag", 60)
    assert error_of(post, slack=slack, blocks=image) == "invalid_blocks"


def test_actions_can_arrive_as_signed_http(slack, monkeypatch):
    server = waitress.create_server(SlackRequestHandler(slack.app), host="127.0.0.1", port=0)
    threading.Thread(target=server.run, daemon=True).start()
    url = f"http://127.0.0.1:{server.effective_port}/slack/events"
    monkeypatch.setattr(slack, "request_url", url)
    assert slack.command(ANA, ADS, "hello").payload == {"text": "hello"}
    assert slack.click(ANA, post(slack), "Go").payload == {}
    monkeypatch.setattr(slack, "signing_secret", "another")
    with pytest.raises(standin.NotAcknowledgedError, match="401"):
        slack.command(ANA, ADS)
    server.trigger.pull_trigger(server.close)
