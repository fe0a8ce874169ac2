from collections import Counter
from unittest import mock

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy import stats

from adscope.core.labels import Match, Side
from adscope.core.matching import Negative
from adscope.core.phrases import cover
from adscope.core.phrases.evidence import Account
from adscope.core.phrases.forms import other_forms
from adscope.core.phrases.ngrams import Ngrams
from adscope.core.phrases.significance import Tables, false_discovery_rates
from tests.matching import blocks

queries = st.lists(st.lists(st.sampled_from("abc"), max_size=5).map(" ".join), max_size=8)


def jaccard(texts, phrase):
    """Slide the phrase along each query: full agreements over agreements in any place."""
    agreements = Counter()
    for words in map(str.split, texts):
        padded = [None, None, *words, None, None]
        for start in range(len(words) + 2):
            agreements[sum(a == b for a, b in zip(phrase, padded[start:], strict=False))] += 1
    return agreements[len(phrase)] / (agreements.total() - agreements[0])


@example(texts=["a a a"], least=3)
@given(texts=queries, least=st.integers(1, 3))
@mock.patch("adscope.core.phrases.ngrams.CHUNK", 3)
def test_jaccard_scores_and_holders_agree_with_counting_by_hand(texts, least):
    ngrams = Ngrams(texts, least)
    split = [text.split() for text in texts]
    seen = Counter(
        " ".join(w[n : n + k]) for w in split for k in (1, 2, 3) for n in range(len(w) - k + 1)
    )
    assert sorted(map(ngrams.text, range(len(ngrams.jaccard)))) == sorted(
        text for text in seen if seen[text] >= least
    )
    sums = ngrams.total(np.arange(len(texts)))
    for number, score in enumerate(ngrams.jaccard):
        text = ngrams.text(number)
        assert score == pytest.approx(jaccard(texts, text.split()))
        holders = [n for n, each in enumerate(texts) if blocks(Negative(text, Match.PHRASE), each)]
        assert ngrams.rows(number).tolist() == holders
        assert sums[number] == sum(holders)


def test_a_phrase_keeps_its_periods_and_holds_the_spelling_without():
    ngrams = Ngrams(["u.s jobs", "us jobs?", "jobs"], min_occurrences=2)
    held = {ngrams.text(n): ngrams.rows(n).tolist() for n in range(len(ngrams.jaccard))}
    assert held == {"u.s": [0, 1], "jobs": [0, 1, 2], "u.s jobs": [0, 1]}


@given(st.lists(st.integers(0, 40), min_size=4, max_size=4))
def test_the_tests_agree_with_scipy(cells):
    a, b, c, d = cells
    tables, table = Tables(np.array([a]), np.array([a + b]), a + c, sum(cells)), [[a, b], [c, d]]
    assert tables.fisher()[0] == pytest.approx(stats.fisher_exact(table, "greater").pvalue)
    large = sum(cells) and stats.contingency.expected_freq(table).min() >= 5
    test = stats.chi2_contingency(table, correction=False) if large else stats.fisher_exact(table)
    assert tables.chi_square()[0] == pytest.approx(test.pvalue)


def test_q_values_allow_for_the_phrases_tested_and_no_others():
    p_values = np.array([0.01, 0.04, 1.0, 0.03, 0.5])
    tested = p_values < 1
    q_values = false_discovery_rates(p_values, tested)
    assert q_values[tested] == pytest.approx(stats.false_discovery_control(p_values[tested]))
    assert q_values[2] == 1


@pytest.mark.parametrize(
    ("one", "other"), [("stock", "stocks"), ("tool box", "tool boxes"), ("ladies hat", "lady hat")]
)
def test_forms_go_both_ways(one, other):
    assert other in other_forms(one)
    assert one in other_forms(other)


def test_look_alikes_are_not_forms():
    assert "planes" not in other_forms("plan")
    assert "i" not in other_forms("is")


def picked(chances, cost=None, side=Side.EXCLUDE):
    texts, probability = list(chances), np.array(list(chances.values()))
    nobody = np.zeros(len(texts), bool)
    spend = np.array([(cost or {}).get(text, 0.0) for text in texts])
    rsv = np.log(probability / (1 - probability))
    account = Account(texts, spend, spend * np.nan, nobody, nobody, rsv, probability)
    ngrams = Ngrams(texts, cover.MIN_QUERIES)
    values = cover.query_values(account, side)
    everything = np.ones(len(ngrams.jaccard), bool)
    picks = cover.cover(account, ngrams, side, values, eligible=everything, allowed=bool, limit=9)
    return [pick.text for pick in picks]


GOOD = {f"good{n}": 0.9 for n in range(6)}


def test_each_phrase_adds_something():
    assert picked(GOOD | {"a night jobs": 0.1, "b night jobs": 0.1, "jobs c": 0.1}) == ["jobs"]


def test_money_breaks_a_tie_either_way():
    chances = GOOD | dict.fromkeys(["a jobs", "b jobs", "c diy", "d diy"], 0.1)
    assert picked(chances, {"c diy": 9}) == ["diy", "jobs"]
    assert picked(chances, {"a jobs": 9}) == ["jobs", "diy"]


def test_the_model_steers_a_phrase_away_from_a_likely_customer():
    chances = GOOD | {"a free plans": 0.1, "b free plans": 0.1, "free delivery": 0.95}
    assert picked(chances)[0] in ("plans", "free plans")
    assert "free" not in picked(chances)


def test_a_mostly_relevant_account_does_not_lower_the_bar():
    assert picked({f"good{n}": 0.99 for n in range(99)} | {"a x": 0.55, "b x": 0.55}) == []


def test_a_keyword_is_something_that_people_search_for():
    good = ["oak desk", "oak desk for two", "oak desk for sale", "shelf for two", "bed for one"]
    assert (
        picked(dict.fromkeys(good, 0.9) | dict.fromkeys("xyz", 0.1), side=Side.INCLUDE)[0]
        == "oak desk"
    )


@pytest.mark.parametrize(
    ("texts", "phrases"),
    [
        (["a desk", "buy a bed"], []),
        (["size x", "x ray"], []),
        (["rest of the day", "top of the range"], []),
        (["what is oak", "what is elm"], ["what is"]),
        (["jobs in york", "jobs in hull"], ["jobs"]),
        (["flat pack bed", "red flat pack"], ["flat pack"]),
    ],
)
def test_an_exclusion_is_neither_filler_nor_a_fragment(texts, phrases):
    assert picked(GOOD | dict.fromkeys(texts, 0.1)) == phrases


@pytest.mark.parametrize(
    ("texts", "phrases"),
    [
        (["is oak", "how hard is oak", "is oak dear"], []),
        (["solid oak desk lamp", "red solid oak desk lamp"], []),
        (["oak desk for two", "oak desk for one"], ["oak desk"]),
    ],
)
def test_a_keyword_is_whole(texts, phrases):
    chances = dict.fromkeys(texts, 0.9) | dict.fromkeys("xyz", 0.1)
    assert picked(chances, side=Side.INCLUDE) == phrases


def test_a_phrase_is_spelled_as_its_own_queries_are():
    ngrams = Ngrams(["20 desks", "web 2.0 jobs", "what is web 2.0"], min_occurrences=2)
    assert "web 2.0" in map(ngrams.text, range(len(ngrams.jaccard)))
