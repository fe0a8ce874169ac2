import re

from adscope.core.labels import Label, Side
from bot.demo.teammates import TEAMMATES, Judgement


def test_once_plays_days_without_touching_the_users_set_up(adscope, workspace, tmp_path):
    own = tmp_path / "own.db"
    result = adscope("demo", "--once", env=workspace.env | {"DATABASE_URL": f"sqlite:///{own}"})
    assert result.exit_code == 0
    assert len(re.findall(r"RSV .*\n +\[Approve\] \[Reject\] \[Flip\]", result.stdout)) == 60
    for expected in ("Closed:", "Split vote", "Fleiss' kappa", "Phrases to exclude", "Digest of"):
        assert expected in result.stdout
    assert not own.exists()
    assert workspace.calls == []


def test_once_copes_with_a_report_that_runs_out(adscope, tmp_path):
    report = tmp_path / "tiny.csv"
    report.write_text("Search term,Clicks,Cost\noak desk,3,4.50\ndesk jobs\x1b[2J,1,2.00\n")
    result = adscope("demo", report, "--once")
    assert result.exit_code == 0
    assert "oak desk" in result.stdout
    assert "\x1b" not in result.stdout


def test_a_file_that_is_no_report_is_one_message(adscope, tmp_path):
    (tmp_path / "notes.csv").write_text("milk,eggs\n1,2\n")
    result = adscope("demo", tmp_path / "notes.csv", "--once")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "notes.csv" in result.stderr.splitlines()[-1]


def test_teammates_judge_any_report_by_its_words():
    judgement = Judgement({}, ["buy oak desk", "free oak samples"])

    def labels(query, side):
        return {judgement.vote(who, query, side).label(side) for who in TEAMMATES} - {Label.WATCH}

    assert labels("oak desk jobs", Side.INCLUDE) == {Label.NON_RELEVANT}
    assert labels("free desk samples", Side.EXCLUDE) == {Label.RELEVANT}
    assert labels("pine coffin", Side.EXCLUDE) == {Label.NON_RELEVANT}
