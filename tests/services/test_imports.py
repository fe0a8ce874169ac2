import datetime as dt
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest
from sqlalchemy import func, select, update

from adscope.core.errors import AdScopeError
from adscope.core.import_summary import conclude, describe
from adscope.core.labels import Label, Status
from adscope.core.reports import Keyword, Kind, Report, Row, Rows
from adscope.db.tables.imports import ImportRow, PageRow
from adscope.db.tables.queries import QueryRow
from adscope.services import account, configuring, imports, recount, scopes, stored_reports
from tests.reports import HEADER, download, stored, take

APRIL = "April 1, 2026 - April 30, 2026"
FIRST = download(
    "oak desk,Desks,Oak,Excluded,3,6.00,0",
    "oak desk,Max, --,None,1,1.50,0.5",
    "pine desk,Desks,Oak,Excluded,1,1.00,0",
    "pine desk,Desks,Pine,Added,2,1.00,0",
    "desk jobs,Desks,Oak,Excluded,1,0.50,0",
    "Total: Other search terms,,,,1,30.00,0",
)


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(stored_reports, "_PAGE_ROWS", 2)
    monkeypatch.setattr(recount, "_QUERIES_PER_WRITE", 2)


def clicks(db, scope):
    return {text: query.clicks for text, query in stored(db, scope).items()}


def count(db, table):
    with db.read() as session:
        return session.scalar(select(func.count()).select_from(table))


def test_rows_add_up_into_labeled_queries(db, scope):
    outcome = take(db, scope, FIRST)
    assert {text: (q.cost, q.impressions, q.label) for text, q in stored(db, scope).items()} == {
        "oak desk": (7.5, None, Label.RELEVANT),
        "pine desk": (2, None, Label.RELEVANT),
        "desk jobs": (0.5, None, Label.NON_RELEVANT),
    }
    said = " ".join(describe(outcome.readings[0])[1] + conclude(outcome))
    for fact in ("5 rows", "1 Mar 2026 to 31 Mar 2026", "10.00", "25% of spend", "3 new queries"):
        assert fact in said
    assert "1 converted, 1 already added as keywords, 1 already excluded" in said


def test_the_same_file_twice_changes_nothing_even_after_a_restatement(db, scope):
    take(db, scope, FIRST, FIRST, download("desk jobs,Desks,Oak,None,9,1,0"))
    before = stored(db, scope), scopes.get(db, scope.id)
    assert take(db, scope, FIRST).readings[0].repeat_of
    assert (stored(db, scope), scopes.get(db, scope.id)) == before
    assert (clicks(db, scope)["desk jobs"], count(db, ImportRow)) == (9, 2)


def test_a_partial_overlap_is_said_to_give_a_lower_bound(db, scope):
    take(db, scope, FIRST)
    later = download("oak desk,Max,,None,9,1,0", dates="March 8, 2026 - April 7, 2026")
    assert "lower bound" in conclude(take(db, scope, later))[1]
    assert (clicks(db, scope)["oak desk"], stored(db, scope)["oak desk"].converted) == (12, True)
    coverage = account.coverage(db, scope)
    assert (coverage.start, coverage.end) == (dt.date(2026, 3, 1), dt.date(2026, 4, 7))
    assert (coverage.lower_bound, coverage.hidden_share) == (True, 0.75)


@pytest.mark.parametrize("dates", ["All time", "whenever"])
def test_a_report_without_dates_overlaps_everything(db, scope, dates):
    old = download("oak desk,A,,,3,1,0", dates="May 1, 2020 - May 2, 2020")
    take(db, scope, download("oak desk,A,,,7,1,0", dates=dates), old)
    assert clicks(db, scope) == {"oak desk": 7}


def test_taking_back_restores_the_figures_and_keeps_rulings(db, scope):
    take(db, scope, FIRST)
    before, pages = stored(db, scope), count(db, PageRow)
    rows = ("oak desk,Max,,None,9,1,0,EUR", "elm desk,Max,,None,1,1,0,EUR")
    wrong = download(*rows, header=f"{HEADER},Currency code")
    number = take(db, scope, wrong).readings[0].import_id
    with db.write() as session:
        session.execute(update(QueryRow).filter_by(text="elm desk").values(ruling=Label.WATCH))
    imports.take_back(db, scope.id, number)
    assert (stored(db, scope), count(db, PageRow)) == (before, pages)
    assert scopes.get(db, scope.id).currency is None
    with pytest.raises(AdScopeError, match="already"):
        imports.take_back(db, scope.id, number)
    assert take(db, scope, wrong).new_queries == 1
    assert stored(db, scope)["elm desk"].label is Label.WATCH


def test_another_scopes_import_cannot_be_taken_back(db, scope):
    number = take(db, scope, FIRST).readings[0].import_id
    with pytest.raises(AdScopeError, match="no import"):
        imports.take_back(db, scopes.ensure(db, "other").id, number)


def test_the_campaigns_setting_recounts_what_is_stored(db, scope):
    take(db, scope, FIRST)
    everything = stored(db, scope)
    narrowed = configuring.change(db, scope.id, {"campaigns": "max"})
    assert (clicks(db, scope), account.campaigns(db, narrowed)) == ({"oak desk": 1}, ["Max"])
    reading = take(db, scope, download("elm desk,Desks,,,1,1,0", dates=APRIL)).readings[0]
    assert (reading.rows, list(reading.skipped.values())) == (0, [1])
    assert "It has: Desks" in reading.notes[0]
    configuring.change(db, scope.id, {"campaigns": ""})
    assert stored(db, scope).items() > everything.items()


