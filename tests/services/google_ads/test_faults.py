"""Whatever goes wrong during a write, nothing is added twice and the undo is exact."""

import time

import pytest

from adscope.core.changes import State
from adscope.core.errors import AdScopeError
from adscope.core.labels import Side
from adscope.services.google_ads import changes, links, turns, writer
from adscope.sources.google_ads import client
from tests.google_ads.server import fail, hang
from tests.google_ads.team import notes


class Crash(BaseException):
    pass


@pytest.fixture
def crash(monkeypatch):
    """Run something, and die just before or after its nth write."""

    def run(action, at, *, after):
        real, writes = client.Client.mutate, []

        def mutate(self, operations, *, validate_only):
            writes.extend([] if validate_only else [operations])
            if len(writes) <= at:
                return real(self, operations, validate_only=validate_only)
            if after:
                real(self, operations)
            raise Crash

        with monkeypatch.context() as patch:
            patch.setattr(client.Client, "mutate", mutate)
            with pytest.raises(Crash):
                action()

    return run


@pytest.mark.parametrize("after", [False, True])
@pytest.mark.parametrize("at", range(4))
def test_a_crash_at_any_write_is_repeated_and_undone_exactly(
    google, ads, preview, confirm, undo, crash, at, after
):
    before, change = ads.snapshot(), preview()
    crash(lambda: confirm(change), at, after=after)
    # The old preview again, or a new one: both must work.
    if (again := change if at % 2 else preview()).having(State.PLANNED):
        assert confirm(again).complete
    assert len(google.writes) == len(set(google.writes)) == 7
    crash(undo, at, after=after)
    if ads.snapshot() != before:
        assert undo().complete
    assert ads.snapshot() == before
    assert len(google.writes) == 14


def test_half_an_apply_can_be_undone_and_is_then_over(ads, preview, confirm, undo, crash):
    before, change = ads.snapshot(), preview()
    crash(lambda: confirm(change), 1, after=True)
    undo()
    confirm(change)
    assert ads.snapshot() == before


def test_what_the_customer_adds_after_a_crash_stays_theirs(ads, preview, confirm, undo, crash):
    crash(lambda: confirm(preview([Side.INCLUDE])), 0, after=False)
    ads.keyword(ads.ad_group("Desks", "Oak"), "buy oak desk", by="GOOGLE_ADS_API")
    theirs = ads.snapshot()
    confirm(preview())
    undo()
    assert ads.snapshot() == theirs


@pytest.mark.parametrize("event", ["validate", "write", "written"])
@pytest.mark.parametrize("fault", [fail("UNAVAILABLE"), fail("INTERNAL")])
def test_an_unanswered_write_is_looked_for_before_it_is_sent_again(
    google, ads, preview, confirm, undo, event, fault
):
    before = ads.snapshot()
    google.on(event, fault, None, fault, None, fault)
    assert confirm(preview()).complete
    assert len(google.writes) == 7
    google.on(event, fault, None, fault)
    assert undo().complete
    assert ads.snapshot() == before


def test_so_is_one_that_timed_out(google, ads, preview, confirm, monkeypatch):
    change = preview([Side.INCLUDE])
    monkeypatch.setattr(client, "TIMEOUT_SECONDS", 1)
    google.on("written", hang)
    assert len(confirm(change).having(State.DONE)) == len(google.writes) == 2


def test_failures_are_reported_one_by_one_and_the_rest_is_written(google, ads, preview, confirm):
    ads.refused["desk jobs"] = ("criterion_error", "KEYWORD_HAS_INVALID_CHARS")
    late = {"buy oak desk": ("policy_violation_error", "POLICY_ERROR")}
    google.on("write", None, None, None, lambda _: ads.refused.update(late))
    result = confirm(preview())
    assert not result.complete
    assert notes(result, State.FAILED) == {
        "desk jobs": "Google Ads refused: It breaks a rule (KEYWORD_HAS_INVALID_CHARS).",
        "buy oak desk": "Google Ads refused: It breaks a rule (POLICY_ERROR).",
    }
    assert ads.texts("shared_criterion") == ["free desk plans"]
    assert ads.texts("ad_group_criterion") == ["oak desk", "oak table sale"]


def test_validation_may_also_refuse_by_raising(google, ads, preview, confirm):
    google.on(
        "validate", fail("INVALID_ARGUMENT", "policy_violation_error", "POLICY_ERROR", index=1)
    )
    result = confirm(preview([Side.INCLUDE]))
    assert (list(notes(result, State.FAILED)), len(google.writes)) == (["buy oak desk"], 1)


def test_only_the_operations_that_failed_in_passing_are_sent_again(google, ads, preview, confirm):
    ads.refused["buy oak desk"] = ("database_error", "CONCURRENT_MODIFICATION")
    google.on("write", None, lambda _: ads.refused.clear())
    assert confirm(preview([Side.INCLUDE])).complete
    assert len(google.writes) == 2


def test_what_google_calls_a_duplicate_is_not_ours(db, scope, ads, preview, confirm):
    ads.refused["buy oak desk"] = ("mutate_error", "RESOURCE_ALREADY_EXISTS")
    assert list(notes(confirm(preview([Side.INCLUDE])), State.SKIPPED)) == ["buy oak desk"]
    assert [step.text for step in changes.preview_undo(db, scope.id).steps] == ["oak table sale"]


@pytest.mark.parametrize("limit", ["google's", "ours"])
def test_a_large_request_is_split(google, ads, preview, confirm, undo, monkeypatch, limit):
    before, google.most_operations = ads.snapshot(), 1
    if limit == "ours":
        monkeypatch.setattr(writer, "STEPS_PER_REQUEST", 1)
    assert confirm(preview()).complete
    assert google.events.count("write") == 7
    assert undo().complete
    assert ads.snapshot() == before


def test_a_lasting_error_stops_it_and_the_next_apply_carries_on(
    google, ads, preview, confirm, undo
):
    before = ads.snapshot()
    denied = fail("PERMISSION_DENIED", "authorization_error", "ACTION_NOT_PERMITTED")
    google.on("write", None, None, denied)
    assert "Standard access" in confirm(preview()).stopped
    again = preview()
    assert "stopped after 3 changes" in again.notes[0]
    assert len(confirm(again).having(State.DONE)) == 7
    undo()
    assert ads.snapshot() == before


def test_what_does_not_read_back_is_a_failure(google, ads, preview, confirm):
    google.on("written", lambda _: ads.remove(google.writes[0][1]))
    failed = notes(confirm(preview([Side.INCLUDE])), State.FAILED)
    assert "not in the account" in failed["oak table sale"]


def test_a_turn_lasts_while_its_holder_lives_and_no_longer(db, scope, linked, monkeypatch):
    monkeypatch.setattr(turns, "LEASE_SECONDS", 0.6)
    with turns.take(db, scope.id):
        time.sleep(0.8)
        with pytest.raises(turns.BusyError), turns.take(db, scope.id, wait=False):
            pass
    assert turns._acquire(db, scope.id, "one that dies")
    with turns.take(db, scope.id), pytest.raises(AdScopeError, match="took over"):  # noqa: SIM117
        with turns.Turn(db, links.get(db, scope.id), "one that dies").write():
            pass
