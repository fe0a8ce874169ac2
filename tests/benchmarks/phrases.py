"""How well twenty exclusion phrases do.

    python -m tests.benchmarks.phrases DATA_FOLDER

300 random labels are imported, and the phrases are counted on the unlabeled rest; the
mean of five draws. The peer is a greedy cover of the non-relevant labels that hits no relevant one.
"""

import sys
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import numpy as np

from adscope.core.labels import Match, Side, Status
from adscope.core.matching import Blocklist, Negative, words
from adscope.core.reports import Report, Row, Rows
from adscope.db.engine import Database, parse_url
from adscope.db.migrate import upgrade
from adscope.services import imports, phrases, scopes
from tests.benchmarks.models.tasks import print_table, read_tasks
from tests.benchmarks.rig import empty_database

LABELS, PHRASES, DRAWS = 300, 20, 5
TARGET_TASKS = ("bank-cards", "bank-mixed", "furniture", "insurance")


def greedy_cover(labels):
    holders = defaultdict(set)
    for text in labels:
        parts = words(text)
        for length in (1, 2, 3):
            for start in range(len(parts) - length + 1):
                holders[" ".join(parts[start : start + length])].add(text)
    safe = {gram: held for gram, held in holders.items() if not any(map(labels.get, held))}
    chosen, covered = [], set()
    for _ in range(PHRASES):
        chosen.append(max(safe, key=lambda gram: len(safe[gram] - covered)))
        covered |= safe[chosen[-1]]
    return chosen


def draw(db, scope_id, truth, seed):
    """For each method, the percentages of non-relevant and of relevant queries blocked."""
    texts = list(truth)
    drawn = np.random.default_rng(seed).permutation(len(texts))[:LABELS]
    labels = {texts[row]: truth[texts[row]] for row in drawn}
    status = {True: Status.ADDED, False: Status.EXCLUDED, None: None}
    rows = Rows.of(Row(text, status=status[labels.get(text)]) for text in texts)
    earlier = [each.id for each in imports.listing(db, scope_id)]
    taken = imports.take_in(db, scope_id, [Report("task", rows=rows)], replacing=earlier)
    assert not taken.outcome.notes, taken.outcome.notes
    ours = phrases.discover(db, scope_id, [Side.EXCLUDE], PHRASES).phrases
    thesis = phrases.as_in_the_thesis(db, scope_id, PHRASES).phrases
    unlabeled = [text for text in texts if text not in labels]
    relevant = np.array([truth[text] for text in unlabeled])
    for chosen in (
        [each.term.text for each in phrases.with_forms_listed(ours, PHRASES)],
        greedy_cover(labels),
        [each.term.text for each in thesis if each.term.side is Side.EXCLUDE],
    ):
        blocking = Blocklist(Negative(text, Match.PHRASE) for text in chosen).blocking
        blocked = np.array([bool(blocking(text)) for text in unlabeled])
        yield 100 * blocked[~relevant].mean(), 100 * blocked[relevant].mean()


def quality(tasks):
    found = {}
    with empty_database() as url, closing(Database(parse_url(url))) as db:
        upgrade(db)
        for task in tasks:
            truth = dict(zip(task.corpus.texts, task.relevant.tolist(), strict=True))
            scope_id = scopes.ensure(db, task.name).id
            draws = [list(draw(db, scope_id, truth, seed)) for seed in range(DRAWS)]
            found[task.name] = np.mean(draws, axis=0)
    for title, wanted in (("mean of the first four", True), ("mean of the others", False)):
        if group := [found[task.name] for task in tasks if (task.name in TARGET_TASKS) == wanted]:
            found[title] = np.mean(group, axis=0)
    print_table(
        "Non-relevant / relevant queries blocked, %",
        ["task", "AdScope", "greedy cover", "thesis"],
        [[name, *(f"{a:.1f} / {b:.1f}" for a, b in pairs)] for name, pairs in found.items()],
    )


if __name__ == "__main__":
    quality(read_tasks(Path(sys.argv[1], "tasks")))
