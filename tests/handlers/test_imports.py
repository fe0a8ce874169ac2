import pytest

from adscope.core.errors import AdScopeError
from adscope.services import imports, scopes
from bot.standin.server import SIGN_IN_PAGE
from handlers import imports as handler
from handlers.downloads import download as fetch
from handlers.downloads import is_slack
from tests.reports import download, stored, take
from tests.team import CHANNEL, MIA, RAJ, ask

REPORT = download("oak desk,Desks,Oak,None,3,6.00,1", "desk jobs,Desks,Oak,Excluded,1,0.50,0")


def upload(slack, *contents, name="terms.csv", expect=""):
    slack.command(MIA, CHANNEL, "import")
    files = [(name, content) for content in contents]
    return slack.reply_to(slack.submit(MIA, {"files": files}), expect)


def test_an_upload_is_imported_and_summed_up_by_direct_message(db, scope, slack):
    summary = upload(slack, REPORT, name="<!channel> *x*.csv", expect="2 new queries")
    assert summary.channel == slack.dm_channel(MIA)
    assert "<!channel> *x*.csv" in summary.plain
    assert "<!channel>" not in summary.text
    assert set(stored(db, scope)) == {"oak desk", "desk jobs"}
    assert imports.listing(db, scope.id)[0].imported_by == MIA


def test_a_slow_import_shows_its_progress_in_one_message(scope, slack, monkeypatch):
    monkeypatch.setattr(handler, "PROGRESS_SECONDS", 0)
    upload(slack, REPORT, expect="2 new queries")
    progress, _ = slack.posts(slack.dm_channel(MIA))
    assert progress.plain == "The import has finished."


def test_only_managers_import(scope, slack):
    for text in ("import", "import list"):
        assert "Only a manager" in ask(slack, RAJ, text).plain


def test_one_bad_file_is_named_and_nothing_is_imported(db, scope, slack):
    upload(slack, REPORT, b"Query,Clicks\noak,many", expect="“many”")
    assert stored(db, scope) == {}


@pytest.mark.parametrize(
    ("fault", "said"), [(SIGN_IN_PAGE, "files:read"), ("500", "Try the import")]
)
def test_a_failed_download_says_what_to_do(db, scope, slack, fault, said):
    slack.fail("download", fault)
    upload(slack, REPORT, expect=said)
    assert imports.listing(db, scope.id) == []


def test_the_token_goes_only_to_slack(bot):
    api = "https://slack.com/api/"
    assert is_slack("https://files.slack.com/a", api)
    for url in (
        "http://files.slack.com/a",
        "https://files.slack.com@a.test/",
        "https://xslack.com",
    ):
        assert not is_slack(url, api)
    with pytest.raises(AdScopeError, match="outside Slack"):
        fetch(bot, {"url_private": "ftp://127.0.0.1/report.csv"}, 100)


def test_columns_and_the_decimal_mark_are_asked_for(db, scope, slack):
    refusal = upload(slack, "Hasło;Koszt\nbiurko;2.206\n".encode(), expect="“Hasło”, “Koszt”")
    slack.click(MIA, refusal, "Name the columns")
    assert slack.submit(MIA, {"query": "Hasło", "cost": "Hasło"}).payload["errors"].keys() == {
        "cost"
    }
    question = slack.reply_to(slack.submit(MIA, {"query": "Hasło", "cost": "Koszt"}), "thousands")
    slack.reply_to(slack.click(MIA, question, "Numbers look like 1.234,50"), "1 new query")
    assert stored(db, scope)["biurko"].cost == 2206


def test_a_button_cannot_import_someone_elses_file(db, scope, slack, monkeypatch):
    question = upload(slack, b"Day,Query\n01/03/2026,oak\n", expect="day or the month")
    describe = slack.file_json
    monkeypatch.setattr(slack, "file_json", lambda file: describe(file) | {"user": RAJ})
    slack.reply_to(slack.click(MIA, question, "Day first: 31/12"), "Someone else")
    assert stored(db, scope) == {}


def test_a_manager_lists_imports_and_takes_one_back(db, scope, slack):
    take(db, scopes.ensure(db, "other"), download("secret,A,B,None,1,1,0"))
    take(db, scope, REPORT, *(download(f"desk {n},A,B,None,1,1,0") for n in range(12)))
    listed = ask(slack, MIA, "import list")
    earlier = slack.reply_to(slack.click(MIA, listed, "Earlier"), "2 rows, 1 Mar 2026")
    assert len(earlier.buttons("Take back")) == 1
    slack.reply_to(slack.click(MIA, earlier, "Take back"), "Took back import 2")
    assert len(stored(db, scope)) == 12
