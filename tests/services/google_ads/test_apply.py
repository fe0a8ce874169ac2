import datetime as dt
from concurrent.futures import ThreadPoolExecutor

import pytest

from adscope.core.changes import State
from adscope.core.errors import AdScopeError
from adscope.core.labels import Label, Side
from adscope.db.tables.base import utcnow
from adscope.services import configuring, exports
from adscope.services.google_ads import additions, changes, ledger, links, pull, quota
from tests.google_ads.account import CUSTOMER
from tests.google_ads.team import LIST, notes
from tests.shop import exclude, rule

NEGATIVES = ["desk jobs", "free desk plans"]


def test_a_preview_writes_nothing_and_shows_what_it_would_have_blocked(google, ads, preview):
    planned = preview().having(State.PLANNED)
    assert [(step.thing, step.text, step.place, step.cost) for step in planned] == [
        ("list", LIST, "", None),
        ("attachment", LIST, "Desks", None),
        ("attachment", LIST, "Tables", None),
        ("negative", "desk jobs", LIST, 9),
        ("negative", "free desk plans", LIST, 3),
        ("keyword", "oak table sale", "Tables > Dining", 6),
        ("keyword", "buy oak desk", "Desks > Oak", 3),
    ]
    assert not {"validate", "write"} & set(google.events)


def test_it_validates_writes_and_reads_back(db, scope, google, ads, preview, confirm):
    assert confirm(preview()).complete
    assert ads.texts("shared_criterion") == NEGATIVES
    assert ads.campaigns_with(LIST) == ["Desks", "Tables"]
    dining = ads.ad_group("Tables", "Dining")
    assert ads.texts("ad_group_criterion", ad_group=dining, negative=False) == ["oak table sale"]
    calls = [event for event in google.events if event in ("validate", "write")]
    assert calls == ["validate", "write"] * 4
    assert exports.awaiting(db, scope.id) == (0, 0, 0)


def test_confirming_twice_or_applying_again_adds_nothing(db, scope, google, ads, preview, confirm):
    change = preview()
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(confirm, [change, change])
    assert first == second
    assert len(google.writes) == 7
    assert preview().steps == ()
    ads.tables["shared_set"][ads.named("shared_set", LIST)]["name"] = "Renamed"
    exclude(db, scope, "desk repair")
    confirm(preview())
    assert (len(google.writes), len(ads.live("shared_set"))) == (8, 1)


def test_only_the_previewed_set_is_written(db, scope, ads, preview, confirm):
    change = preview([Side.EXCLUDE])
    ads.term("desk lamp", "Lamps")
    pull.sync(db, scope.id)
    exclude(db, scope, "desk repair")
    confirm(change)
    assert ads.texts("shared_criterion") == NEGATIVES
    assert ads.campaigns_with(LIST) == ["Desks", "Tables"]
    assert ads.texts("ad_group_criterion") == ["oak desk"]


def test_confirming_checks_the_labels_and_the_account_again(db, scope, ads, preview, confirm):
    change = preview()
    rule(db, scope, "desk jobs", Label.WATCH)
    oak = ads.ad_group("Desks", "Oak")
    ads.keyword(oak, "free desk plans")
    ads.keyword(oak, "buy oak desk", negative=True)
    ads.keyword(ads.ad_group("Tables", "Dining"), "oak table sale")
    before = ads.snapshot()
    skipped = notes(confirm(change), State.SKIPPED)
    assert ads.snapshot() == before
    assert "which is a keyword" in skipped["free desk plans"]
    assert "The negative [buy oak desk]" in skipped["buy oak desk"]
    assert {"desk jobs", "oak table sale"} <= set(skipped)


def test_what_is_left_out_is_explained_before_anything_is_sent(db, scope, ads, preview):
    long = ads.term("one two three four five six seven eight nine ten eleven")["text"]
    ads.term("walnut desk", "Everything", None, conversions=1.0)
    ads.ad_group("Shop", "All", "SHOPPING_PRODUCT_ADS")
    ads.term("ash desk", "Shop", "All", conversions=1.0)
    pull.sync(db, scope.id)
    exclude(db, scope, long)
    oak = ads.ad_group("Desks", "Oak")
    ads.keyword(oak, "buy oak desk", negative=True)
    ads.keyword(oak, "desk jobs", negative=True)
    ads.remove(ads.ad_group("Tables", "Dining"))
    change = preview()
    left_out = notes(change, State.LEFT_OUT)
    assert len(left_out) == 5
    assert "11 words" in left_out[long]
    assert "ad group “Oak” blocks it" in left_out["buy oak desk"]
    assert "which ad group" in left_out["walnut desk"]
    assert "takes no keywords" in left_out["ash desk"]
    assert "not in the account" in left_out["oak table sale"]
    # An ad group's negative is no keyword, so it is no conflict.
    assert {"desk jobs", "Everything"} <= set(notes(change, State.PLANNED))


