from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adscope.core.errors import AdScopeError
from adscope.core.keywords import candidates, features, terms
from adscope.core.keywords.features import Sheet
from adscope.core.keywords.ranking import Ranker
from adscope.core.keywords.snippets import Snippet
from adscope.core.keywords.study import read_seed


def document(*texts):
    return [Snippet(text, text) for text in texts]


def found(*texts, seed="desk", background=(), **options):
    return {c.text: c for c in candidates.extract(seed, document(*texts), background, **options)}


def test_forms_of_a_word_count_together_and_show_as_the_commonest():
    assert found("The Batteries", "a battery", "of batteries") == {
        "batteries": ("batteries", 3, pytest.approx(3 * log(1.1)))
    }


def test_a_word_that_is_everywhere_weighs_little():
    background = [document("shipping", "shoes"), document("shipping")]
    weighed = found("shipping.", "shipping!", "shipping?", "drawer", background=background)
    assert list(weighed) == ["drawer", "shipping"]
    assert weighed["drawer"].tfidf == pytest.approx(log(3.1))


def test_phrases_are_whole_and_never_cross_punctuation():
    texts = (
        "in los angeles, lamps",
        "at los angeles. lamps",
        "a chest of drawers",
        "the chest of drawers",
    )
    assert set(found(*texts)) == {"los angeles", "lamps", "chest of drawers", "chest", "drawers"}
    assert "los angeles" not in found(*texts, longest=1)


def test_the_seed_numbers_and_addresses_are_no_candidates():
    assert set(found("desks, 2024, best, www.x.test/oak, me@x.test, c++")) == {"c++"}


def test_a_term_is_left_out_if_any_form_is_unwanted():
    assert not found("job.", "job!", "jobs", wanted=lambda text: text != "jobs")


def test_there_are_at_most_four_hundred():
    assert len(found(*(f"word{number}" for number in range(500)))) == 400


@pytest.mark.parametrize("word", ["café", "हिन्दी", "men's", "at&t", "2.5kw", "c#"])
def test_words_stay_whole(word):
    assert terms.clauses(f"({word})") == [[word]]


@given(st.text(max_size=80))
def test_a_mention_is_safe_text_with_its_own_key(text):
    for mention in terms.mentions(text, 3):
        assert not set(mention.text) & set('<>=@!:"`\n\x00')
        assert terms.key(mention.text) == mention.key


@pytest.mark.parametrize("typed", ["", "the of", "?!", "desk " * 11, "x" * 81, "desk\x00"])
def test_a_bad_seed_is_refused(typed):
    with pytest.raises(AdScopeError):
        read_seed(typed)


def test_the_features_of_a_search():
    seed = document("oak desk", "pine desk")
    results = [seed, document("desk desks", "lamp"), document("pizza"), [], None]
    measured = features.of_results("desk", seed, results)
    np.testing.assert_allclose(measured["inverse_tf"], [2 / 4, 2 / 4, 0, 0, np.nan])
    np.testing.assert_allclose(measured["common_urls"], [2 / 4, 0, 0, 0, np.nan])
    same, partly, *rest = measured["snippet_similarity"]
    assert 0 < partly < same == pytest.approx(1)
    np.testing.assert_array_equal(rest, [0, 0, np.nan])


def clustered(clusters=5, size=20):
    """Only the vectors tell the clusters apart."""
    random, count = np.random.default_rng(0), clusters * size
    centres = random.normal(size=(clusters, 32)).repeat(size, axis=0)
    vectors = (20 * (centres + random.normal(0, 0.3, centres.shape))).astype(np.int8)
    measured = {name: random.random(count) for name in features.PAPER}
    return Sheet([f"word{row}" for row in range(count)], measured, vectors)


def test_the_questions_cover_every_kind_and_their_answers_sort_the_rest():
    ranker = Ranker("desk", clustered())
    asked = ranker.questions({}, range(100))
    assert len(set(asked)) == 10
    assert {row // 20 for row in asked} == set(range(5))
    answers = {row: row < 40 for row in asked}
    assert (np.argsort(-ranker.scores(answers))[:40] < 40).mean() > 0.9
    assert not set(ranker.questions(answers, range(100))) & set(asked)


def test_repeats_of_the_seed_leave_room_for_other_words():
    texts = [f"desk model{n}" for n in range(200)] + [f"word{n}" for n in range(200)]
    measured = {"tf": np.ones(400), "tfidf": np.ones(400), "meaning": np.repeat([0.9, 0.6], 200)}
    scores = Ranker("desks", Sheet(texts, measured, np.zeros((400, 0), np.int8))).scores({})
    top = np.argsort(-scores)[:150]
    assert top[0] < 200 <= top[-1]


@given(st.integers(1, 30), st.integers(0, 30), st.lists(st.booleans(), max_size=10))
def test_scores_stay_in_range_however_little_was_measured(size, searched, said):
    sheet = clustered(1, size)
    for name in features.SEARCHED:
        sheet.features[name][searched:] = np.nan
    answers = dict(zip(range(size), said, strict=False))
    ranker = Ranker("desk", sheet)
    scores = ranker.scores(answers)
    assert ((scores >= 0) & (scores <= 1)).all()
    assert len(ranker.questions(answers, range(size))) == min(10, size - len(answers))
