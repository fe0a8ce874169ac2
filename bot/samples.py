"""One of every message, dialog and Home tab, built by the real code from a made-up account."""

from collections.abc import Iterator
from dataclasses import replace

from adscope.core.changes import Change, Direction, Stage, Step, Thing
from adscope.core.exports import Format
from adscope.core.labels import Label, Match, Side, Vote
from adscope.db.engine import Database
from adscope.db.tables.base import utcnow
from adscope.services import (
    agreement,
    audit,
    batches,
    clicks,
    closing,
    digest,
    disputes,
    exports,
    imports,
    keyword_runs,
    panes,
    phrase_decisions,
    phrases,
    scopes,
    status,
    why,
)
from adscope.services.keywords import Outlook, Question, Suggestion
from adscope.services.phrase_log import PhraseState, Term
from adscope.services.scopes import Scope
from handlers.blocks import agreement as agreement_blocks
from handlers.blocks import apply, export, home, keywords, kit, setup, upkeep
from handlers.blocks import digest as digest_blocks
from handlers.blocks import disputes as dispute_blocks
from handlers.blocks import imports as import_blocks
from handlers.blocks import panes as pane_blocks
from handlers.blocks import phrases as phrase_blocks
from handlers.blocks import status as status_blocks
from handlers.blocks import why as why_blocks
from handlers.blocks.kit import Block, Message

Samples = Iterator[tuple[str, Message | Block]]

_THINGS = ("desk", "chair", "table", "shelf", "bench", "stool", "cabinet", "wardrobe")
_WANTS = ("buy {}", "{} delivery", "{} sale", "{} job", "{} jobs", "free {} plans")


def every(db: Database, scope: Scope, people: tuple[str, str], wood: str = "oak") -> Samples:
    """Each with its name. This fills `scope`, which must be an empty one that nobody needs."""
    # The thesis model needs no encoder, so nothing is downloaded.
    scopes.configure(db, scope.id, {"model": "thesis"})
    yield from _importing(db, scope, people[0], wood)
    scope = scopes.get(db, scope.id)
    yield from _voting(db, scope, people)
    yield from _reports(db, scope, people[0], f"buy {wood} desk")
    yield from _phrases(db, scope, people[0])
    yield from _keywords(db, scope, f"{wood} desk")
    yield from _broker(db, scope, people[0])
    for dialog in setup.Dialog:
        yield dialog, setup.dialog(dialog, scope.settings)
    leaver = upkeep.Candidate(False, "A leaver", people[1])
    yield "anonymise", upkeep.choose_person(scope, [leaver])
    yield "delete", upkeep.confirm_deletion(scope)


def _importing(db: Database, scope: Scope, manager: str, wood: str) -> Samples:
    rows = ["Search term,Campaign,Ad group,Added/Excluded,Clicks,Cost,Conversions"]
    rows += [f"{wood} bed,Shop,Main,Excluded,9,9,1", f"{wood} bed job,Shop,Main,Excluded,2,3,0"]
    rows += [f"{w.format(f'{wood} {t}')},Shop,Main,None,2,3,0" for t in _THINGS for w in _WANTS]
    files = [(f"{wood}.csv", "\n".join(rows).encode())]
    outcome = imports.import_files(db, scope.id, files, by=manager).outcome
    columns = import_blocks.name_columns_button(scope.id, "F0", rows[0].split(","))
    answers = import_blocks.answer_buttons(scope.id, {"Yes": ["F0", {}], "No": ["F0", {}]})
    yield "import", import_blocks.upload_dialog()
    yield "import's columns", import_blocks.columns_dialog(rows[0].split(","))
    yield "import's question", kit.notice("Is the `day` first?", answers)
    yield "import's summary", import_blocks.summary(scope.name, outcome, columns)
    yield "import list", import_blocks.listing(scope.id, [*imports.listing(db, scope.id)] * 20)


