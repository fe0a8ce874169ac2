import pytest

from adscope.db.tables.base import utcnow
from adscope.services import exports, phrase_log
from adscope.services.phrase_log import PhraseState
from bot import scheduler
from tests.shop import decide, exclude, furniture, live, report, row
from tests.team import GUEST, MIA, RAJ, ask


@pytest.fixture(autouse=True)
def account(db, scope):
    furniture(db, scope, "weekend job")


def accepted(db, scope):
    return {each.term.text for each in phrase_log.standing(db, scope.id, PhraseState.ACCEPTED)}


def files(slack):
    return {file.name: file.content.decode() for each in slack.dms(MIA) for file in each.files}


def test_a_manager_accepts_a_phrase_with_its_plural_and_takes_it_back(db, scope, slack):
    shown = ask(slack, MIA, "phrases", expect="Phrases to exclude")
    assert shown.only_for == MIA
    assert "blocks 12 queries · 24.00 EUR spent · 0 conversions" in shown.plain
    assert "Most relevant-looking" in shown.plain
    slack.wait_for_message(MIA, "Phrases to include")
    receipt = slack.reply_to(slack.click(MIA, shown, "Accept both"), "Accepted")
    assert accepted(db, scope) == {"jobs", "job"}
    assert "Take back" in ask(slack, MIA, "phrases list", expect="as a negative").plain
    slack.reply_to(slack.click(MIA, receipt, "Take back"), "Taken back")
    assert accepted(db, scope) == set()


def test_a_rater_can_only_suggest(db, scope, slack):
    shown = ask(slack, RAJ, "phrases exclude “jobs”")
    assert not shown.buttons("Accept")
    slack.click(RAJ, shown, "Suggest to a manager")
    told = slack.wait_for_message(MIA, "suggested by")
    card = slack.reply_to(slack.click(MIA, told, "See the evidence"), "blocks 12")
    card.only_for = None
    slack.reply_to(slack.click(RAJ, card, "Accept"), "Only a manager")
    assert accepted(db, scope) == set()
    assert "full members" in ask(slack, GUEST, "phrases", expect="full members").plain


def test_a_stale_button_cannot_accept_what_has_become_unsafe(db, scope, slack):
    shown = ask(slack, MIA, "phrases exclude")
    report(db, scope, row("two jobs", conversions=1))
    slack.reply_to(slack.click(MIA, shown, "Accept"), "which converted")
    assert accepted(db, scope) == set()


def test_check_previews_any_negative(slack):
    unsafe = ask(slack, MIA, "phrases check oak")
    assert "Not safe" in unsafe.plain
    assert "Careful: the model takes 8 of" in unsafe.plain
    assert not unsafe.buttons()
    assert "blocks 4 queries" in ask(slack, MIA, "phrases check “factory jobs”").plain
    assert "Give a few words" in ask(slack, MIA, "phrases check").plain


def test_long_hostile_queries_fit_and_more_skips_nothing(db, scope, slack):
    junk = [f"junk{n} {n}x{m}{'é' * 170}" for n in range(8) for m in range(4)]
    junk[0] = "junk0 <!channel>"
    report(db, scope, *junk)
    exclude(db, scope, *junk)
    first = ask(slack, MIA, "phrases exclude")
    slack.reply_to(slack.click(MIA, first, "Dismiss"), "Dismissed")
    assert "<!channel>" not in first.text
    second = slack.reply_to(slack.click(MIA, first, "More phrases"), "Phrases to exclude")
    shown = [button["value"] for page in (first, second) for button in page.buttons("Accept")]
    assert len(set(shown)) == len(shown) == 9


def test_the_managers_hear_of_a_harmful_negative_once(db, scope, slack, bot):
    live(db, scope, "oak")
    for _ in range(2):
        scheduler.tick(bot, utcnow())
        report(db, scope, "something else")
    [told] = [each for each in slack.dms(MIA) if "costing you" in each.plain]
    assert "and 4 more good queries" in told.plain
    assert "campaign “Oak”" in ask(slack, RAJ, "phrases audit", expect="costing you").plain


def test_an_export_comes_by_direct_message_with_its_notes(db, scope, slack):
    decide(db, scope, "diy")
    slack.command(MIA, scope.channel, "export")
    slack.reply_to(slack.submit(MIA, {"format": "list"}), "in your direct messages")
    sent = files(slack)
    assert sent["adscope-negatives-list.txt"].startswith('"diy"\n[chair factory jobs]')
    assert "[buy oak desk]" in sent["adscope-keywords-list.txt"]
    assert '2 of 3 votes,"Mia, Raj"' in sent["adscope-negatives-list-notes.csv"]
    ask(slack, MIA, "export list negatives", expect="No new negatives")
    earlier = ask(slack, MIA, "export again", expect="Earlier exports")
    slack.reply_to(slack.click(MIA, earlier, "Send again", row=1), "6 negatives")
    assert len(exports.files(db, scope.id)) == 2


def test_a_file_that_never_arrived_is_still_new(db, scope, slack):
    slack.fail("files.completeUploadExternal", "missing_scope")
    ask(slack, MIA, "export editor negatives", expect="lacks a permission")
    assert exports.files(db, scope.id) == []
    ask(slack, MIA, "export editor negatives", expect="5 negatives for 1 campaign")


def test_exports_are_for_managers_and_a_mistake_gets_the_usage(slack):
    assert "Only a manager" in ask(slack, RAJ, "export list").plain
    assert "name a format" in ask(slack, MIA, "export excel").plain
    assert "no export 7" in ask(slack, MIA, "export again 7").plain


def test_an_import_in_slack_is_audited_at_once(scope, slack):
    negatives = b"Negative keyword,Campaign,Match type\noak,Oak,Broad match\n"
    slack.command(MIA, scope.channel, "import")
    slack.submit(MIA, {"files": [("negatives.csv", negatives)]})
    assert "blocks “buy oak bench”" in slack.wait_for_message(MIA, "costing you").plain
