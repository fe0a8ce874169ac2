import os
import re
import subprocess
import sys

import pytest
from sqlalchemy import update

from adscope.db.tables.base import Base, utcnow
from adscope.db.tables.google_ads import LinkRow
from tests.google_ads.server import ACCESS_TOKEN, CREDENTIALS
from tests.shop import exclude


@pytest.fixture
def ads(db, scope, google, adscope):
    google.account.term("desk jobs")
    google.account.term("buy oak desk", conversions=1.0)
    assert "Oak & Co (123-456-7890)" in adscope("link", "123-456-7890").stderr
    assert "2 new queries" in adscope("sync").stderr
    exclude(db, scope, "desk jobs")
    return google.account


@pytest.mark.parametrize("command", ["sync", "apply", "undo", "link", "unlink"])
def test_without_a_link_it_fails_and_says_so(adscope, scope, command):
    for name in ("default", "missing"):
        result = adscope(command, "--scope", name)
        assert (result.exit_code, result.stdout) == (1, "")
        assert "No Google Ads account is linked" in result.stderr


@pytest.mark.parametrize("typed", ["", "\n", "n\n"])
def test_nothing_is_confirmed_by_default(adscope, google, ads, typed):
    result = adscope("apply", input=typed)
    assert "[desk jobs] would have blocked" in result.stdout
    assert "Nothing was changed" in result.stderr
    assert google.writes == []


def test_confirming_at_the_prompt_by_number_and_with_yes(adscope, ads):
    before = ads.snapshot()
    assert "added 1 negative to" in adscope("apply", "--negatives", input="y\n").stdout
    number = re.search(r"--confirm (\d+)", adscope("undo").stderr)[1]
    assert "is for `adscope undo`" in adscope("apply", "--confirm", number).stderr
    assert "removed 1 negative" in adscope("undo", "--confirm", number).stdout
    assert ads.snapshot() == before
    assert adscope("apply", "--yes").exit_code == 0
    assert "Nothing to add" in adscope("apply", "--yes").stdout


def test_a_partial_failure_is_listed_and_is_not_a_success(adscope, ads):
    ads.refused["buy oak desk"] = ("policy_violation_error", "POLICY_ERROR")
    result = adscope("apply", "--yes")
    assert result.exit_code == 1
    assert "Keyword [buy oak desk]: Google Ads refused" in result.stdout


def test_a_process_that_is_killed_half_way(db, adscope, google, ads):
    before = ads.snapshot()
    command = [sys.executable, "-m", "bot", "apply", "--yes"]
    google.on("written", None, lambda _: process.kill())
    process = subprocess.Popen(command, env=os.environ, stdout=subprocess.DEVNULL)
    assert process.wait(60) == -9
    with db.write() as session:  # Spares the test the wait for its lease.
        session.execute(update(LinkRow).values(held_until=utcnow()))
    assert "added 1 negative and 1 keyword" in adscope("apply", "--yes").stdout
    assert len(google.writes) == 4
    assert adscope("undo", "--yes").exit_code == 0
    assert ads.snapshot() == before


def test_no_credential_reaches_the_database(db, adscope, ads):
    adscope("apply", "--yes")
    with db.read() as session:
        stored = repr([session.execute(t.select()).all() for t in Base.metadata.sorted_tables])
    assert "desk jobs" in stored
    assert not any(secret in stored for secret in [*CREDENTIALS.values(), ACCESS_TOKEN])


def test_doctor_checks_the_link(adscope, workspace, google, ads):
    healthy = adscope("doctor", env=workspace.env)
    assert healthy.exit_code == 0
    assert "(123-456-7890) can be read; last pulled" in healthy.output
    google.token_answer = (400, "invalid_grant")
    revoked = adscope("doctor", env=workspace.env)
    assert revoked.exit_code == 1
    assert "GOOGLE_ADS_REFRESH_TOKEN" in revoked.output
    assert "Unlinked" in adscope("unlink").stderr
    assert "Google Ads" not in adscope("doctor", env=workspace.env).output