def _voting(db: Database, scope: Scope, people: tuple[str, str]) -> Samples:
    """Leaves a closed batch, in which the two disagreed now and then, and an open one."""
    batch_id = batches.open_batch(db, scope.id) or 0
    for pane in panes.of_batch(db, scope.id, batch_id):
        for number, row in enumerate(pane.rows):
            unwanted = "job" in row.query or "free" in row.query
            vote = Vote.APPROVE if unwanted == (pane.side is Side.EXCLUDE) else Vote.FLIP
            for rater, cast in zip(
                people, (vote, vote if number % 3 else Vote.REJECT), strict=True
            ):
                clicks.record(db, scope.id, row.suggestion_id, rater, cast, utcnow(), bool)
    pane = panes.of_batch(db, scope.id, batch_id, people[0])[0]
    longest = [replace(row, query=row.query.ljust(kit.MAX_QUERY, "x")) for row in pane.rows]
    pane = replace(pane, rows=longest)
    yield "batch", pane_blocks.post(pane)
    yield "ballot", pane_blocks.ballot(pane)
    yield "receipt", pane_blocks.receipt(pane, pane.rows[0].suggestion_id)
    yield "reminder", pane_blocks.reminder(scope.id, batch_id)
    yield "cannot post", pane_blocks.cannot_post(scope.channel, "Invite AdScope.")
    closing.close_batches(db, scope.id)
    yield "outcome", pane_blocks.outcome(panes.of_batch(db, scope.id, batch_id)[0])

    ruled = disputes.waiting(db, scope, 1).cases[0].query.id
    disputes.rule(db, scope.id, ruled, Label.WATCH, people[0])
    case, waiting = disputes.by_id(db, scope, ruled), disputes.waiting(db, scope, 2)
    yield "disputes", dispute_blocks.waiting(scope, waiting, case)
    yield "ruling", dispute_blocks.single(scope, case)
    yield "rulings", dispute_blocks.rulings(scope, disputes.Page(2, 0, [case]))
    own = panes.of_batch(db, scope.id, batches.open_batch(db, scope.id) or 0, people[0])
    yield "Home", home.view([home.Desk(scope, own, waiting, case)])


def _reports(db: Database, scope: Scope, manager: str, query: str) -> Samples:
    yield "status", status_blocks.status(scope, status.of_scope(db, scope.id, manager))
    yield "why", why_blocks.why(scope, why.explain(db, scope.id, query))
    report = agreement.report(db, scope, None)
    yield (
        "agreement",
        agreement_blocks.summary(report, scope.id, manager, manager=True, charts=True),
    )
    yield "agreement in detail", agreement_blocks.detail(report)
    yield "each pair", agreement_blocks.each_pair(report, scope.id, 0)
    yield "each person", agreement_blocks.each_person(report, scope.id, 0)
    week = digest_blocks.digest(scope, digest.since_the_last(db, scope, utcnow()), ["Ana", "Bo"])
    yield "digest", digest_blocks.for_one_reader(week, scope.id, "7:sample")


def _phrases(db: Database, scope: Scope, manager: str) -> Samples:
    terms, side = [Term("job", Match.PHRASE, Side.EXCLUDE)], Side.EXCLUDE
    safe = replace(phrases.preview(db, scope.id, terms).phrases[0], objection=None)
    page = [replace(safe, forms=(safe,))]
    more = '["exclude", "", 5]'
    yield "phrases", phrase_blocks.suggestions(scope, side, page, manager=True, notes=[], more=more)
    yield "phrases check", phrase_blocks.preview(scope, safe, manager=False)
    decided = phrase_decisions.decide(db, scope.id, terms, PhraseState.DISMISSED, manager)
    yield "suggested phrase", phrase_blocks.suggested(scope, decided[0])
    yield "decided phrase", phrase_blocks.receipt(scope, terms, PhraseState.DISMISSED)
    yield "phrases list", phrase_blocks.listing(scope, decided, manager=True)
    yield "phrases audit", phrase_blocks.audit(scope, audit.findings(db, scope.id), manager=True)


def _keywords(db: Database, scope: Scope, seed: str) -> Samples:
    run = keyword_runs.begin(db, scope.id, seed, None, None)
    ranked = [Suggestion(rank, f"{seed} {rank}", 0, True, {}) for rank in range(keywords.PAGE + 1)]
    found = Outlook(run, 1, ranked, [Question(0, seed, None)])
    yield "keyword questions", keywords.opening(found, manager=True)
    yield "keywords", keywords.ranked(found, manager=True)


def _broker(db: Database, scope: Scope, manager: str) -> Samples:
    made = exports.prepare(db, scope.id, Side.EXCLUDE, Format.EDITOR)
    exports.record(db, made, manager)
    yield "export", export.dialog(Format.EDITOR)
    yield "export's summary", export.summary(made)
    yield "export again", export.earlier(scope, exports.files(db, scope.id))
    steps = (Step(Thing.NEGATIVE, "job", Match.PHRASE),)
    preview = Change(0, Direction.APPLY, Stage.PREVIEWED, "An ad account", None, steps)
    yield "apply", apply.change(scope.id, preview)
    yield "failed pull", apply.pull_failed(scope, "Google Ads did not answer.")
