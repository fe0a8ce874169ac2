"""Every phrase of one to three words in a set of queries, with its Jaccard score.

Queries are handled in chunks, so that 300,000 of them fit beside the model on a small server.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from adscope.core.matching import GOOGLE_WORDS_CHECKED, typed_words

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

NO_WORD = -1
CHUNK = 10_000
_EDGE_SMOOTHING = 0.25
# By length: what is left of the completeness of a phrase that was never a whole query.
_NEVER_ALONE = np.array([0, 0, 0.05, 0.2])


class _Vocabulary(dict[str, int]):
    """Numbers words. To Google `u.s` and `us` are one, which goes by the spelling seen first."""

    def __init__(self) -> None:
        self.spellings: list[str] = []
        # Those that have, or may have, several spellings.
        self.varied: set[int] = set()

    def __missing__(self, word: str) -> int:
        number = self[word] = self.setdefault(word.replace(".", ""), len(self.spellings))
        if number == len(self.spellings):
            self.spellings.append(word)
        if "." in word:
            self.varied.add(number)
        return number


class _Chunk:
    """Some queries' words, end to end."""

    def __init__(self, texts: Sequence[str], vocabulary: _Vocabulary) -> None:
        words = [typed_words(text)[:GOOGLE_WORDS_CHECKED] for text in texts]
        self.lengths = np.fromiter(map(len, words), np.int32)
        self.tokens = np.fromiter(map(vocabulary.__getitem__, chain(*words)), np.int32)

    def windows(self, length: int) -> tuple[Ints, Ints, Ints]:
        """Each run of that many words: its query, its place among the tokens, and its words."""
        rows = np.repeat(np.arange(len(self.lengths)), self.lengths)
        starts = np.flatnonzero(np.arange(len(rows)) + length <= self.lengths.cumsum()[rows])
        words = self.tokens[starts[:, None] + np.arange(length)].astype(np.int64)
        return rows[starts], starts, words

    def neighbours(self, rows: Ints, starts: Ints, length: int) -> Ints:
        """The words before those runs, and the words after. NO_WORD at a query's edge."""
        parted = np.insert(self.tokens, [0, *self.lengths.cumsum()], NO_WORD)
        return np.asarray(parted[[starts + rows, starts + rows + length + 1]], np.int64)


class _Surroundings:
    """What stands beside each phrase, gathered chunk by chunk."""

    def __init__(self, phrases: int) -> None:
        # How many queries it opens, closes and is.
        self.edges = np.zeros((3, phrases), np.int32)
        self._least = np.full((2, phrases), np.iinfo(np.int32).max, np.int32)
        self._most = np.full((2, phrases), NO_WORD, np.int32)

    def add(self, numbers: Ints, neighbours: Ints) -> None:
        opens, closes = neighbours == NO_WORD
        for counts, edge in zip(self.edges, (opens, closes, opens & closes), strict=True):
            np.add.at(counts, numbers[edge], np.int32(1))
        for side, words in enumerate(neighbours.astype(np.int32)):
            np.minimum.at(self._least[side], numbers, words)
            np.maximum.at(self._most[side], numbers, words)

    @property
    def companions(self) -> NDArray[np.int32]:
        return np.where(self._least == self._most, self._most, NO_WORD)


class _Histogram(NamedTuple):
    keys: Ints
    counts: Ints

    @classmethod
    def of(cls, parts: Iterable[Ints], least: int) -> "_Histogram":
        """Of the keys that occur at least so often. A negative key is none."""
        keys = np.concatenate([part[part >= 0] for part in parts])
        keys.sort()
        later = keys[least - 1 :]
        distinct, extra = np.unique(later[later == keys[: len(later)]], return_counts=True)
        return cls(distinct, extra + least - 1)

    def find(self, keys: Ints) -> Ints:
        """Each key's place, or -1."""
        places = self.keys.searchsorted(keys)
        found = places < len(self.keys)
        found[found] = self.keys[places[found]] == keys[found]
        return np.where(found, places, -1)

    def frequency(self, keys: Ints) -> Ints:
        return self.counts[self.find(keys)]


