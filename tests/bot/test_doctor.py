import inspect
import json
import pkgutil
from importlib import import_module

import pytest

from adscope.services import scopes
from bot.standin import SERVER_ERROR
from handlers import blocks
from handlers.blocks import kit
from handlers.blocks.kit import Block, Message
from tests.team import MIA


@pytest.fixture
def doctor(adscope, workspace):
    """Runs `adscope doctor` against the stand-in; returns the lines that report a fault."""

    def run(**changes):
        env = workspace.env | {"SLACK_SIGNING_SECRET": ""} | changes
        result = adscope("doctor", env=env)
        faults = [line for line in result.stdout.splitlines() if line.startswith("FAIL")]
        assert result.exit_code == bool(faults)
        for secret in ("stand-in", "hunter22"):
            assert secret not in result.output
        return faults

    return run


def test_a_sound_set_up_passes_and_nothing_is_posted(doctor, workspace, scope):
    assert doctor() == []
    assert workspace.messages == []


def test_whatever_builds_a_message_or_dialog_is_put_to_slack(doctor, workspace, monkeypatch):
    built = {}

    def watch(name, build):
        def watched(*args, **options):
            built[name] = made = build(*args, **options)
            return made

        built[name] = None
        return watched

    for found in pkgutil.iter_modules(blocks.__path__, "handlers.blocks."):
        module = import_module(found.name)
        for name, build in inspect.getmembers(module, inspect.isfunction):
            whole = inspect.signature(build).return_annotation in (Message, Block)
            if whole and module is not kit and name[0] != "_" and build.__module__ == found.name:
                monkeypatch.setattr(module, name, watch(f"{found.name}.{name}", build))
    assert doctor() == []
    sent = json.dumps([call.args for call in workspace.calls_to("blocks.validate")])
    for name, made in built.items():
        assert made, f"bot/samples.py lacks {name}"
        assert json.dumps(made.blocks[0] if isinstance(made, Message) else made) in sent, name


def test_a_new_installation_over_http_passes(doctor):
    assert doctor(SLACK_APP_TOKEN="", SLACK_SIGNING_SECRET="hunter22") == []


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        ({"SLACK_BOT_TOKEN": ""}, "Set SLACK_BOT_TOKEN"),
        ({"SLACK_BOT_TOKEN": "xoxb-hunter22"}, "Bot User OAuth Token"),
        ({"SLACK_BOT_TOKEN": "xapp-stand-in"}, "Bot User OAuth Token"),
        ({"SLACK_BOT_TOKEN": "xoxb-hunter22\nmore"}, "does not belong"),
        ({"SLACK_BOT_TOKEN": "“xoxb-hunter22”"}, "does not belong"),
        ({"SLACK_APP_TOKEN": "xapp-hunter22"}, "connections:write"),
        ({"SLACK_API_URL": "127.0.0.1/api"}, "must look like"),
        ({"DATABASE_URL": "mysql://me:hunter22@127.0.0.1/ads"}, "DATABASE_URL"),
        ({"DATABASE_URL": f"sqlite:///{__file__}/ads.db"}, "DATABASE_URL"),
    ],
)
def test_each_mistake_gets_one_line_of_advice_and_no_secret(doctor, changes, advice):
    (fault,) = doctor(**changes)
    assert advice in fault


def test_a_missing_permission_is_named_with_its_purpose(doctor, workspace):
    workspace.scopes.remove("files:read")
    (fault,) = doctor()
    assert "files:read (to read the reports" in fault


@pytest.mark.parametrize("private", [False, True])
def test_a_channel_without_the_bot_asks_for_an_invitation(doctor, workspace, db, private):
    channel = workspace.add_channel("growth", [MIA], private=private, with_bot=False)
    scopes.create(db, "growth", {"channel": channel})
    (fault,) = doctor()
    assert "Scope growth" in fault
    assert "/invite @AdScope" in fault


def test_messages_that_slack_refuses_are_a_fault(doctor, workspace):
    workspace.fail("blocks.validate", "invalid_blocks")
    (fault,) = doctor()
    assert "import (invalid_blocks)" in fault


def test_an_outage_is_not_blamed_on_the_token(doctor, workspace):
    workspace.fail("auth.test", SERVER_ERROR)
    (fault,) = doctor()
    assert "Try again" in fault
