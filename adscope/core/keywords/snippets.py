"""What keyword generation needs of a search engine."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol


class Snippet(NamedTuple):
    url: str
    text: str


# A term's characteristic document: the snippets of its top search results.
Document = Sequence[Snippet]


class Source(Protocol):
    def document(self, seed: str) -> Document:
        """Some hundreds of results. If there is none, raises an error that says why."""

    def background(self) -> Sequence[Document]:
        """Documents on other subjects, which show what is common everywhere."""

    def search(self, terms: Sequence[str]) -> dict[str, Document]:
        """The top results for each term, or for as many of the first as the source can afford."""
