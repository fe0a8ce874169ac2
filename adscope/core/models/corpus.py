"""A scope's queries, as the models read them. A query is known by its row."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Rows = NDArray[np.int64]
# One encoder vector, or one per row. Only the direction counts, and all zeros means none.
Vectors = NDArray[np.int8]


class Table(Protocol):
    """A vector for each query: an array, or something larger that is read a few rows at a time."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, rows: int | slice | Rows, /) -> Vectors: ...


@dataclass(frozen=True)
class Profile:
    """What the advertiser says of the business."""

    about: str = ""
    about_vector: Vectors | None = None
    protected: tuple[str, ...] = ()


class Corpus:
    def __init__(
        self, texts: Sequence[str], vectors: Table | None = None, profile: Profile | None = None
    ) -> None:
        self.texts = texts
        self.vectors: Table = np.zeros((len(texts), 0), np.int8) if vectors is None else vectors
        self.profile = profile or Profile()
        self.vocabulary, self.words = incidence(map(str.split, texts))
        # The values are all 1, so one copy of it will do.
        self.words.data = np.broadcast_to(1.0, self.words.nnz)

    def __len__(self) -> int:
        return len(self.texts)

    def words_of(self, row: int) -> NDArray[np.int32]:
        return self.words.indices[self.words.indptr[row] : self.words.indptr[row + 1]]

    def likeness(self, text: str, vector: Vectors | None, rows: Rows) -> Floats:
        """A text's cosine with each row: of their meanings where both have one, else of words."""
        words = set(text.split())
        held = self.words[rows]
        shared = held[:, [self.vocabulary[w] for w in words if w in self.vocabulary]].sum(axis=1)
        cosine = np.asarray(shared / np.sqrt(np.maximum(held.sum(axis=1) * len(words), 1)))
        if vector is not None and vector.any():
            others = self.vectors[rows]
            return np.where(others.any(axis=1), unit(others) @ unit(vector), cosine)
        return cosine


def incidence(documents: Iterable[Sequence[str]]) -> tuple[dict[str, int], csr_array]:
    """Each term's column, and a matrix with a 1 where a document holds a term."""
    columns: dict[str, int] = defaultdict(count().__next__)
    lengths = [0]

    def terms() -> Iterator[str]:
        for document in documents:
            lengths.append(len(document))
            yield from document

    indices = np.fromiter(map(columns.__getitem__, terms()), np.int32)
    starts = np.cumsum(lengths, dtype=np.int32)
    shape = (len(lengths) - 1, len(columns))
    matrix = csr_array((np.ones(len(indices)), indices, starts), shape=shape)
    matrix.sum_duplicates()
    matrix.data[:] = 1
    return dict(columns), matrix


def unit(vectors: Vectors | Singles) -> Singles:
    """Each vector at length 1. A zero vector stays zero."""
    scaled = vectors.astype(np.float32)
    scaled /= np.sqrt(np.einsum("...i,...i", scaled, scaled) + 1e-12)[..., None]
    return scaled
