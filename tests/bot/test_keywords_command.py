import json

import pytest
from sqlalchemy import func, select

from adscope.core.labels import Match, Side
from adscope.db.tables.keywords import SearchPageRow
from adscope.services import phrase_decisions
from adscope.services.phrase_log import PhraseState, Term
from tests.reports import download, take
from tests.search import BAD, GOOD, KEY, QUERIES, FakeSearch, real_searx, use
from tests.team import MIA


@pytest.fixture
def account(db, scope):
    take(db, scope, download(*(f"{text},Shop,Main,None,1,2,0" for text in QUERIES)))


@pytest.fixture
def server():
    with FakeSearch() as fake:
        yield fake


@pytest.fixture
def ranked(adscope):
    def ranked(seed="furniture"):
        result = adscope("keywords", seed, "--json", "--limit", 400)
        assert result.exit_code == 0, result.stderr
        return {each["keyword"]: each for each in json.loads(result.stdout)}

    return ranked


def test_it_ranks_with_no_set_up(account, ranked, adscope):
    found = ranked()
    scores = [each["score"] for each in found.values()]
    assert scores == sorted(scores, reverse=True)
    assert {"sofa", "oak sofa", "oak furniture"} <= set(found)
    assert not {"pizza", "furniture"} & set(found)
    measured = ("tf", "tfidf", "inverse_tf", "snippet_similarity", "common_urls", "meaning", "rsv")
    assert all(found["sofa"][name] is not None for name in measured)
    lines = adscope("keywords", "furniture", "--limit", 3).stdout.splitlines()
    assert [line.split(",")[0] for line in lines] == ["keyword", *list(found)[:3]]


def test_live_blocked_and_refused_terms_are_left_out(db, scope, account, ranked):
    gone = {"oak sofa", "pine sofa", "bench", "oak bench", "walnut stool", "oak bed", "pine bed"}
    assert gone <= set(ranked())
    take(db, scope, b"Negative keyword,Campaign\nbench,Shop\n")
    rows = ("oak sofas,Shop,Main,Added,1,2,0", "pine sofa,Shop,Main,Excluded,1,2,0")
    take(db, scope, download(*rows, dates="April 1, 2026 - April 30, 2026"))
    for text, side, state in (
        ("stool", Side.EXCLUDE, PhraseState.ACCEPTED),
        ("oak bed", Side.INCLUDE, PhraseState.ACCEPTED),
        ("pine bed", Side.INCLUDE, PhraseState.DISMISSED),
    ):
        phrase_decisions.decide(db, scope.id, [Term(text, Match.PHRASE, side)], state, MIA)
    left = set(ranked())
    assert not gone & left
    assert "walnut bed" in left


def test_answers_in_a_terminal_are_kept(account, ranked, adscope):
    result = adscope("keywords", "furniture", "--ask", input="y\nn\ns\nq\n")
    yes, no, skipped = (line.split(":")[0].strip() for line in result.stderr.splitlines()[-4:-1])
    assert result.stdout.splitlines()[1] == f"{yes},1.0"
    found = ranked()
    assert found[yes]["confirmed"]
    assert not found[skipped]["confirmed"]
    assert no not in found
    assert no not in ranked("desk")


def test_without_the_encoder_it_still_ranks_and_says_so(scope, adscope, tmp_path, request):
    assert adscope("config", f"encoder={tmp_path}").exit_code == 0
    request.getfixturevalue("account")
    result = adscope("keywords", "furniture", "--json")
    assert "ranked without their meaning" in result.stderr
    assert "oak furniture" in [each["keyword"] for each in json.loads(result.stdout)]


def test_the_thesis_model_gets_a_search_by_meaning_too(scope, adscope, ranked, request):
    adscope("config", "model=thesis")
    request.getfixturevalue("account")
    assert "oak sofa" in ranked()


def test_an_empty_scope_is_explained(scope, adscope):
    result = adscope("keywords", "furniture", "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "Import a report first" in result.stderr


def test_with_a_real_search_server(scope, ranked, adscope, monkeypatch, tmp_path):
    with real_searx(tmp_path) as url:
        use(monkeypatch, "searxng", url)
        found = ranked()
        assert "found nothing" in adscope("keywords", "yoga").stderr
    assert found["solid"]["tf"] == 27  # Over three pages.
    assert found["table"]["common_urls"] > found["jobs"]["common_urls"] > 0
    assert min(found[good]["score"] for good in GOOD) > max(found[bad]["score"] for bad in BAD)


def test_the_budget_is_stated_kept_and_spent_on_the_best(scope, adscope, server, monkeypatch):
    use(monkeypatch, "brave", server.url, budget=20)
    result = adscope("keywords", "furniture", "--json")
    assert "at most 20 requests" in result.stderr.splitlines()[0]
    assert KEY not in result.output
    assert len(server.requests) == 20
    searched, rest = [], []
    for each in json.loads(result.stdout):
        (rest if each["common_urls"] is None else searched).append(each["meaning"])
    assert min(searched) >= max(rest)


@pytest.mark.parametrize(("provider", "kept"), [("searxng", True), ("brave", False)])
def test_pages_are_kept_only_where_allowed(db, scope, ranked, server, monkeypatch, provider, kept):
    use(monkeypatch, provider, server.url)
    first, spent = ranked(), len(server.requests)
    assert (ranked(), len(server.requests)) == (first, spent)
    ranked("oak")
    assert [each["q"] for each in server.requests].count("shoes") == (1 if kept else 2)
    with db.read() as session:
        assert bool(session.scalar(select(func.count()).select_from(SearchPageRow))) is kept


def test_a_cut_off_search_gives_less_and_says_so(scope, adscope, server, monkeypatch):
    use(monkeypatch, "brave", server.url)
    server.trouble = lambda number, _: (429, {"Retry-After": "9000"}, "") if number > 20 else None
    result = adscope("keywords", "furniture", "--json")
    assert json.loads(result.stdout)
    assert "(429). AdScope stopped searching early" in result.stderr
    server.trouble = lambda *_: None
    assert "429" not in adscope("keywords", "furniture").stderr
