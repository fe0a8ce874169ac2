"""Every phrase of one to three words in a set of queries, with its Jaccard score."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from adscope.core.matching import GOOGLE_WORDS_CHECKED, typed_words

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

NO_WORD = -1
_EDGE_SMOOTHING = 0.25
# By length: what is left of the completeness of a phrase that was never a whole query.
_NEVER_ALONE = {1: 0.005, 2: 0.05, 3: 0.2}


class _Histogram(NamedTuple):
    """The windows of one shape. `kind` and `frequency` are by the position that starts one."""

    starts: Ints
    kind: Ints
    frequency: Ints
    # Where each distinct window occurs first.
    first: Ints


class Ngrams:
    """A phrase is known by its number, and a query by its row.

    Jaccard scores follow Çoğalmış (2015), equation 5.1 and appendix A. A single word scores 1.
    """

    def __init__(self, texts: Sequence[str], min_occurrences: int = 1) -> None:
        self.spellings, tokens, rows = _tokenise(texts)
        size = len(self.spellings)

        def histogram(first: Ints, reach: int) -> _Histogram:
            """Pair what starts at each position with the word `reach` places on."""
            starts = np.flatnonzero(rows[: max(len(rows) - reach, 0)] == rows[reach:])
            keys = first[starts] * size + tokens[starts + reach]
            _, earliest, kinds, counts = np.unique(keys, True, True, True)
            kind, frequency = np.zeros_like(tokens), np.zeros_like(tokens)
            kind[starts], frequency[starts] = kinds, counts[kinds]
            return _Histogram(starts, kind, frequency, starts[earliest])

        gapped = histogram(tokens, 2).frequency
        ones, twos = histogram(tokens, 0), histogram(tokens, 1)
        threes = histogram(twos.kind, 2)
        h1, h2, h3 = ones.frequency, twos.frequency, threes.frequency

        opens, closes = np.diff(rows, prepend=-1) != 0, np.diff(rows, append=-1) != 0
        words, scores, edges, numbers, holders = [], [], [], [], []
        numbered = 0
        for length, windows in enumerate((ones, twos, threes), start=1):
            kept = windows.frequency[windows.first] >= min_occurrences
            at = windows.first[kept]
            places = at[:, None] + np.arange(length)
            # Windows that agree in at least one place, by inclusion and exclusion.
            union = h1[places].sum(axis=1) - h2[places[:, :-1]].sum(axis=1)
            if length == 3:
                union += h3[at] - gapped[at]
            scores.append(windows.frequency[at] / union)
            spelt = np.full((len(at), 3), NO_WORD, np.int32)
            spelt[:, :length] = tokens[places]
            words.append(spelt)
            starts = windows.starts[windows.frequency[windows.starts] >= min_occurrences]
            numbers.append((numbered + kept.cumsum() - 1)[windows.kind[starts]].astype(np.int32))
            holders.append(rows[starts])
            whole = opens[starts] & closes[starts + length - 1]
            opening, closing, alone = (
                np.bincount(numbers[-1] - numbered, edge, len(at))
                for edge in (opens[starts], closes[starts + length - 1], whole)
            )
            share = (np.minimum(opening, closing) + _EDGE_SMOOTHING) / (windows.frequency[at] + 1)
            edges.append(share * np.where(alone, 1, _NEVER_ALONE[length]))
            numbered += len(at)

        self.words = np.concatenate(words)
        self.jaccard: Floats = np.concatenate(scores)
        # How well it stands alone: how often it opens a query or closes one, whichever is rarer.
        self.completeness: Floats = np.concatenate(edges)
        cells = (np.concatenate(numbers), np.concatenate(holders))
        self._holders = csr_array((np.ones(len(cells[0])), cells), shape=(numbered, len(texts)))
        self._holders.data[:] = 1  # A query that repeats a phrase counts once.
        self.lengths: Ints = (self.words != NO_WORD).sum(axis=1)

    def text(self, number: int) -> str:
        return " ".join(self.spellings[word] for word in self.words[number] if word != NO_WORD)

    def rows(self, number: int) -> NDArray[np.int32]:
        """The queries that hold a phrase."""
        start, end = self._holders.indptr[number : number + 2]
        return self._holders.indices[start:end]

    def total(self, by_query: Floats | Mask) -> Floats:
        """For each phrase, the sum over the queries that hold it."""
        return np.asarray(self._holders @ by_query.astype(float))

    def holding(self, spellings: Iterable[str]) -> Mask:
        """Which phrases hold one of these words."""
        wanted = {word.replace(".", "") for word in spellings}
        found = [n for n, word in enumerate(self.spellings) if word.replace(".", "") in wanted]
        return np.asarray(np.isin(self.words, found).any(axis=1))


def _tokenise(texts: Sequence[str]) -> tuple[list[str], Ints, NDArray[np.int32]]:
    """The distinct words, then the word and the row at each position of all the queries."""
    numbering: dict[str, int] = defaultdict(count().__next__)
    tokens: list[int] = []
    lengths = []
    for text in texts:
        words = typed_words(text)[:GOOGLE_WORDS_CHECKED]
        tokens.extend(map(numbering.__getitem__, words))
        lengths.append(len(words))
    # To Google `u.s` and `us` are one word, which goes by the spelling seen first.
    earliest: dict[str, int] = {}
    same = [earliest.setdefault(word.replace(".", ""), n) for word, n in numbering.items()]
    rows = np.repeat(np.arange(len(texts), dtype=np.int32), lengths)
    return list(numbering), np.array(same, dtype=np.int64)[tokens], rows
