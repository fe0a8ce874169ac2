import csv
import io
import subprocess
import sys

from adscope.services import scopes
from tests.history import add_batch
from tests.team import add_account


def rows(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


def test_config_creates_the_scope_and_shows_its_settings(adscope):
    result = adscope("config", "--scope", "shoes", "channel=C0123", "days=sat,sun")
    assert {"channel=C0123", "days=saturday,sunday", "model=hybrid"} <= set(result.stdout.split())
    assert "already has a scope" in adscope("config", "channel=C0123").stderr


def test_a_bad_setting_changes_nothing(db, adscope):
    result = adscope("config", "quorum=2", "time=noon")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert scopes.every(db) == []


def test_an_unknown_scope_lists_the_known_ones(scope, adscope):
    result = adscope("queries", "--scope", "typo")
    assert result.exit_code == 1
    assert "Scopes here: default" in result.stderr


def test_queries_leaves_unknowns_empty_and_defuses_formulas(db, scope, adscope):
    add_account(db, scope, ["=1+1"])
    result = adscope("queries")
    assert result.stdout.startswith("query,impressions,clicks,cost,conversions,label,rsv")
    _, excluded, formula = rows(result)
    assert list(formula.values())[:6] == ["'=1+1", "", "2", "3.00", "", ""]
    assert excluded["label"] == "non-relevant"
    assert float(excluded["rsv"]) < 0


def test_votes_and_close_include_open_batches(db, scope, adscope):
    add_batch(db, scope, {"oak desk": "FF-"}, closed=False)
    assert [list(row.values())[:4] for row in rows(adscope("votes"))] == [
        ["oak desk", "UMIA", "include", "flip"],
        ["oak desk", "URAJ", "include", "flip"],
    ]
    assert "1 to exclude" in adscope("close").stderr
    assert rows(adscope("queries"))[0]["label"] == "non-relevant"


def test_an_unreachable_database_is_one_message(adscope, tmp_path):
    result = adscope("db", "upgrade", env={"DATABASE_URL": f"sqlite:///{tmp_path}/no/such.db"})
    assert result.exit_code == 1
    assert "The database is unavailable" in result.stderr


def test_help_loads_no_heavy_library():
    code = "import sys, bot.cli; print(*{'numpy', 'sqlalchemy', 'slack_sdk'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "\n"
