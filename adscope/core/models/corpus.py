"""A scope's queries, as the models read them. A query is known by its row."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.float64]
Rows = NDArray[np.int64]


class Corpus:
    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        numbering: dict[str, int] = defaultdict(count().__next__)
        words = chain.from_iterable(map(str.split, texts))
        tokens = np.fromiter(map(numbering.__getitem__, words), np.int32)
        lengths = np.fromiter(map(len, map(str.split, texts)), np.int32, len(texts))
        starts = np.concatenate([[0], lengths.cumsum()]).astype(np.int32)
        self.vocabulary = dict(numbering)
        # One row per query, with a 1 for each word that it holds.
        self.words = csr_array(
            (np.ones(len(tokens)), tokens, starts), shape=(len(texts), len(numbering))
        )
        self.words.sum_duplicates()
        self.words.data[:] = 1

    def __len__(self) -> int:
        return len(self.texts)

    def words_of(self, row: int) -> NDArray[np.int32]:
        return self.words.indices[self.words.indptr[row] : self.words.indptr[row + 1]]
