import json
from urllib.parse import parse_qs, urlsplit

import pytest

from bot.manifest import create_link, manifest


def test_socket_mode_needs_no_address():
    assert manifest()["settings"]["socket_mode_enabled"]
    assert "url" not in json.dumps(manifest())


@pytest.mark.parametrize("tail", ["", "/", "/slack/events"])
def test_http_sends_everything_to_one_endpoint(tail):
    app = manifest("https://bot.example" + tail)
    assert not app["settings"]["socket_mode_enabled"]
    assert {
        app["features"]["slash_commands"][0]["url"],
        app["settings"]["interactivity"]["request_url"],
        app["settings"]["event_subscriptions"]["request_url"],
    } == {"https://bot.example/slack/events"}


def test_the_link_carries_the_whole_manifest():
    query = parse_qs(urlsplit(create_link()).query)
    assert json.loads(query["manifest_json"][0]) == manifest()


def test_the_command_prints_json_as_data_and_the_link_as_a_message(adscope):
    result = adscope("manifest")
    assert json.loads(result.stdout) == manifest()
    assert create_link() in result.stderr


def test_an_address_that_slack_would_refuse_is_an_error(adscope):
    result = adscope("manifest", "--url", "bot.example")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "https://" in result.stderr
