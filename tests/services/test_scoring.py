import csv
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from adscope.core.labels import Label, Side, Status, Vote
from adscope.db.tables.base import utcnow
from adscope.services import (
    batches,
    clicks,
    closing,
    inconsistencies,
    listing,
    memory,
    panes,
    picking,
    scopes,
    scoring,
    vectors,
)
from tests.encoders import QUERIES, WANTED
from tests.history import add_batch, add_query
from tests.team import RAJ, ZOE, add_account


@pytest.fixture(params=["hybrid", "thesis"])
def new_account(request, db, scope):
    """No label at all."""
    scopes.configure(db, scope.id, {"model": request.param})
    for text in QUERIES:
        add_query(db, scope, text)
    vectors.fill(db, scope.id)


def rsv(db, scope):
    return {row.query: row.rsv for row in listing.scored_queries(db, scope.id)}


def vote(db, scope, row, choice, rater=RAJ):
    clicks.record(db, scope.id, row.suggestion_id, rater, choice, utcnow(), lambda _: True)
    scoring.learn(db, scope.id)


def new_panes(db, scope):
    return panes.of_batch(db, scope.id, batches.open_batch(db, scope.id))


def test_on_a_new_account_every_button_moves_its_query_the_right_way(db, scope, new_account):
    shown, before = new_panes(db, scope), rsv(db, scope)
    for pane in shown:
        assert pane.early
        row, outwards = pane.rows[0], 1 if pane.side is Side.INCLUDE else -1
        moved = {}
        for choice in (*Vote, None):
            vote(db, scope, row, choice)
            moved[choice] = outwards * (rsv(db, scope)[row.query] - before[row.query])
        assert moved[Vote.FLIP] < moved[Vote.REJECT] < 0 < moved[Vote.APPROVE]
        assert rsv(db, scope) == pytest.approx(before, abs=1e-3)


def test_reject_lowers_a_confident_query_that_never_converts(db, scope):
    for text in QUERIES[:30]:
        add_query(db, scope, text, clicks=10, conversions=2, converted=True)
    add_query(db, scope, "oak desk sale", clicks=60, conversions=0)
    before = rsv(db, scope)["oak desk sale"]
    add_batch(db, scope, {"oak desk sale": "R--"}, closed=False)
    assert 0 < rsv(db, scope)["oak desk sale"] < before


def test_a_fresh_process_reaches_the_streamed_scores(db, scope, new_account):
    with scoring.current(db, scope.id) as learner:
        streamed = learner.model
    for _ in range(2):
        rows = [row for pane in new_panes(db, scope) for row in pane.rows]
        ballots = [(row, list(Vote)[n % 3], (RAJ, ZOE)[n % 2]) for n, row in enumerate(rows * 3)]
        with ThreadPoolExecutor(6) as pool:
            list(pool.map(lambda ballot: (vote(db, scope, *ballot), rsv(db, scope)), ballots))
        add_batch(db, scope, {rows[0].query: "FFF"})
        closing.close_batches(db, scope.id)
    command = [sys.executable, "-m", "bot", "queries"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    fresh = {row["query"]: float(row["rsv"]) for row in csv.DictReader(lines)}
    assert rsv(db, scope) == pytest.approx(fresh, abs=1e-3)
    with scoring.current(db, scope.id) as learner:
        assert learner.model is streamed


def test_a_rebuild_waits_its_turn_without_holding_the_model(db, scope):
    add_query(db, scope, "oak desk")
    with ThreadPoolExecutor(1) as pool, memory.turn():
        waiting = pool.submit(scoring.scores, db, scope.id)
        assert not wait([waiting], timeout=0.3).done
        assert not scoring._slots[db, scope.id].lock.locked()
        own = scoring.scores(db, scope.id)
    assert waiting.result().rsv is own.rsv


def test_a_click_never_rebuilds(db, scope, monkeypatch):
    add_account(db, scope)
    row = new_panes(db, scope)[0].rows[0]
    monkeypatch.setattr(scoring, "_rebuild", lambda *_: pytest.fail("rebuilt"))
    vote(db, scope, row, Vote.FLIP)
    assert len(scoring._slots[db, scope.id].learner.model.examples) == 3
    add_query(db, scope, "new query")
    vote(db, scope, row, Vote.APPROVE)
    monkeypatch.undo()
    assert "new query" in rsv(db, scope)


def test_the_cache_keeps_only_the_scopes_used_last(db, monkeypatch):
    monkeypatch.setattr(scoring, "CACHE_BYTES", 25_000_000)
    one, two, three = (scopes.create(db, name, {}).id for name in "abc")
    for scope_id in (one, two, one, three):
        scoring.scores(db, scope_id)
    assert list(scoring._slots) == [(db, one), (db, three)]


def test_an_empty_scope_has_an_empty_batch(db, scope):
    assert picking.pick(db, scope.id, []).rows == ()


@pytest.mark.parametrize("figures", [{"cost": 900.0, "clicks": 300}, {"clicks": 300}])
def test_the_dearest_query_is_asked_about_first(db, scope, figures):
    for text, wanted in list(zip(QUERIES, WANTED, strict=True))[:6]:
        add_query(db, scope, text, status=Status.ADDED if wanted else Status.EXCLUDED)
    pool = [add_query(db, scope, text) for text in QUERIES[6:]]
    dear = add_query(db, scope, "sofa for sale near me", **figures)
    assert dear in [row.query_id for row in picking.pick(db, scope.id, [*pool, dear]).rows]


def test_inconsistencies_are_twins_with_opposite_final_labels(db, scope):
    add_query(db, scope, "oak desk", status=Status.ADDED, cost=1)
    add_query(db, scope, "pine bed", status=Status.ADDED, cost=9)
    add_query(db, scope, "desk oak", ruling=Label.NON_RELEVANT)
    add_batch(db, scope, {"oak desks": "FFA", "pine beds": "F--", "free oak desk": "FFF"})
    add_batch(db, scope, {"bed pine": "FFF"}, closed=False)
    found = inconsistencies.find(db, scope.id)
    pairs = [(pair.relevant.text, pair.non_relevant.text) for pair in found]
    assert pairs == [("pine bed", "pine beds"), ("oak desk", "oak desks")]


def test_evaluate_compares_both_models_with_guessing(db, scope, adscope):
    add_query(db, scope, "oak desk", status=Status.ADDED)
    refused = adscope("evaluate")
    assert refused.exit_code == 1
    assert "1 relevant and 0 non-relevant" in refused.stderr

    for text, wanted in zip([*QUERIES, "oak desks"], [*WANTED, False], strict=True):
        add_query(db, scope, text, status=Status.ADDED if wanted else Status.EXCLUDED)
    before = adscope("evaluate").stdout
    table = {line.split()[0]: line.split()[-3:] for line in before.splitlines()[3:6]}
    assert table["commoner"] == ["50.0%", "50.0%", "0.0%"]
    assert all(float(table[model][1][:-1]) > 90 for model in ("hybrid", "thesis"))
    assert "relevant 'oak desk', non-relevant 'oak desks'" in before
    assert adscope("evaluate").stdout == before
