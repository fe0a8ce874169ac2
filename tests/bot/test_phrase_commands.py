import json

import pytest

from adscope.services import exports
from tests.shop import exclude, furniture, report, row


@pytest.mark.parametrize("method", ["guarded", "thesis"])
def test_phrases_as_json(db, scope, adscope, method):
    furniture(db, scope, "weekend job")
    listed = json.loads(adscope("phrases", "--json", "--limit", 1, "--method", method).stdout)
    assert sorted((each["side"], each["match"]) for each in listed) == [
        ("exclude", "phrase"),
        ("include", "phrase"),
    ]
    assert "jobs" in next(each["phrase"] for each in listed if each["side"] == "exclude")
    assert adscope("phrases", "--method", method).stdout.startswith("side,phrase,match,")


def test_export_prints_the_file_alone_and_remembers_it(db, scope, adscope):
    report(db, scope, "desk jobs", "why?")
    exclude(db, scope, "desk jobs", "why?")
    command = ("export", "--format", "list", "--negatives")
    assert adscope(*command, "--dry-run").stdout == "[desk jobs]\n"
    first = adscope(*command)
    assert (first.exit_code, first.stdout) == (0, "[desk jobs]\n")
    assert "Left out: [why?]" in first.stderr
    second = adscope(*command)
    assert (second.exit_code, second.stdout) == (0, "")
    assert adscope("export", "--again", 1).stdout == first.stdout
    assert adscope("export", "--history").stdout.endswith(",negatives,list,1\n")


def test_an_export_that_cannot_be_written_is_not_recorded(db, scope, adscope, tmp_path):
    report(db, scope, row("won", conversions=1))
    command = ("export", "--format", "list", "--keywords", "--notes")
    assert adscope(*command, tmp_path / "missing" / "notes.csv").exit_code == 1
    assert exports.files(db, scope.id) == []
    adscope(*command, tmp_path / "notes.csv")
    assert "It converted" in (tmp_path / "notes.csv").read_text()


def test_export_asks_for_a_destination_that_it_cannot_know(db, scope, adscope):
    report(db, scope, row("won", None, None, conversions=1))
    command = ("export", "--format", "editor", "--keywords")
    failed = adscope(*command)
    assert (failed.exit_code, failed.stdout) == (1, "")
    assert "--campaign" in failed.stderr
    assert "C,G,won,Exact" in adscope(*command, "--campaign", "C", "--ad-group", "G").stdout


def test_an_import_is_audited(db, scope, adscope, tmp_path):
    report(db, scope, row("oak desk", conversions=1))
    path = tmp_path / "negatives.csv"
    path.write_text("Negative keyword,Campaign,Match type\noak,Oak,Broad match\n")
    assert "oak blocks “oak desk”, which converted" in adscope("import", path).stderr
