import pytest

from adscope.core.labels import Match, Side
from adscope.core.matching import Broker
from adscope.core.safety import refusal


@pytest.mark.parametrize(
    ("text", "google", "microsoft"),
    [
        ("oak desk", True, True),
        ("men's café", True, True),
        ("कुर्सी 無料", True, True),
        ("c++ course", True, False),
        ("b&q desk", True, False),
        ("st. louis", True, False),
        ("e-bike", True, False),
        ("5* desk", True, False),
        ("a" * 80, True, True),
        ("a" * 81, False, True),
        ("a" * 101, False, False),
        (" ".join("a" * 10), True, True),
        (" ".join("a" * 11), False, False),
        ("desk -oak", False, False),
        ("site:example.com desk", False, False),
        ("or desk", False, False),
        ("+desk", False, False),
        ("a+b", False, False),
        ("=1", False, False),
        ("@desk", False, False),
        ('36" desk', False, False),
        ("[desk]", False, False),
        ("desk, oak", False, False),
        ("desk 😀", False, False),
        ("de\u200bsk", False, False),
        ("...", False, False),
        ("", False, False),
    ],
)
def test_which_negatives_a_broker_takes_as_written(text, google, microsoft):
    taken = [not refusal(text, Match.EXACT, Side.EXCLUDE, broker) for broker in Broker]
    assert taken == [google, microsoft]


def test_rules_that_depend_on_the_kind():
    assert refusal("5* desk", Match.EXACT, Side.INCLUDE)
    assert refusal("oak desk", Match.BROAD, Side.EXCLUDE, Broker.MICROSOFT)
    assert not refusal("oak desk", Match.BROAD, Side.INCLUDE, Broker.MICROSOFT)
