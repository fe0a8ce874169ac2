import pytest
from hypothesis import given
from hypothesis import strategies as st

from adscope.core.consensus import Decision, Dispute, decide, resolve, worth_another_look
from adscope.core.labels import Label, Status
from adscope.core.text import holds_term, normalise

YES, NO, WATCH = Label


@pytest.mark.parametrize(
    ("labels", "quorum", "decision"),
    [
        ([], 1, None),
        ([NO], 1, Decision.NON_RELEVANT),
        ([NO], 2, None),
        ([YES, NO], 1, Decision.SPLIT),
        ([YES, YES, NO, WATCH], 1, Decision.SPLIT),
        ([WATCH, WATCH, NO], 3, Decision.WATCH),
    ],
)
def test_a_strict_majority_decides(labels, quorum, decision):
    assert decide(labels, quorum) is decision


@pytest.mark.parametrize(
    ("facts", "verdict"),
    [
        ({"ruling": NO, "converted": True, "protected": True}, (NO, None)),
        ({"converted": True, "status": Status.EXCLUDED}, (YES, None)),
        ({"decision": Decision.WATCH, "status": Status.ADDED}, (WATCH, None)),
        ({"decision": Decision.SPLIT, "status": Status.ADDED}, (YES, Dispute.SPLIT)),
        ({"status": Status.EXCLUDED}, (NO, None)),
        ({}, (None, None)),
    ],
)
def test_the_first_source_that_applies_wins(facts, verdict):
    nothing = dict.fromkeys(["ruling", "converted", "decision", "status", "protected"])
    assert resolve(**nothing | facts) == verdict


@pytest.mark.parametrize(
    ("cost", "before", "due"), [(0, 0, False), (1, 0.4, False), (2, 0, True), (19, 10, False)]
)
def test_a_watched_query_must_both_double_and_grow_by_a_click(cost, before, due):
    assert worth_another_look(cost, before, average_click=2) is due


@given(st.text())
def test_normalising_twice_changes_nothing(text):
    assert normalise(normalise(text)) == normalise(text)


@pytest.mark.parametrize(
    ("query", "term", "held"),
    [
        ("www.acme.com login", "acme", True),
        ("acme's desks", "acme", True),
        ("oak-co sale", "oak co", True),
        ("green card", "car", False),
        ("トヨタ中古車", "トヨタ", True),
    ],
)
def test_protected_terms_are_whole_words(query, term, held):
    assert holds_term(query, [term]) is held
