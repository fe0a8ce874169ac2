import threading
import time
from dataclasses import replace

import pytest

from adscope.core.errors import AdScopeError
from adscope.core.models.corpus import Corpus
from adscope.sources.search import own, providers
from adscope.sources.search.providers import Brave, SearXNG
from adscope.sources.search.web import Web
from tests.search import GOOD, KEY, QUERIES, FakeSearch, Ledger, use


@pytest.fixture
def server():
    with FakeSearch() as fake:
        yield fake


def web(server, kind=Brave, **changes):
    provider = replace(kind(server.url, 100, 1000, KEY), **changes)
    return Web(provider, Ledger(provider.budget))


def test_own_terms_are_found_by_words_and_by_meaning(encoder, monkeypatch):
    monkeypatch.setattr(own, "_CHUNK", 7)
    source = own.OwnSearches(Corpus(QUERIES, encoder.encode(QUERIES)), encoder.encode)
    texts = [snippet.text for snippet in source.document("furniture")]
    assert "furniture" in texts[0]
    assert "oak sofa" in texts
    assert "pizza recipe" not in texts
    assert {each.text for each in source.search(["pizza"])["pizza"]} == set(QUERIES[-2:])


def test_own_terms_are_found_by_their_stems_without_vectors(encoder):
    source = own.OwnSearches(Corpus(QUERIES), encoder.encode)
    assert [each.text for each in source.document("pizzas")] == ["pizza recipe"]
    with pytest.raises(AdScopeError, match="None of your search terms"):
        source.document("yoga")


@pytest.mark.parametrize("kind", [Brave, SearXNG])
def test_paging_stops_when_nothing_is_new(server, kind):
    assert len(web(server, kind).document("furniture")) == 32
    assert len(server.requests) <= 7


def test_brave_is_never_asked_past_its_last_page(server):
    server.pages = [(str(n), "Desk", "<b>oak</b> &amp; pine") for n in range(500)]
    source = web(server, budget=500)
    found = source.document("desk")
    assert (len(found), found[0].text, source.notes) == (200, "Desk | oak & pine", [])


def test_a_seed_carries_no_commands_and_searxng_gets_no_key(server):
    web(server, SearXNG).document("!!furniture")
    assert {(each["q"], each["key"]) for each in server.requests} == {("furniture", None)}


def test_requests_overlap(server):
    together = threading.Barrier(4, timeout=5)
    server.trouble = lambda *_: together.wait() and None
    assert len(web(server).search(GOOD[:4])) == 4


def test_requests_keep_to_the_rate(server):
    started = time.monotonic()
    web(server, rate=20).search(GOOD)
    assert all(at - started >= number / 20 for number, at in enumerate(server.times))


def test_a_429_is_waited_out_and_paid_for(server):
    server.trouble = lambda n, _: (429, {"X-RateLimit-Reset": "1, 9000"}, "") if n == 1 else None
    source = web(server, budget=2)
    assert list(source.search(["oak"])) == ["oak"]
    assert server.times[1] - server.times[0] >= 1
    assert (source.search(["pine"]), source.notes) == ({}, [])


@pytest.mark.parametrize(
    ("kind", "answer", "said", "requests"),
    [
        (SearXNG, (403, {}, ""), "search.formats", 1),
        (Brave, (403, {}, ""), "ADSCOPE_SEARCH_KEY", 1),
        (Brave, (302, {"Location": "/elsewhere"}, ""), "ADSCOPE_SEARCH_URL", 1),
        (Brave, (429, {"Retry-After": "3600"}, ""), "429", 1),
        (Brave, (503, {}, ""), "failed .503", 2),
        (Brave, (200, {}, {}), "found nothing", 1),
        (Brave, (200, {}, "<html>"), "other than results", 2),
        (Brave, (200, {}, {"web": {"results": [1]}}), "other than results", 2),
        (SearXNG, (200, {}, []), "other than results", 2),
        (SearXNG, (200, {}, {"results": [], "unresponsive_engines": [["x"]]}), "not answer", 2),
    ],
)
def test_a_failed_seed_says_why_and_spends_little(server, kind, answer, said, requests):
    server.trouble = lambda *_: answer
    with pytest.raises(AdScopeError, match=said):
        web(server, kind).document("furniture")
    assert len(server.requests) == requests


def test_a_time_out_loses_one_search_and_says_so(server, monkeypatch):
    monkeypatch.setattr(providers, "TIMEOUT_SECONDS", 0.5)
    over = threading.Event()
    server.trouble = lambda _, asked: asked["q"] == "oak" and over.wait(5) and None
    source = web(server)
    assert list(source.search(["oak", "pine"])) == ["pine"]
    over.set()
    assert "took too long to answer. With 1 search lost" in source.notes[0]


def test_a_provider_that_keeps_failing_is_left_alone(server):
    server.trouble = lambda *_: (500, {}, "")
    source = web(server)
    assert source.search([f"term{n}" for n in range(100)]) == {}
    assert len(server.requests) < 15
    assert "stopped searching early" in source.notes[0]


@pytest.mark.parametrize(
    ("provider", "settings", "named"),
    [
        ("bing", {}, "ADSCOPE_SEARCH must"),
        ("brave", {"key": ""}, "_KEY"),
        ("brave", {"key": "two\nlines"}, "_KEY"),
        ("searxng", {"url": ""}, "_URL"),
        ("searxng", {"url": "file:///pages"}, "_URL"),
        ("searxng", {"budget": "lots"}, "_BUDGET"),
        ("searxng", {"budget": 0}, "_BUDGET"),
        ("searxng", {"rate": 0}, "_RATE"),
    ],
)
def test_a_bad_setting_is_named(server, monkeypatch, provider, settings, named):
    use(monkeypatch, provider, **{"url": server.url} | settings)
    with pytest.raises(AdScopeError, match=named):
        providers.from_environment()
