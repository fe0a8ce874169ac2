import warnings
from dataclasses import astuple

import krippendorff
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from adscope.core import agreement

ABSENT = -1


def ratings(rows, classes=3):
    """A row for each item, a column for each rater."""
    table = np.array(rows, dtype=np.int64, ndmin=2)
    item, rater = np.nonzero(table != ABSENT)
    return agreement.Ratings(item, rater, table[item, rater], classes)


def tables(lowest):
    def of_width(raters):
        row = st.lists(st.integers(lowest, 2), min_size=raters, max_size=raters)
        return st.lists(row, min_size=1, max_size=25)

    return st.integers(2, 5).flatmap(of_width).map(np.array)


def peer(function, *arguments, **options):
    """Another library's figure, with its ways of saying undefined turned into None."""
    with warnings.catch_warnings(action="ignore"):
        try:
            value = function(*arguments, **options)
        except ValueError:
            return None
    return pytest.approx(value, abs=1e-9) if np.isfinite(value) else None


def thesis_table(all_yes):
    """400 suggestions with the pair counts of Table 4.2, which leave one number free."""
    yny, nyy = 320 - all_yes, 333 - all_yes
    counts = {
        (1, 1, 1): all_yes,
        (1, 1, 0): 315 - all_yes,
        (1, 0, 1): yny,
        (0, 1, 1): nyy,
        (1, 0, 0): 13 - yny,
        (0, 1, 0): 30 - nyy,
        (0, 0, 1): 37 - nyy,
        (0, 0, 0): 42 - (37 - nyy),
    }
    return ratings([row for row, times in counts.items() for _ in range(times)], classes=2)


@pytest.mark.parametrize("all_yes", [307, 311, 315])
def test_the_thesis_table(all_yes):
    table = thesis_table(all_yes)
    team, pairs = agreement.team(table), agreement.pairs(table)
    assert team.items == 400
    figures = [team.fleiss, team.randolph, team.alpha, team.ac1]
    assert figures == pytest.approx([0.5751, 0.7933, 0.5755, 0.8635], abs=5e-5)
    assert [pair.cohen for pair in pairs] == pytest.approx([0.5989, 0.5478, 0.5822], abs=5e-5)
    assert [pair.scott for pair in pairs] == pytest.approx([0.5975, 0.5430, 0.5814], abs=5e-5)


@given(tables(lowest=0))
def test_fleiss_and_randolph_match_statsmodels(table):
    team, counts = agreement.team(ratings(table)), aggregate_raters(table, n_cat=3)[0]
    assert team.fleiss == peer(fleiss_kappa, counts)
    assert team.randolph == peer(fleiss_kappa, counts, method="randolph")


@given(tables(lowest=ABSENT))
def test_alpha_matches_krippendorff_when_people_skip(table):
    data = np.where(table == ABSENT, np.nan, table).T
    expected = peer(krippendorff.alpha, data, level_of_measurement="nominal")
    assert agreement.team(ratings(table)).alpha == expected


@given(tables(lowest=ABSENT))
def test_pairs_match_the_peers_on_what_both_rated(table):
    present = (table != ABSENT).astype(int)
    pairs = agreement.pairs(ratings(table))
    assert len(pairs) == np.count_nonzero(np.triu(present.T @ present, 1))
    for pair in pairs:
        both = table[:, pair.raters][present[:, pair.raters].all(axis=1)]
        assert pair.items == len(both)
        assert pair.cohen == peer(cohen_kappa_score, *both.T)
        assert pair.scott == peer(fleiss_kappa, aggregate_raters(both, n_cat=3)[0])


def test_every_query_weighs_the_same_however_many_voted():
    team = agreement.team(ratings([[0, 0, 0, 1], [1, 1, ABSENT, ABSENT], [2, *[ABSENT] * 3]]))
    observed, chance = (1 / 2 + 1) / 2, (3 / 8) ** 2 + (5 / 8) ** 2
    assert (team.items, team.observed, team.shares) == (2, observed, (3 / 8, 5 / 8, 0))
    assert team.fleiss == pytest.approx((observed - chance) / (1 - chance))


@pytest.mark.parametrize("rows", [[[]], [[0, ABSENT], [ABSENT, 1]]])
def test_nothing_is_defined_until_two_people_share_an_item(rows):
    assert astuple(agreement.team(ratings(rows))) == (0, (), None, None, None, None, None)
    assert agreement.pairs(ratings(rows)) == []
    assert agreement.intervals(ratings(rows)) == {}
    assert agreement.against_the_rest(ratings(rows), lenient=0) == {}


def test_one_class_leaves_kappa_undefined():
    same = ratings([[1, 1, 1]] * 30)
    team = agreement.team(same)
    assert (team.observed, team.fleiss, team.alpha) == (1, None, None)
    assert "fleiss" not in agreement.intervals(same)


def test_the_interval_matches_a_plain_bootstrap():
    random = np.random.default_rng(1)
    truth = random.integers(3, size=(150, 1))
    table = np.where(random.random((150, 4)) < 0.7, truth, random.integers(3, size=(150, 4)))
    counts = aggregate_raters(table)[0]
    plain = [fleiss_kappa(random.choice(counts, len(counts))) for _ in range(2000)]
    found = agreement.intervals(ratings(table))
    assert found["fleiss"] == pytest.approx(np.percentile(plain, [2.5, 97.5]), abs=0.012)
    assert found == agreement.intervals(ratings(table))


def test_strictness_compares_people_on_the_same_items():
    # The third rater chooses the lenient class least, but only because of what they were shown.
    rows = [[0, 0, ABSENT], [0, 1, ABSENT], [1, ABSENT, 1], [ABSENT, ABSENT, 1]]
    assert agreement.against_the_rest(ratings(rows), lenient=0) == {
        0: pytest.approx((2 / 3, -1 / 3)),
        1: (1 / 2, 1 / 2),
        2: (1, 0),
    }


@pytest.mark.parametrize(
    ("kappa", "word"),
    [(-0.2, "poor"), (-0.001, "slight"), (0.604, "moderate"), (0.606, "substantial")],
)
def test_the_band_fits_the_figure_as_shown(kappa, word):
    assert agreement.band(kappa) == word