def test_what_is_blocked_in_every_campaign_is_skipped(ads, preview):
    ads.shared_list("Theirs", ["free", "jobs"], ["Desks"])
    ads.campaign_negative("Tables", "jobs", "BROAD")
    planned = notes(preview([Side.EXCLUDE]), State.PLANNED)
    assert "desk jobs" not in planned
    assert "free desk plans" in planned


def test_the_list_reaches_only_the_scopes_campaigns(db, scope, ads, preview, confirm):
    ads.campaign("Banners", "DISPLAY")
    configuring.change(db, scope.id, {"campaigns": "desks, Banners, Sofas"})
    change = preview()
    assert "“Sofas”" in change.notes[0]
    confirm(change)
    assert ads.campaigns_with(LIST) == ["Desks"]
    exclude(db, scope, "desk repair")
    change = preview()
    ads.attach(ads.named("shared_set", LIST), ads.campaign("Tables"))
    assert "“Tables”, outside" in notes(confirm(change), State.SKIPPED)["desk repair"]
    assert ads.texts("shared_criterion") == NEGATIVES


def test_a_new_campaign_gets_the_list_only_if_all_in_it_is_safe(db, scope, ads, preview, confirm):
    confirm(preview())
    ads.term("desk lamp", "Lamps")
    pull.sync(db, scope.id)
    assert notes(preview(), State.PLANNED) == {"Lamps": "It brings the 2 negatives already in it."}
    ads.keyword(ads.ad_group("Lamps", "Oak"), "desk jobs")
    change = preview()
    assert not change.having(State.PLANNED)
    assert "Remove [desk jobs] from the list" in change.notes[0]


def test_the_lists_capacity_keeps_the_costliest(ads, preview, confirm, monkeypatch):
    monkeypatch.setattr(additions, "LIST_CAPACITY", 2)
    ads.shared_list(LIST, ["used"])
    change = preview()
    assert "full" in notes(change, State.LEFT_OUT)["free desk plans"]
    confirm(change)
    assert ads.texts("shared_criterion") == ["desk jobs", "used"]


def test_an_account_with_twenty_lists_gets_no_other(ads, preview):
    for number in range(20):
        ads.shared_list(f"Theirs {number}")
    change = preview([Side.EXCLUDE])
    assert not change.having(State.PLANNED)
    assert "Remove one" in notes(change, State.LEFT_OUT)["desk jobs"]


def test_what_exceeds_the_quota_waits_for_tomorrow(db, ads, preview, confirm, monkeypatch):
    quota.spend(db, quota.left_for_writing(db) - 36)
    change = preview()
    assert set(notes(change, State.LEFT_OUT)) == {
        "free desk plans",
        "buy oak desk",
        "oak table sale",
    }
    assert confirm(change).complete
    assert ads.texts("shared_criterion") == ["desk jobs"]
    monkeypatch.setattr(quota, "utcnow", lambda: utcnow() + dt.timedelta(hours=25))
    assert len(preview().having(State.PLANNED)) == 3


def test_it_stops_if_another_scope_has_used_the_quota_since(db, google, ads, preview, confirm):
    change = preview()
    quota.spend(db, quota.left_for_writing(db))
    assert "quota" in confirm(change).stopped
    assert google.writes == []


def test_a_stale_or_foreign_preview_cannot_be_confirmed(
    db, scope, google, ads, preview, confirm, monkeypatch
):
    def refused(change, scope_id=scope.id):
        with pytest.raises(AdScopeError, match="out of date"):
            changes.confirm(db, scope_id, change.id, None)

    cancelled, overtaken = preview(), preview()
    assert ledger.cancel(db, scope.id, cancelled.id)
    refused(cancelled)
    refused(overtaken, links.link(db, "other", CUSTOMER, None).scope_id)
    confirm(preview([Side.INCLUDE]))
    refused(overtaken)
    last = preview()
    with monkeypatch.context() as later:
        later.setattr(ledger, "utcnow", lambda: utcnow() + dt.timedelta(hours=25))
        refused(last)
    links.link(db, scope.name, "111-222-3333", None, replace=True)
    refused(last)
    assert len(google.writes) == 2


def test_a_preview_says_to_remove_an_applied_negative_whose_decision_was_reversed(
    db, scope, ads, preview, confirm
):
    confirm(preview())
    rule(db, scope, "desk jobs", Label.WATCH)
    assert preview().notes == (
        f"Remove [desk jobs] from the list “{LIST}” in Google Ads. The decision was reversed.",
    )
