import datetime as dt

import pytest
from sqlalchemy import func, select

from adscope.core.errors import AdScopeError
from adscope.core.labels import Label, Match, Status
from adscope.core.reports import Keyword
from adscope.db.tables.base import utcnow
from adscope.db.tables.imports import ImportRow, PageRow
from adscope.services import account, blocked, configuring, imports, scopes
from adscope.services.google_ads import links, pull
from tests.google_ads.account import CUSTOMER, MANAGER
from tests.google_ads.server import fail
from tests.google_ads.team import figures


@pytest.fixture
def sync(db, scope, linked, monkeypatch):
    def run(days_later=0):
        monkeypatch.setattr(pull, "utcnow", lambda: utcnow() + dt.timedelta(days_later))
        pull.sync(db, scope.id)
        return figures(db, scope)

    return run


def count(db, table):
    with db.read() as session:
        return session.scalar(select(func.count()).select_from(table))


def test_rows_add_up_and_performance_max_is_counted_once(linked, sync):
    linked.term("Oak  Desk", ago=1)
    linked.term("oak desk", "Tables", ago=2, conversions=0.5)
    linked.term("oak desk", "Everything", None, cost=1.25)
    linked.term("pine desk", "Everything", None)
    linked.term("ancient desk", ago=91)
    found = sync()
    assert set(found) == {"oak desk", "pine desk"}
    assert found["oak desk"][2:6] == (30, 6, 7.25, 0.5)
    assert found["oak desk"].label is Label.RELEVANT


def test_statuses_become_labels(linked, sync):
    for status in ("ADDED", "EXCLUDED", "ADDED_EXCLUDED", "NONE", "UNKNOWN"):
        linked.term(status, status=status)
    assert {text: query.status for text, query in sync().items() if query.status} == {
        "added": Status.ADDED,
        "added_excluded": Status.ADDED,
        "excluded": Status.EXCLUDED,
    }


def test_a_restated_conversion_replaces_the_row_and_the_label_follows(linked, sync):
    day = linked.term("oak desk", ago=80)
    for later, (day["conversions"], label) in enumerate(
        [(0, None), (1, Label.RELEVANT), (0, None)]
    ):
        query = sync(later)["oak desk"]
        assert (query.clicks, query.conversions, query.label) == (2, day["conversions"], label)


def test_pulling_again_stores_nothing_more(db, linked, sync):
    linked.term("oak desk")
    linked.keyword(linked.ad_group("Desks", "Oak"), "oak desk")
    sync()
    sync()
    stored = count(db, PageRow), count(db, ImportRow)
    for later in range(3):
        sync(later)
    assert (count(db, PageRow), count(db, ImportRow)) == stored


def test_days_that_leave_the_window_are_kept_and_counted_once(db, scope, linked, sync):
    for ago in range(91):
        linked.term("oak desk", ago=ago, conversions=float(ago == 90))
    for later in (0, 1, 2, 2, 20, 31, 32, 33, 70, 400):
        query = sync(later)["oak desk"]
        assert (query.clicks, query.conversions) == (182, 1)
    assert account.coverage(db, scope).reports <= 5
    assert not account.coverage(db, scope).lower_bound


def test_a_stream_that_keeps_breaking_leaves_the_old_data_whole(db, scope, google, linked, sync):
    days = [linked.term(f"desk {number}", ago=90) for number in range(4)]
    before, listed = sync(), imports.listing(db, scope.id)
    for day in days:
        day["clicks"] = 99
    linked.term("new desk")
    linked.term("newer desk")
    google.batch_size = 1
    google.on("batch", *[fail("UNAVAILABLE")] * 3)
    with pytest.raises(AdScopeError, match="Try again"):
        sync(1)
    assert (figures(db, scope), imports.listing(db, scope.id)) == (before, listed)
    assert count(db, ImportRow) == len(listed)


@pytest.mark.parametrize("daily", [False, True])
def test_a_file_for_the_same_dates_is_not_counted_again(db, scope, linked, sync, daily):
    day = linked.term("oak desk", ago=10)["day"]
    head = f'Search terms report\n"{day:%B %d, %Y} - {day:%B %d, %Y}"\n'
    table = f"Search term,Campaign,Clicks,Cost,Conversions{',Day' * daily}\n"
    row = f"oak desk,Desks,2,3.00,1{f',{day}' * daily}\n"
    imports.import_files(db, scope.id, [("terms.csv", (head + table + row).encode())])
    query = sync()["oak desk"]
    assert (query.clicks, query.cost, query.conversions, query.label) == (2, 3, 0, None)


