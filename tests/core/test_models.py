"""What every model must do, then what is particular to each."""

from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from adscope.core.labels import Example, Side
from adscope.core.models import evaluation, hybrid
from adscope.core.models.base import MEANING, Explanation
from adscope.core.models.corpus import Corpus, Profile
from adscope.core.models.hybrid import Hybrid
from adscope.core.models.posterior import Features, Posterior
from adscope.core.models.thesis import Thesis
from tests.encoders import QUERIES, WANTED

TOLERANCE = 1e-3
ROWS = st.integers(0, len(QUERIES) - 1)
EXAMPLES = st.sampled_from([*map(Example, (0, 1 / 3, 0.5, 0.75, 1)), Example(0, 0.5)])
EVIDENCE = st.dictionaries(ROWS, EXAMPLES, max_size=25)
CLICKS = st.lists(st.tuples(ROWS, st.none() | EXAMPLES), max_size=25)


@pytest.fixture(scope="module", params=["thesis", "hybrid", "hybrid without vectors"])
def make(request, encoder):
    corpus = Corpus(QUERIES, encoder.encode(QUERIES) if request.param == "hybrid" else None)
    return lambda examples: (Thesis if request.param == "thesis" else Hybrid)(corpus, examples)


@pytest.fixture
def corpus(encoder):
    return Corpus(QUERIES, encoder.encode(QUERIES))


def labeled(rows):
    return {row: Example(float(WANTED[row])) for row in rows}


@given(start=EVIDENCE, clicks=CLICKS, read_at=st.integers(0, 25))
def test_streaming_in_any_order_equals_a_rebuild(make, start, clicks, read_at):
    model = make(start)
    for number, (row, example) in enumerate(clicks):
        model.learn(row, example)
        if number == read_at:
            model.ranking()
    rebuilt = make(dict(sorted(model.examples.items(), reverse=True))).ranking()
    assert model.ranking().rsv == pytest.approx(rebuilt.rsv, abs=TOLERANCE)
    assert model.ranking().threshold == pytest.approx(rebuilt.threshold, abs=TOLERANCE)


@given(start=EVIDENCE, row=ROWS, example=EXAMPLES)
def test_undo_restores_the_scores(make, start, row, example):
    model = make(start)
    before = model.ranking().rsv
    model.learn(row, example)
    model.ranking()
    model.learn(row, start.get(row))
    assert model.ranking().rsv == pytest.approx(before, abs=TOLERANCE)


@given(start=st.just({}) | EVIDENCE, row=ROWS)
def test_each_vote_moves_its_query_towards_its_target(make, start, row):
    model = make({other: example for other, example in start.items() if other != row})
    before, threshold = model.ranking().rsv[row], model.ranking().threshold
    after = []
    for target in (0, 0.25, 0.5, 0.75, 1):
        model.learn(row, Example(target))
        after.append(model.ranking().rsv[row])
    assert after[0] < before < after[-1]
    assert all(after[0] < between < after[-1] for between in after[1:-1])
    if abs(before - threshold) > 1:
        assert abs(after[2] - threshold) < abs(before - threshold)


@pytest.mark.parametrize("end", [np.argmax, np.argmin])
def test_on_a_new_account_reject_draws_in_both_ends_of_the_ranking(make, end):
    model = make({})
    before = model.ranking()
    row = int(end(before.rsv))
    model.learn(row, Example(0.5))
    towards = np.sign(before.threshold - before.rsv[row])
    assert towards == (-1 if end is np.argmax else 1)
    assert towards * (model.ranking().rsv[row] - before.rsv[row]) > 0


@given(start=EVIDENCE)
def test_probabilities_stay_inside_0_and_1(make, start):
    ranking = make(start).ranking()
    chances = ranking.probability(np.array([-1e9, *np.sort(ranking.rsv), 1e9]))
    assert 0 < chances[0] <= chances[-1] < 1
    assert (np.diff(chances) >= 0).all()
    assert ranking.probability(np.array([ranking.threshold])) == [0.5]


def test_an_explanation_adds_up_to_the_score(make):
    model = make(labeled(range(0, len(QUERIES), 5)))
    for row, text in enumerate(QUERIES):
        parts = model.explain(text, model.corpus.vectors[row])
        assert parts.rsv == pytest.approx(model.ranking().rsv[row], abs=1e-4)
        assert [word for word, _ in parts.words] == text.split()


def test_a_model_is_early_until_both_sides_have_a_label(make):
    assert make({0: Example(1), 1: Example(0.5), 2: Example(0, 0.5), 3: Example(1 / 3, 1.5)}).early
    assert not make({0: Example(1), 1: Example(0)}).early


def test_cross_validation_leaves_the_labels_as_they_were(make):
    model = make(labeled(range(len(QUERIES))))
    assert evaluation.cross_validate(model).ranking_error < 5
    assert model.examples == labeled(range(len(QUERIES)))


def test_cross_validation_finds_nothing_in_random_labels(make):
    coins = np.random.default_rng(1).integers(2, size=len(QUERIES))
    model = make({row: Example(float(coin)) for row, coin in enumerate(coins)})
    assert evaluation.cross_validate(model).ranking_error > 30


