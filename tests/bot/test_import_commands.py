import csv
import io

from adscope.services import scopes
from tests.reports import download


def rows(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


def test_import_creates_the_scope_and_scores_every_query(adscope, tmp_path):
    (path := tmp_path / "=terms.csv").write_bytes(download("oak desk,A,B,Added,3,6.00,"))
    result = adscope("import", path, "--scope", "desks")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "1 new query" in result.stderr
    (query,) = rows(adscope("queries", "--scope", "desks"))
    assert (query["clicks"], query["conversions"], query["label"]) == ("3", "", "relevant")
    assert query["rsv"]

    (listed,) = rows(adscope("imports", "--scope", "desks"))
    assert (listed["file"], listed["end"]) == ("'=terms.csv", "2026-03-31")
    assert adscope("imports", "--scope", "desks", "--take-back", listed["number"]).exit_code == 0
    assert rows(adscope("queries", "--scope", "desks")) == []


def test_each_doubt_names_the_option_that_settles_it(db, adscope, tmp_path):
    (path := tmp_path / "raport.csv").write_text("Fraza;Koszt;Dzien\nbiurko;2.206;01/03/2026\n")
    columns = ["--column=query=Fraza", "--column=cost=Koszt", "--column=day=Dzien"]
    given = []
    for options in (columns, ["--decimal-mark=,"], ["--day-first"]):
        result = adscope("import", path, *given)
        assert (result.exit_code, scopes.every(db)) == (1, [])
        assert options[0].partition("=")[0] in result.stderr
        given += options
    assert "1 Mar 2026" in adscope("import", path, *given).stderr
    assert rows(adscope("queries"))[0]["cost"] == "2206.00"


def test_a_missing_file_is_one_message(adscope, tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        result = adscope("import", path)
        assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
