import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adscope.core.labels import Match
from adscope.core.matching import Blocklist, Broker, Lookout, Negative
from adscope.core.text import normalise
from tests.matching import blocks

SIXTEEN = " ".join(f"w{n}" for n in range(16))


@pytest.mark.parametrize(
    ("text", "query", "blocking"),
    [
        ("used bike", "Used  Bike", "broad phrase exact"),
        ("used bike", "used bike shop", "broad phrase"),
        ("used bike", "bike used", "broad"),
        ("used bike", "used road bike", "broad"),
        ("used bike", "used bikes", ""),
        ("car", "green card", ""),
        ("stock", "solar stocks to buy", ""),
        ("resume", "résumé", ""),
        ("r & b", "r and b", ""),
        ("st. louis", "st louis", "broad phrase exact"),
        ("st louis", "st. louis", "broad phrase exact"),
        ("c++", "c", ""),
        ("c", "c++", ""),
        ("c++", "learn c++", "broad phrase"),
        ("+used +bike", "used bike", "broad phrase exact"),
        ("bike -used", "bike", "broad phrase exact"),
        ("OR bike", "bike", "broad phrase exact"),
        ("site:example.com bike", "bike", "broad phrase exact"),
        ("jobs", "jobs, leeds?", "broad phrase"),
        ("jobs", f"{SIXTEEN} jobs", ""),
        ("w15", f"{SIXTEEN} jobs", "broad phrase"),
        ("", "anything", ""),
        ("-used", "used", ""),
        ("...", "?", ""),
        ("काम", "कम", ""),
    ],
)
def test_googles_rules(text, query, blocking):
    assert {m for m in Match if blocks(Negative(text, m), query)} == set(blocking.split())


@pytest.mark.parametrize(
    ("text", "query"), [("c++", "c"), ("c", "c++"), ("r b", "r & b"), ("jobs", f"{SIXTEEN} jobs")]
)
def test_microsoft_drops_symbols_and_reads_the_whole_query(text, query):
    assert blocks(Negative(text, Match.PHRASE), query, Broker.MICROSOFT)
    assert not blocks(Negative(text, Match.PHRASE), query)


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("e-bike", "e bike"),
        ("bike", "e-bike"),
        ("ebike", "e-bike"),
        ("mens", "men’s"),
        ("men", "men's"),
        ("acme", "acme.com"),
        ("us e bike", "u.s. e-bike"),
        ("r&b", "r & b"),
        ("isik", "ısık"),
        ("無料", "無料講座"),
    ],
)
def test_a_safety_check_covers_what_the_broker_leaves_unsaid(text, query):
    negative = Negative(text, Match.PHRASE)
    assert not blocks(negative, query)
    assert Lookout([query]).endangered_by(negative) == [query]


@pytest.mark.parametrize(
    ("text", "query"),
    [("c++", "c"), ("c", "c++"), ("resume", "résumé"), ("car", "card"), ("", "a")],
)
def test_a_safety_check_keeps_the_differences_that_google_states(text, query):
    assert Lookout([query]).endangered_by(Negative(text, Match.PHRASE)) == []


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("[Used Bike]", Negative("used bike", Match.EXACT)),
        ("“used bike”", Negative("used bike", Match.PHRASE)),
        ("used bike", Negative("used bike", Match.BROAD)),
        ("men's", Negative("men's", Match.PHRASE)),
    ],
)
def test_notation(typed, expected):
    assert Negative.parse(typed) == expected
    assert Negative.parse(str(expected)) == expected


texts = st.text("ab .+-&'é", max_size=8).map(normalise)
negatives = st.builds(Negative, texts, st.sampled_from(Match))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(negatives, max_size=6, unique=True), texts, st.sampled_from(Broker))
def test_the_indexes_miss_nothing(many, query, broker):
    expected = {negative for negative in many if blocks(negative, query, broker)}
    assert sorted(Blocklist(many, broker).blocking(query)) == sorted(expected)
    assert all(Lookout([query], broker).endangered_by(negative) for negative in expected)


@pytest.mark.parametrize("typed", ["'free desk'", "‘free desk’"])
def test_single_quotes_make_a_phrase_too(typed):
    assert Negative.parse(typed) == Negative("free desk", Match.PHRASE)