@pytest.mark.parametrize("kind", [Thesis, Hybrid])
@pytest.mark.parametrize("texts", [[], ["a"], ["a", "a a"], ["x" * 5000, "机 の 🙂", "<!channel>"]])
def test_odd_accounts_get_finite_scores(kind, texts, encoder):
    model = kind(Corpus(texts, encoder.encode(texts) if texts else None), {})
    for row in range(len(texts)):
        model.learn(row, Example(row % 2))
    assert np.isfinite([*model.ranking().rsv, model.explain("never seen").rsv]).all()


def test_the_thesis_weight_is_the_log_odds_ratio_of_smoothed_counts():
    texts = ["oak desk", "oak bed", "oak jobs", "desk jobs"]
    model = Thesis(Corpus(texts), {row: Example(float(row < 2)) for row in range(4)})
    assert model.explain("oak").rsv == pytest.approx(log((2 + 0.4) / 0.5) - log(1.5 / 1.5))


def test_hybrid_judges_an_unseen_word_by_its_meaning(corpus, encoder):
    model = Hybrid(corpus, labeled(range(len(QUERIES))))
    bad, good = (
        model.explain(t, encoder.encode([t])[0]) for t in ("sofa vacancy", "sofa purchase")
    )
    assert bad.rsv < 0 < good.rsv
    assert bad.drivers(Side.EXCLUDE)[0][0] == MEANING


def test_hybrid_lends_a_word_its_weight_when_misspelled():
    model = Hybrid(Corpus(QUERIES), labeled(range(len(QUERIES))))
    assert model.explain("delivry").rsv > model.explain("zzzzzzz").rsv + 0.5


def test_hybrid_scores_a_query_that_has_no_vector_by_its_words(corpus):
    corpus.vectors[0] = 0
    model = Hybrid(corpus, labeled(range(1, len(QUERIES))))
    parts = model.explain(QUERIES[0], corpus.vectors[0])
    assert parts.meaning == 0
    assert parts.rsv == pytest.approx(model.ranking().rsv[0])


def test_hybrid_learns_from_fewer_landmarks_than_queries(corpus, monkeypatch):
    monkeypatch.setattr(hybrid, "LANDMARKS", 8)
    ranking = Hybrid(corpus, labeled(range(0, len(QUERIES), 5))).ranking()
    assert evaluation.ranking_error(WANTED, ranking.rsv) < 5


@pytest.mark.parametrize(("about", "wanted"), [("careers hiring", "jobs"), ("order price", "sale")])
def test_with_no_labels_hybrid_follows_the_about_text(encoder, about, wanted):
    profile = Profile(about, encoder.encode([about])[0])
    rsv = Hybrid(Corpus(QUERIES, encoder.encode(QUERIES), profile), {}).ranking().rsv
    assert evaluation.ranking_error(np.array([wanted in text for text in QUERIES]), rsv) < 20


def test_with_no_labels_hybrid_ranks_the_odd_one_out_last(encoder):
    texts = [*QUERIES, "pizza recipe"]
    assert Hybrid(Corpus(texts, encoder.encode(texts)), {}).ranking().rsv.argmin() == len(QUERIES)


def test_the_background_fades_as_non_relevant_labels_arrive(corpus):
    model = Hybrid(corpus, labeled(np.flatnonzero(WANTED)[:8].tolist()))
    model.lean_on_background(8, 0)
    strong = model.ranking().rsv
    model.lean_on_background(8, 200)
    assert strong.min() < 0 < strong.max()
    assert model.ranking().rsv.mean() > strong.mean()


def test_the_posterior_moves_with_each_vote_and_settles_at_the_exact_mode():
    random = np.random.default_rng(0)
    x = random.normal(size=(300, 6)).astype(np.float32)
    y = random.random(300) < 1 / (1 + np.exp(-x @ np.arange(6) / 3))
    posterior = Posterior(np.zeros(6), dense_size=4)
    for key in range(300):
        features = Features(x[key, :4], np.arange(2), x[key, 4:])
        posterior.update(key, features, Example(float(y[key])))
    exact = LogisticRegression(fit_intercept=False, tol=1e-10).fit(x.astype(float), y).coef_[0]
    assert posterior.mean == pytest.approx(exact, abs=0.4)
    posterior.settle()
    assert posterior.mean == pytest.approx(exact, abs=1e-4)


def test_drivers_are_what_pushed_towards_the_side():
    parts = Explanation((("oak", 0.9), ("jobs", -2.0), ("a", -0.01)), meaning=-1.0, baseline=-3.0)
    assert parts.drivers(Side.EXCLUDE) == [("jobs", -2.0), (MEANING, -1.0)]
    assert parts.drivers(Side.INCLUDE) == [("oak", 0.9)]
    only_for = Explanation((("oak", 0.9),), baseline=-3.0)
    assert only_for.drivers(Side.EXCLUDE) == [("little in its favor", -3.0)]


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 5)), max_size=30))
def test_ranking_error_agrees_with_scikit_learn(pairs):
    truth, scores = map(np.array, zip((True, 1), (False, 2), *pairs, strict=True))
    expected = 100 * (1 - roc_auc_score(truth, scores))
    assert evaluation.ranking_error(truth, scores) == pytest.approx(expected)


def test_calibration_error_is_the_gap_between_chance_and_outcome():
    truth, chance = np.array([True, False, False, False]), np.array([0.9, 0.9, 0.1, 0.1])
    assert evaluation.calibration_error(truth, chance) == pytest.approx((40 + 10) / 2)
