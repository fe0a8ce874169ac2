import pytest

from adscope.core.changes import State
from adscope.core.errors import AdScopeError
from adscope.services import account
from adscope.services.google_ads import changes
from tests.google_ads.team import LIST, notes
from tests.shop import exclude


def test_it_leaves_the_account_as_it_was(db, scope, google, ads, preview, confirm, undo):
    ads.shared_list("Theirs", ["used"], ["Desks"])
    before = ads.snapshot()
    confirm(preview())
    change = changes.preview_undo(db, scope.id)
    assert len(google.writes) == 7
    assert confirm(change) == confirm(change)
    assert (ads.snapshot(), len(google.writes)) == (before, 14)
    assert [negative.text for negative in account.live_negatives(db, scope)] == ["used"]
    with pytest.raises(AdScopeError, match="nothing to undo"):
        undo()


def test_a_list_of_the_same_name_that_the_customer_made_stays(ads, preview, confirm, undo):
    ads.member(ads.shared_list(LIST, [], ["Desks"]), "desk jobs")
    before = ads.snapshot()
    confirm(preview())
    assert ads.campaigns_with(LIST) == ["Desks", "Tables"]
    undo()
    assert ads.snapshot() == before


def test_what_the_customer_put_in_our_list_keeps_working(db, scope, ads, preview, confirm):
    confirm(preview())
    change = changes.preview_undo(db, scope.id)
    ads.member(ads.named("shared_set", LIST), "used")
    assert set(notes(confirm(change), State.SKIPPED)) == {LIST, "Desks", "Tables"}
    assert ads.texts("shared_criterion") == ["used"]
    assert ads.campaigns_with(LIST) == ["Desks", "Tables"]


def test_a_list_that_the_customer_attached_elsewhere_stays(ads, preview, confirm, undo):
    confirm(preview())
    ads.attach(ads.named("shared_set", LIST), ads.campaign("Lamps"))
    assert undo().complete
    assert (ads.texts("shared_criterion"), ads.campaigns_with(LIST)) == ([], ["Lamps"])


def test_a_keyword_that_the_customer_made_again_stays(google, ads, preview, confirm, undo):
    confirm(preview())
    ours = ads.remove(google.writes[-1][1])
    assert ads.keyword(ads.ad_group("Desks", "Oak"), "buy oak desk") == ours
    undo()
    ads.tables["change_event"].clear()
    with pytest.raises(AdScopeError, match="nothing to undo"):
        undo()
    assert ads.texts("ad_group_criterion") == ["buy oak desk", "oak desk"]


def test_so_does_one_made_between_the_check_and_the_write(google, ads, preview, confirm, undo):
    oak = ads.ad_group("Desks", "Oak")
    google.on("write", None, None, None, lambda _: ads.keyword(oak, "buy oak desk"))
    confirm(preview())
    undo()
    assert ads.texts("ad_group_criterion") == ["buy oak desk", "oak desk"]


def test_so_does_a_negative_once_it_was_seen_missing(google, ads, preview, confirm, undo):
    confirm(preview())
    ads.remove(google.writes[1][1])
    preview()
    ads.member(ads.named("shared_set", LIST), "desk jobs")
    undo()
    assert ads.texts("shared_criterion") == ["desk jobs"]


def test_each_apply_is_undone_apart_in_any_order(db, scope, ads, preview, confirm, undo):
    before = ads.snapshot()
    first = confirm(preview())
    exclude(db, scope, "desk repair")
    second = confirm(preview())
    with pytest.raises(AdScopeError, match=f"can be undone: {second.id}, {first.id}"):
        undo(99)
    undo(first.id)
    assert ads.texts("shared_criterion") == ["desk repair"]
    assert ads.campaigns_with(LIST) == ["Desks", "Tables"]
    assert undo().undoes == second.id
    assert undo().undoes == first.id
    assert ads.snapshot() == before
