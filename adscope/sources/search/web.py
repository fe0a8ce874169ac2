"""Spending a budget of web searches on one seed, side by side and within the rate limit."""

import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ALL_COMPLETED, FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Protocol

from adscope.core.errors import AdScopeError
from adscope.core.keywords import terms
from adscope.core.keywords.snippets import Document, Snippet
from adscope.core.progress import Progress, quietly
from adscope.core.wording import counted
from adscope.sources.search.providers import Provider, RefusedError, SearchError, TooFastError

Page = list[Snippet]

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

    def recall(self, query: str, number: int) -> Page | None: ...

    def keep(self, query: str, number: int, page: Page) -> None: ...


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

    def __init__(self, provider: Provider, ledger: Ledger, progress: Progress = quietly):
        self._provider, self._ledger, self._progress = provider, ledger, progress
        self._pace = _paces[provider.url]
        self._interval = 1 / provider.rate
        self._error: SearchError | None = None
        self._lost = 0
        self._in_a_row = 0
        self._given_up = False

    @property
    def notes(self) -> list[str]:
        if self._given_up:
            return [f"{self._error} AdScope stopped searching early, so this list is rougher."]
        lost = counted(self._lost, "search", "searches")
        return [f"{self._error} With {lost} lost, this list is rougher."] if self._lost else []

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
        if not (error := self._error):
            raise AdScopeError(
                f"{self._provider.name} found nothing for “{seed}”. Try another seed."
            )
        raise error if isinstance(error, RefusedError) else SearchError(f"{error} Try again later.")

    def background(self) -> list[Document]:
        subjects = _OTHER_SUBJECTS[: int(self._provider.budget * _BACKGROUND_SHARE)]
        pages = self._pages([(subject, 1) for subject in subjects])
        return [page for page in pages if page]

    def search(self, terms: Sequence[str]) -> dict[str, Document]:
        pages = self._pages([(term, 1) for term in terms], counting="candidate")
        return {term: page for term, page in zip(terms, pages, strict=True) if page is not None}

    def _pages(self, wanted: Sequence[tuple[str, int]], counting: str = "") -> list[Page | None]:
        """None for a page that failed or that the budget does not cover.

        They are paid for in order, so that the last requests go to the best that are left.
        """
        pages = [
            self._ledger.recall(*each) if self._provider.may_store else None for each in wanted
        ]
        running: dict[Future[Page | None], int] = {}

        def collect(until: str) -> None:
            for done in wait(running, return_when=until).done:
                pages[running.pop(done)] = done.result()
            if counting:
                have = sum(page is not None for page in pages)
                self._progress(f"Looked up {counted(have, counting)}")

        with ThreadPoolExecutor(SIDE_BY_SIDE, "search") as pool:
            for at in [at for at, page in enumerate(pages) if page is None]:
                if len(running) == SIDE_BY_SIDE:
                    collect(FIRST_COMPLETED)
                if not self._pay():
                    break
                running[pool.submit(self._request, *wanted[at])] = at
            collect(ALL_COMPLETED)
        return pages

    def _pay(self) -> bool:
        return not self._given_up and self._ledger.spend()

    def _request(self, query: str, number: int, *, is_retry: bool = False) -> Page | None:
        interval = self._interval
        self._pace.wait(interval)
        if self._given_up:
            return None
        try:
            page = self._provider.page(query, number)
        except SearchError as error:
            self._react(error, interval)
            if not is_retry and self._pay():
                return self._request(query, number, is_retry=True)
            self._lost += 1
            return None
        self._in_a_row = 0
        if self._provider.may_store:
            self._ledger.keep(query, number, page)
        return page

    def _react(self, error: SearchError, interval: float) -> None:
        self._error = error
        self._in_a_row += 1
        hopeless = isinstance(error, RefusedError) or self._in_a_row >= _FAILURES_IN_A_ROW
        if isinstance(error, TooFastError):
            hopeless |= error.wait > _LONGEST_WAIT
            if not hopeless:
                self._pace.hold(error.wait)
                # Plans count by the second, and none allows less than one request in it.
                self._interval = max(self._interval, min(4 * interval, 1.05))
        self._given_up |= hopeless