@pytest.mark.parametrize("second", [b"Query,Currency\nb,EUR", b"Query,Clicks\nb,many"])
def test_one_bad_file_imports_nothing_and_leaves_no_scope(db, second):
    with pytest.raises(AdScopeError, match="Nothing was imported"):
        imports.import_files(db, "new", [("a", b"Query,Currency\na,USD"), ("b", second)])
    assert (scopes.every(db), count(db, ImportRow), count(db, PageRow)) == ([], 0, 0)


KILLED_AT_A_COMMIT = """
import os, sys
from sqlalchemy import event
from adscope.db.migrate import open_database
from adscope.services import imports, recount
from adscope.core.reports import Report, Row, Rows

recount._QUERIES_PER_WRITE = 1
db, commits = open_database(), iter(range(1, 99))
event.listen(db.engine, "commit", lambda _: next(commits) == int(sys.argv[1]) and os._exit(9))
imports.store(db, "default", [Report("r", rows=Rows.of([Row("a"), Row("b"), Row("c")]))])
"""


@pytest.mark.parametrize(("commit", "queries"), [(2, 0), (3, 0), (4, 3), (5, 3), (7, 3)])
def test_a_killed_import_is_all_or_nothing(db, scope, adscope, commit, queries):
    killed = subprocess.run([sys.executable, "-c", KILLED_AT_A_COMMIT, str(commit)])
    assert killed.returncode == 9
    assert len(adscope("queries").stdout.splitlines()) - 1 == queries


def test_a_count_that_is_overtaken_starts_again(db, scope):
    others = [download("pine desk,Desks,Oak,None,10,1,0", dates=APRIL)]

    def meanwhile(sentence):
        if sentence.startswith("Counted") and others:
            take(db, scope, others.pop())

    imports.import_files(db, scope.id, [("first", FIRST)], progress=meanwhile)
    assert clicks(db, scope) == {"desk jobs": 1, "oak desk": 4, "pine desk": 13}


def test_imports_at_once_into_a_new_scope_all_count_once(db, monkeypatch):
    monkeypatch.setattr(recount, "_counting", nullcontext())  # as between processes

    def run(day):
        rows = Rows.of(Row(f"desk {n}", clicks=1) for n in range(9))
        date = dt.date(2026, 3, day)
        imports.store(
            db, "new", [Report("r", rows=rows, start=date, end=date, fingerprint=str(day))]
        )

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run, [1, 2, 3, 3]))
    assert list(clicks(db, scopes.named(db, "new")).values()) == [3] * 9
    assert count(db, ImportRow) == 3


def test_a_report_can_replace_an_earlier_one(db, scope):
    old = take(db, scope, FIRST).readings[0].import_id
    pull = Report("pull", rows=Rows.of([Row("oak desk", clicks=2)]))
    imports.take_in(db, scope.id, [pull], replacing=[old])
    assert (clicks(db, scope), len(imports.listing(db, scope.id))) == ({"oak desk": 2}, 1)


def test_placements_put_the_best_ad_group_first(db, scope):
    take(db, scope, FIRST)
    found = account.placements(db, scope, ["pine desk", "unheard of"])
    assert {text: [(p.ad_group, p.clicks, p.status) for p in ps] for text, ps in found.items()} == {
        "pine desk": [("Pine", 2, Status.ADDED), ("Oak", 1, Status.EXCLUDED)]
    }


def test_the_latest_negative_keyword_report_says_what_is_live(db, scope):
    def live_after(*rows):
        outcome = take(db, scope, "\n".join(["Negative keyword,Campaign", *rows]).encode())
        return {each.text for each in account.live_negatives(db, scope)}, "".join(outcome.notes)

    assert live_after("jobs,A", "free,B") == ({"jobs", "free"}, "")
    assert live_after("used,C") == ({"jobs", "free", "used"}, "")
    live, said = live_after("[diy],a")
    assert live == {"diy", "used"}
    assert "no longer listed for B," in said
    assert live_after("jobs,A", "free,B") == ({"jobs", "free", "used"}, "")
    assert live_after()[0] == set()
    assert (account.live_keywords(db, scope), stored(db, scope)) == ([], {})


def test_a_campaign_that_may_have_been_renamed_is_pointed_out(db, scope):
    def said(campaigns, dates, thing="desk"):
        rows = (f"{wood} {thing},{name},,,1,1,0" for name in campaigns for wood in ("oak", "elm"))
        return "".join(take(db, scope, download(*rows, dates=dates)).notes)

    assert not said(["Desks", "Max"], APRIL)
    assert not said(["Earlier"], "March 1, 2026 - March 31, 2026")
    assert not said(["Beds"], APRIL, "bed")
    assert "“Desks” and “Oak”" in said(["Oak", "Max"], "April 8, 2026 - May 7, 2026")
    configuring.change(db, scope.id, {"campaigns": "Oak, Max"})
    assert clicks(db, scope) == {"oak desk": 2, "elm desk": 2}


def test_a_campaign_saved_in_other_capitals_is_one_campaign(db, scope):
    take(db, scope, download("a,Desks,,,1,1,0", dates=APRIL), download("a,DESKS,,,1,1,0"))
    assert account.campaigns(db, scope) == ["Desks"]


def test_a_lists_members_are_live_only_where_it_is_attached(db, scope):
    member = Keyword("jobs", "phrase", shared_list="House")
    report = Report("r", Kind.NEGATIVES, keywords=[member], attached_lists=(("A", "House"),))
    imports.take_in(db, scope.id, [report])
    assert account.live_negatives(db, scope) == [member._replace(campaign="A")]
    assert account.live_negatives(db, configuring.change(db, scope.id, {"campaigns": "B"})) == []
