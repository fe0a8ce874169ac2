"""SearXNG's and Brave's search APIs, one page at a time, and the operator's choice of them."""

import html
import json
import os
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from http.client import HTTPException
from typing import Any, ClassVar
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPRedirectHandler, Request, build_opener

from adscope.core.errors import AdScopeError
from adscope.core.keywords.snippets import Snippet

TIMEOUT_SECONDS = 10.0
BUDGET = 100
_BRAVE_URL = "https://api.search.brave.com"
_MAX_BYTES = 2_000_000
_MAX_RESULTS = 100
_MAX_SNIPPET = 600
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


class SearchError(AdScopeError):
    """One request failed. The next may not."""


class RefusedError(SearchError):
    """Every request would fail alike, until the operator does something."""


class TooFastError(SearchError):
    def __init__(self, name: str, wait: float) -> None:
        super().__init__(f"{name} is limiting AdScope's requests (429).")
        self.wait = wait


class _NoRedirects(HTTPRedirectHandler):
    """A redirect would carry the key elsewhere, and be a request that no budget counted."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


@dataclass(frozen=True)
class Provider(ABC):
    url: str
    # The most requests for one seed, and for one second.
    budget: int
    rate: float
    key: str = field(default="", repr=False)
    language: str = ""

    name: ClassVar[str]
    last_page: ClassVar[int]
    # Whether its terms allow keeping results.
    may_store: ClassVar[bool]
    _if_refused: ClassVar[str]

    @abstractmethod
    def _fetch(self, query: str, number: int) -> list[Snippet]: ...

    def page(self, query: str, number: int) -> list[Snippet]:
        """One request. Pages count from 1."""
        try:
            return self._fetch(query, number)
        except HTTPError as error:
            with error:
                raise self._explain(error) from None
        except (OSError, HTTPException) as error:
            slow = isinstance(getattr(error, "reason", error), TimeoutError)
            what = "took too long to answer" if slow else "could not be reached"
            raise SearchError(f"{self.name} {what}.") from None
        except (ValueError, TypeError, LookupError, AttributeError):
            raise SearchError(f"{self.name} answered with something other than results.") from None

    def _get(self, path: str, headers: dict[str, str], **parameters: object) -> Any:
        given = urlencode({name: value for name, value in parameters.items() if value != ""})
        headers = {"Accept": "application/json", "User-Agent": "AdScope", **headers}
        request = Request(f"{self.url.removesuffix(path)}{path}?{given}", headers=headers)
        with build_opener(_NoRedirects).open(request, timeout=TIMEOUT_SECONDS) as response:
            return json.loads(response.read(_MAX_BYTES))

    def _explain(self, error: HTTPError) -> SearchError:
        if error.code == 429:
            # Brave lists the seconds left of each of its windows, the shortest first.
            said = error.headers["Retry-After"] or error.headers["X-RateLimit-Reset"] or ""
            seconds = re.match(r"\d{1,9}", said)
            return TooFastError(self.name, float(seconds[0]) if seconds else 1.0)
        if error.code >= 500 or error.code == 408:
            return SearchError(f"{self.name} failed ({error.code}).")
        misplaced = error.code < 400 or error.code == 404
        advice = "check ADSCOPE_SEARCH_URL" if misplaced else self._if_refused
        return RefusedError(
            f"{self.name} refused the search ({error.code}). Ask whoever runs AdScope to {advice}."
        )


class SearXNG(Provider):
    name = "SearXNG"
    last_page = 20
    may_store = True
    _if_refused = "add `json` to `search.formats` in SearXNG's settings.yml"

    def _fetch(self, query: str, number: int) -> list[Snippet]:
        answer = self._get(
            "/search", {}, q=query, format="json", pageno=number, language=self.language
        )
        # Such a page says nothing of the query, so it must not be kept as an empty one.
        if not answer["results"] and answer.get("unresponsive_engines"):
            raise SearchError("The engines behind SearXNG did not answer.")
        return _snippets(answer["results"], "content")


class Brave(Provider):
    name = "Brave Search"
    last_page = 10
    may_store = False
    _if_refused = "check ADSCOPE_SEARCH_KEY, its plan and ADSCOPE_SEARCH_LANGUAGE"

    def _fetch(self, query: str, number: int) -> list[Snippet]:
        answer = self._get(
            "/res/v1/web/search",
            {"X-Subscription-Token": self.key},
            q=query,
            count=20,
            offset=number - 1,
            text_decorations="false",
            search_lang=self.language,
        )
        return _snippets((answer.get("web") or {}).get("results") or [], "description")


def _snippets(results: list[dict[str, Any]], body: str) -> list[Snippet]:
    def text(result: dict[str, Any]) -> str:
        parts = (str(result.get(name) or "")[:_MAX_SNIPPET] for name in ("title", body))
        return html.unescape(_TAG.sub("", " | ".join(parts)))

    return [Snippet(str(r["url"]), text(r)) for r in results[:_MAX_RESULTS] if r.get("url")]


def from_environment() -> Provider | None:
    """None if the operator has chosen no web search."""

    def read(name: str) -> str:
        return os.environ.get(f"ADSCOPE_SEARCH{name}", "").strip()

    def number(name: str, default: int, least: float) -> float:
        if read(name) and not (re.fullmatch(r"\d{1,6}(\.\d+)?", read(name))):
            raise AdScopeError(f"ADSCOPE_SEARCH{name} must be a number, such as {default}.")
        if (value := float(read(name) or default)) < least:
            raise AdScopeError(f"ADSCOPE_SEARCH{name} must be at least {least}.")
        return value

    kind: type[Provider]
    match read("").lower():
        case "":
            return None
        case "searxng":
            # It passes each search on to engines that ban a hasty caller.
            kind, url, rate = SearXNG, read("_URL"), 3
        case "brave":
            kind, url, rate = Brave, read("_URL") or _BRAVE_URL, 20
            if not re.fullmatch(r"[!-~]+", read("_KEY")):
                raise AdScopeError("Set ADSCOPE_SEARCH_KEY to your Brave Search API key.")
        case _:
            raise AdScopeError("ADSCOPE_SEARCH must be `searxng` or `brave`, or be unset.")
    if not re.fullmatch(r"https?://[^\s@?#]+", url):
        raise AdScopeError("Set ADSCOPE_SEARCH_URL to an address such as http://localhost:8888.")
    budget, rate_given = int(number("_BUDGET", BUDGET, 1)), number("_RATE", rate, 0.1)
    return kind(url.rstrip("/"), budget, rate_given, read("_KEY"), read("_LANGUAGE"))