def test_it_says_how_much_spend_is_visible(db, scope, linked, sync):
    linked.term("oak desk", cost=60)
    linked.term("oak desk", "Everything", None, cost=5)
    linked.hidden_cost |= {"Desks": 40, "Everything": 500}
    sync()
    assert account.coverage(db, scope).hidden_share == pytest.approx(0.4)


def test_keywords_and_each_kind_of_negative_are_told_apart(db, scope, linked, sync):
    oak = linked.ad_group("Desks", "Oak")
    linked.keyword(oak, "Oak Desk")
    linked.remove(linked.keyword(oak, "removed"))
    linked.keyword(oak, "jobs", "BROAD", negative=True)
    linked.campaign_negative("Desks", "diy", "PHRASE")
    linked.campaign_negative("Desks", "", kind="LOCATION")
    linked.campaign_negative("Desks", "")
    linked.shared_list("Everywhere", ["used"], kind="ACCOUNT_LEVEL_NEGATIVE_KEYWORDS")
    linked.shared_list("Unattached", ["desk"])
    linked.keyword(linked.ad_group("Closed", "Old"), "old desk")
    linked.remove(linked.campaign("Closed"))
    sync()
    assert account.live_keywords(db, scope) == [Keyword("oak desk", Match.EXACT, "Desks", "Oak")]
    assert set(account.live_negatives(db, scope)) == {
        Keyword("jobs", Match.BROAD, "Desks", "Oak"),
        Keyword("diy", Match.PHRASE, "Desks"),
        Keyword("used", Match.PHRASE, "Desks", None, "Everywhere"),
    }


def test_a_list_on_one_campaign_leaves_the_query_open_in_another(db, scope, linked, sync):
    linked.term("free desk", "Desks")
    linked.term("free desk", "Tables")
    only_there = linked.term("free chair", "Desks")["text"]
    linked.shared_list("Freebies", ["free"], ["Desks"])
    found = sync()
    assert blocked.query_ids(db, scope) == {found[only_there].id}


def test_the_account_outranks_an_earlier_file_of_negatives(db, scope, linked, sync):
    linked.term("free desk")
    file = b"Negative keyword,Campaign,Match type\nfree,Desks,Phrase match\n"
    imports.import_files(db, scope.id, [("negatives.csv", file)])
    assert account.live_negatives(db, scope)
    sync()
    assert account.live_negatives(db, scope) == []


def test_a_list_that_cannot_be_read_is_mentioned(db, scope, linked):
    linked.attach(f"customers/{MANAGER}/shared_set/7", linked.campaign("Desks"))
    assert "cannot read 1 attached" in pull.sync(db, scope.id).notes[0]


def test_the_campaigns_setting_narrows_it_and_can_be_widened(db, scope, linked, sync):
    linked.term("oak desk", "Desks")
    linked.term("oak table", "Tables")
    configuring.change(db, scope.id, {"campaigns": "desks"})
    assert set(sync()) == {"oak desk"}
    configuring.change(db, scope.id, {"campaigns": ""})
    assert set(figures(db, scope)) == {"oak desk", "oak table"}


def test_a_scope_moves_to_another_account_only_on_purpose(db, scope, linked, sync):
    linked.term("oak desk", ago=90)
    sync()
    sync(1)
    links.unlink(db, scope.id)
    with pytest.raises(AdScopeError, match="belongs to account 123-456-7890"):
        links.link(db, scope.name, "111-222-3333", None)
    links.link(db, scope.name, "111-222-3333", None, replace=True)
    linked.terms.clear()
    linked.term("garden hose")
    assert set(sync(1)) == {"garden hose"}


def test_a_link_that_google_does_not_confirm_leaves_nothing(db, google):
    google.needs_manager = True
    for customer, advice in [(CUSTOMER, "--manager"), (MANAGER, "123-456-7890"), ("12", "digits")]:
        with pytest.raises(AdScopeError, match=advice):
            links.link(db, "new", customer, None)
    assert scopes.every(db) == []
    assert links.link(db, "new", "123-456-7890", "987-654-3210").manager == MANAGER
