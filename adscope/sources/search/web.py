"""Spending a budget of web searches on one seed, side by side and within the rate limit."""

import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from adscope.core.errors import AdScopeError
from adscope.core.keywords import terms
from adscope.core.keywords.snippets import Document, Snippet
from adscope.core.progress import Progress
from adscope.core.wording import counted
from adscope.sources.search.providers import Provider, RefusedError, SearchError, TooFastError

SEED_RESULTS = 400
SIDE_BY_SIDE = 8
# The most of the budget that goes on the seed's own pages, and on the background.
_SEED_SHARE = 0.2
_BACKGROUND_SHARE = 0.1
_PAGES_AT_ONCE = 3
_FAILURES_IN_A_ROW = 5
_LONGEST_WAIT = 15
# The paper takes IDF from its other seeds. These stand for them, and show up the words that any
# shop's page has, such as "free shipping".
_OTHER_SUBJECTS = (
    "shoes", "insurance", "camera", "hotel", "garden", "school", "jewelry", "printer", "tire",
    "coffee", "toy", "mortgage", "perfume", "guitar", "dentist", "lamp", "book", "bicycle",
    "plumber", "watch",
)  # fmt: skip


class Ledger(Protocol):
    """What outlives the process: the requests spent, and the pages that may be kept."""

    def spend(self) -> bool:
        """Count one request, before it is sent. False if the budget has none left."""

    def recall(self, query: str, number: int) -> list[Snippet] | None: ...

    def keep(self, query: str, number: int, page: list[Snippet]) -> None: ...


class _Pace:
    """Spaces out a process's requests to one provider, whichever seeds they are for."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._next = 0.0

    def wait(self, interval: float) -> None:
        with self._turn:
            while (early := self._next - time.monotonic()) > 0:
                time.sleep(early)
            self._next = time.monotonic() + interval

    def hold(self, seconds: float) -> None:
        self._next = max(self._next, time.monotonic() + seconds)


_paces: dict[str, _Pace] = defaultdict(_Pace)


class Web:
    """Serves one seed. Afterwards, `notes` says what went wrong, if anything did."""

    def __init__(self, provider: Provider, ledger: Ledger, progress: Progress = lambda _: None):
        self._provider, self._ledger, self._progress = provider, ledger, progress
        self._pace = _paces[provider.url]
        self._interval = 1 / provider.rate
        self._failures: list[SearchError] = []
        self._in_a_row = 0
        self._given_up = False

    @property
    def notes(self) -> list[str]:
        if not self._failures:
            return []
        lost = counted(len(self._failures), "search", "searches")
        stopped = " AdScope stopped searching early." * self._given_up
        return [f"{self._failures[-1]}{stopped} With {lost} lost, this list rests on less."]

    def document(self, seed: str) -> Document:
        # Only its words go out, because SearXNG reads `!name` and `:name` as commands.
        query = " ".join(word for clause in terms.clauses(seed) for word in clause)
        last = min(self._provider.last_page, max(int(self._provider.budget * _SEED_SHARE), 1))
        found: dict[str, Snippet] = {}
        numbers = range(1, 2)
        while numbers and len(found) < SEED_RESULTS:
            has_more = False
            for page in self._pages([(query, number) for number in numbers]):
                if page is not None:
                    # Neither provider marks the last page, and pages may overlap.
                    has_more = any(snippet.url not in found for snippet in page)
                    found |= {snippet.url: snippet for snippet in page}
            self._progress(f"Read {counted(len(found), 'result')} for the seed")
            numbers = range(numbers.stop, min(numbers.stop + _PAGES_AT_ONCE * has_more, last + 1))
        if found:
            return list(found.values())[:SEED_RESULTS]
        if not self._failures:
            raise AdScopeError(
                f"{self._provider.name} found nothing for “{seed}”. Try another seed."
            )
        error = self._failures[-1]
        raise error if isinstance(error, RefusedError) else SearchError(f"{error} Try again later.")

    def background(self) -> list[Document]:
        subjects = _OTHER_SUBJECTS[: int(self._provider.budget * _BACKGROUND_SHARE)]
        pages = self._pages([(subject, 1) for subject in subjects])
        return [page for page in pages if page]

    def search(self, terms: Sequence[str]) -> dict[str, Document]:
        found: dict[str, Document] = {}
        # In small runs, so that the budget's last requests go to the best terms left.
        for start in range(0, len(terms), 2 * SIDE_BY_SIDE):
            some = terms[start : start + 2 * SIDE_BY_SIDE]
            pages = zip(some, self._pages([(term, 1) for term in some]), strict=True)
            if new := {term: page for term, page in pages if page is not None}:
                found |= new
                self._progress(f"Looked up {counted(len(found), 'candidate')}")
        return found

    def _pages(self, wanted: Sequence[tuple[str, int]]) -> list[list[Snippet] | None]:
        """None for a page that failed or that the budget does not cover."""
        with ThreadPoolExecutor(SIDE_BY_SIDE, "search") as pool:
            return list(pool.map(lambda each: self._page(*each), wanted))

    def _page(self, query: str, number: int) -> list[Snippet] | None:
        may_store = self._provider.may_store
        if may_store and (kept := self._ledger.recall(query, number)) is not None:
            return kept
        page = self._request(query, number)
        if may_store and page is not None:
            self._ledger.keep(query, number, page)
        return page

    def _request(self, query: str, number: int) -> list[Snippet] | None:
        """Tries twice, and pays for both."""
        failure = None
        for _ in range(2):
            if self._given_up or not self._ledger.spend():
                break
            interval = self._interval
            self._pace.wait(interval)
            if self._given_up:
                break
            try:
                page = self._provider.page(query, number)
            except SearchError as error:
                failure = error
                self._react(error, interval)
            else:
                self._in_a_row = 0
                return page
        if failure:
            self._failures.append(failure)
        return None

    def _react(self, error: SearchError, interval: float) -> None:
        self._in_a_row += 1
        hopeless = isinstance(error, RefusedError) or self._in_a_row >= _FAILURES_IN_A_ROW
        if isinstance(error, TooFastError):
            hopeless |= error.wait > _LONGEST_WAIT
            if not hopeless:
                self._pace.hold(error.wait)
                # Plans count by the second, and none allows less than one request in it.
                self._interval = max(self._interval, min(4 * interval, 1.05))
        self._given_up |= hopeless