class Ngrams:
    """A phrase is known by its number, and a query by its row.

    Jaccard scores follow Çoğalmış (2015), equation 5.1 and appendix A. A single word scores 1.
    """

    def __init__(self, texts: Sequence[str], min_occurrences: int = 1) -> None:
        self._texts = texts
        vocabulary = self._vocabulary = _Vocabulary()
        chunks = [
            _Chunk(texts[n : n + CHUNK], vocabulary) for n in range(0, len(texts) or 1, CHUNK)
        ]
        self.spellings = vocabulary.spellings

        def histogram(length: int, places: list[int]) -> _Histogram:
            keys = (self._keys(chunk.windows(length)[2][:, places]) for chunk in chunks)
            return _Histogram.of(keys, min_occurrences)

        ones = histogram(1, [0])
        twos = self._bigrams = histogram(2, [0, 1])
        threes, gapped = histogram(3, [0, 1, 2]), histogram(3, [0, 2])

        size = len(self.spellings) or 1
        pairs = np.column_stack(divmod(twos.keys, size))
        triples = np.column_stack([pairs[threes.keys // size], threes.keys % size])
        # Windows that agree with a phrase in at least one place, by inclusion and exclusion.
        near_pairs = ones.frequency(pairs).sum(axis=1) - twos.counts
        near_triples = (
            ones.frequency(triples).sum(axis=1)
            - twos.frequency(self._keys(triples[:, :2]))
            - twos.frequency(self._keys(triples[:, 1:]))
            - gapped.frequency(self._keys(triples[:, ::2]))
            + threes.counts
        )
        occurrences = np.concatenate([ones.counts, twos.counts, threes.counts])
        self.jaccard: Floats = occurrences / np.concatenate([ones.counts, near_pairs, near_triples])
        self.words = np.concatenate(
            [
                np.pad(words, ((0, 0), (0, 3 - words.shape[1])), constant_values=NO_WORD)
                for words in (ones.keys[:, None], pairs, triples)
            ],
            dtype=np.int32,
        )
        self.lengths: Ints = (self.words != NO_WORD).sum(axis=1)

        around = _Surroundings(len(occurrences))
        self._holders = [self._index(chunk, (ones, twos, threes), around) for chunk in chunks]
        # The word that always comes before it, and the one that always follows; or NO_WORD.
        self.companions = around.companions
        opening, closing, alone = around.edges
        self.usually_opens: Mask = 2 * opening > occurrences
        self.usually_closes: Mask = 2 * closing > occurrences
        # How well it stands alone: how often it opens a query or closes one, whichever is rarer.
        self.completeness: Floats = (
            (np.minimum(opening, closing) + _EDGE_SMOOTHING)
            / (occurrences + 1)
            * np.where(alone, 1, _NEVER_ALONE[self.lengths])
        )

    def text(self, number: int) -> str:
        """As a query has it: `web 2.0` must not become `web 20`."""
        words = self.words[number][: self.lengths[number]].tolist()
        if self._vocabulary.varied.isdisjoint(words):
            return " ".join(self.spellings[word] for word in words)
        typed = typed_words(self._texts[self.rows(number)[0]])
        runs = (typed[at : at + len(words)] for at in range(len(typed)))
        return " ".join(next(run for run in runs if [*map(self._vocabulary.get, run)] == words))

    def rows(self, number: int) -> Ints:
        """The queries that hold a phrase."""
        return np.concatenate(
            [
                first
                + part.indptr.searchsorted(np.flatnonzero(part.indices == number), "right")
                - 1
                for first, part in self._parts()
            ]
        )

    def total(self, by_query: Floats | Mask) -> Floats:
        """For each phrase, the sum over the queries that hold it."""
        totals = np.zeros(len(self.jaccard))
        for first, part in self._parts():
            totals += by_query[first : first + CHUNK].astype(float) @ part
        return totals

    def holding(self, spellings: Iterable[str]) -> Mask:
        """Which phrases hold one of these words."""
        wanted = {word.replace(".", "") for word in spellings}
        found = [n for n, word in enumerate(self.spellings) if word.replace(".", "") in wanted]
        return np.asarray(np.isin(self.words, found).any(axis=1))

    def _parts(self) -> Iterator[tuple[int, "csr_array[np.bool_]"]]:
        return ((number * CHUNK, part) for number, part in enumerate(self._holders))

    def _keys(self, words: Ints) -> Ints:
        """One number for each run of words. Negative for a trigram that starts too rarely."""
        if words.shape[1] == 1:
            return words[:, 0]
        head = self._keys(words[:, :-1])
        if words.shape[1] == 3:
            head = self._bigrams.find(head)
        return head * len(self.spellings) + words[:, -1]

    def _index(
        self, chunk: _Chunk, histograms: Sequence[_Histogram], around: _Surroundings
    ) -> "csr_array[np.bool_]":
        """Queries by phrases. Also adds the chunk to `around`."""
        all_rows, all_numbers, numbered = [], [], 0
        for length, histogram in enumerate(histograms, start=1):
            rows, starts, words = chunk.windows(length)
            found = histogram.find(self._keys(words))
            kept, numbers = found >= 0, numbered + found
            around.add(numbers[kept], chunk.neighbours(rows[kept], starts[kept], length))
            all_rows.append(rows[kept])
            all_numbers.append(numbers[kept])
            numbered += len(histogram.keys)
        cells = (
            np.concatenate(all_rows, dtype=np.int32),
            np.concatenate(all_numbers, dtype=np.int32),
        )
        # As truth values, so that a query which repeats a phrase counts once.
        return csr_array((np.ones(len(cells[0]), bool), cells), (len(chunk.lengths), numbered))
