import doctest

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adscope.core import ted, twins
from adscope.core.labels import Example, Side
from adscope.core.models.corpus import Corpus, Profile
from adscope.core.models.hybrid import Hybrid
from adscope.core.models.thesis import Thesis
from adscope.core.selection import select
from adscope.core.settings import SELECTIONS
from tests.encoders import QUERIES, WANTED

LABELS = {row: Example(float(WANTED[row])) for row in range(6)}
POOL = np.arange(6, len(QUERIES))
ROWS = st.integers(0, len(QUERIES) - 1)


@pytest.fixture(scope="module")
def corpus(encoder):
    return Corpus(QUERIES, encoder.encode(QUERIES))


def pane(chosen, side):
    return [choice.row for choice in chosen if choice.side is side]


@pytest.mark.parametrize("kind", [Thesis, Hybrid])
@pytest.mark.parametrize("method", SELECTIONS)
@given(size=ROWS, labels=st.dictionaries(ROWS, st.sampled_from([Example(0), Example(1)])))
def test_every_batch_is_the_upper_and_lower_half_of_its_picks(corpus, kind, method, size, labels):
    model = kind(corpus, labels)
    ranking, chosen = model.ranking(), select(model, np.arange(size), method)
    upper, lower = pane(chosen, Side.INCLUDE), pane(chosen, Side.EXCLUDE)
    assert len({*upper, *lower} & set(range(size))) == len(chosen) == min(size, 20)
    assert abs(len(upper) - len(lower)) <= 1
    assert (np.diff(ranking.rsv[upper + lower[::-1]]) <= 0).all()
    for row, side, close_call in chosen:
        assert close_call == ((ranking.rsv[row] > ranking.threshold) != (side is Side.INCLUDE))


def test_extremes_are_the_top_and_bottom_ten(corpus):
    model = Hybrid(corpus, LABELS)
    ranked = POOL[np.argsort(model.ranking().rsv[POOL])].tolist()
    chosen = select(model, POOL, "extremes")
    assert pane(chosen, Side.EXCLUDE) == ranked[:10]
    assert pane(chosen, Side.INCLUDE) == ranked[:-11:-1]


def test_informative_asks_about_less_certain_queries_than_extremes(corpus):
    model = Hybrid(corpus, LABELS)
    sureness = {
        method: np.abs(model.ranking().rsv[[c.row for c in select(model, POOL, method)]]).mean()
        for method in ("informative", "extremes")
    }
    assert sureness["informative"] < sureness["extremes"]


def test_money_brings_a_query_into_a_balanced_batch(corpus):
    model = Hybrid(corpus, LABELS)
    for row in np.setdiff1d(POOL, [choice.row for choice in select(model, POOL, "balanced")])[:5]:
        stakes = 1000.0 * (np.arange(len(QUERIES)) == row)
        assert row in [choice.row for choice in select(model, POOL, "balanced", stakes)]


@pytest.mark.parametrize("kind", [Thesis, Hybrid])
def test_near_duplicates_do_not_crowd_a_pane(kind):
    copies = ["buy oak sofa", "oak sofa buy", "buy oak sofas", "sofa oak buy", "buy oak sofa!"]
    texts = [*QUERIES, *copies]
    stakes = 50.0 * np.isin(texts, copies)
    chosen = select(kind(Corpus(texts), LABELS), np.arange(6, len(texts)), "balanced", stakes)
    assert sum(texts[choice.row] in copies for choice in chosen) == 1


def test_a_protected_term_is_not_put_up_for_exclusion():
    def excluded(*protected):
        model = Thesis(Corpus(QUERIES, profile=Profile(protected=protected)), LABELS)
        return " ".join(QUERIES[row] for row in pane(select(model, POOL, "balanced"), Side.EXCLUDE))

    assert "jobs" in excluded()
    assert "jobs" not in excluded("jobs")


def test_each_ted_pick_removes_the_most_variance():
    points = np.random.default_rng(0).normal(size=(12, 4))
    kernel, noise = points @ points.T, 0.3

    def variance_left(asked):
        known = kernel[np.ix_(asked, asked)] + noise * np.eye(len(asked))
        return np.trace(kernel - kernel[:, asked] @ np.linalg.solve(known, kernel[asked]))

    expected = []
    for _ in range(12):
        rest = set(range(12)) - set(expected)
        expected.append(min(rest, key=lambda item: variance_left([*expected, item])))
    assert ted.Design(kernel, noise).pick(99) == expected
    assert doctest.testmod(ted) == (0, 2)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("oak desk", "desks, oak", True),
        ("book case", "bookcase", True),
        ("oak wardrobe", "oak wardorbe", True),
        ("oak wardrobe", "oak wardrob", True),
        ("crm", "free crm", False),
        ("c course", "c++ course", False),
        ("model 100200", "model 100300", False),
        ("oak desk", "oak deck", False),
        ("?", "!", False),
    ],
)
def test_twins_differ_only_in_spelling(one, other, same):
    assert list(twins.across([one], [other])) == [(0, 0)] * same
