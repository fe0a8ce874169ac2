"""The scope's own search terms as a search engine. Each query is a snippet and its address."""

from collections.abc import Callable, Iterator, Sequence
from math import ceil

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from adscope.core.errors import AdScopeError
from adscope.core.keywords import terms
from adscope.core.keywords.snippets import Document, Snippet
from adscope.core.models.corpus import Corpus, Rows, Singles, Vectors, incidence, unit

# Queries are a few words long, so a document takes more of them than it would web snippets.
SEED_RESULTS = 1500
RESULTS = 30
BACKGROUND = 2000
# The least cosine for a query to be on the seed's subject, and to be about a candidate. Holding
# its word is not enough: in an account on one subject, "setup" would find only that subject.
_RELATED = 0.4
_ABOUT = 0.55
_CHUNK = 2048


class OwnSearches:
    """`encode` gives vectors like the corpus's, or ones with no columns."""

    def __init__(self, corpus: Corpus, encode: Callable[[Sequence[str]], Vectors]) -> None:
        self._corpus, self._encode = corpus, encode
        self._stems, by_word = incidence(map(terms.stems, corpus.vocabulary))
        self._holds = csr_array(corpus.words @ by_word)
        self._holds.data = np.ones(self._holds.nnz, np.float32)
        holders = np.bincount(self._holds.indices, minlength=len(self._stems))
        self._rarity = np.log((len(corpus) + 1) / holders)

    def document(self, seed: str) -> Document:
        """The best queries with all of the seed's words, with some of them, and with none.

        One list would be filled by the first kind, and new keywords are in the other two.
        """
        _, words, meanings = zip(*self._match([seed]), strict=True)
        share, meaning = np.hstack(words)[0], np.hstack(meanings)[0]
        score, related = share + meaning, _related(share, meaning, _RELATED)
        has_all = np.isclose(share, 1)
        kinds = (has_all, ~has_all & (share > 0) & related, (share == 0) & related)
        best = np.argsort(-score, kind="stable")
        rows = np.concatenate([best[kind[best]][:SEED_RESULTS] for kind in kinds])
        if not len(rows):
            raise AdScopeError(
                f"None of your search terms is about “{seed}”. Try a broader seed, or ask whoever "
                "runs AdScope to connect a web search."
            )
        return self._snippets(rows)

    def background(self) -> list[Document]:
        """An even sample of the queries, dealt into documents."""
        size = len(self._corpus)
        sample = np.arange(0, size, ceil(size / BACKGROUND))
        count = ceil(len(sample) / RESULTS)
        return [self._snippets(sample[at::count]) for at in range(count)]

    def search(self, terms: Sequence[str]) -> dict[str, Document]:
        found, scores = np.zeros((len(terms), 0), np.int64), np.zeros((len(terms), 0), np.float32)
        for start, words, meaning in self._match(terms):
            score = (words + meaning) * _related(words, meaning, _ABOUT)
            best = _best(score)
            found = np.hstack([found, best + start])
            scores = np.hstack([scores, np.take_along_axis(score, best, axis=1)])
            best = _best(scores)
            found, scores = np.take_along_axis(found, best, 1), np.take_along_axis(scores, best, 1)
        return {term: self._snippets(found[at, scores[at] > 0]) for at, term in enumerate(terms)}

    def _ask(self, texts: Sequence[str]) -> tuple[csr_array, Singles]:
        """Each text's stems, with weights that add up to 1 by rarity, and its direction."""
        rows, columns, weights = [], [], []
        unseen = np.log(len(self._corpus) + 1)
        for row, text in enumerate(texts):
            stems = sorted(set(terms.stems(text)))
            known = [self._stems[stem] for stem in stems if stem in self._stems]
            total = self._rarity[known].sum() + unseen * (len(stems) - len(known))
            rows += [row] * len(known)
            columns += known
            weights += list(self._rarity[known] / total)
        shape = (len(texts), len(self._stems))
        stem_weights = csr_array((np.array(weights, np.float32), (rows, columns)), shape=shape)
        return stem_weights, unit(self._encode(texts))

    def _match(self, texts: Sequence[str]) -> Iterator[tuple[int, Singles, Singles]]:
        """Some queries at a time: their first row, then two tables of texts by queries.

        One has the share of the text's words that the query holds, and the other their cosine.
        """
        stem_weights, directions = self._ask(texts)
        for start in range(0, len(self._corpus), _CHUNK):
            rows = slice(start, start + _CHUNK)
            words = (stem_weights @ self._holds[rows].T).toarray()
            if directions.shape[1] == self._corpus.vectors.shape[1]:
                yield start, words, directions @ unit(self._corpus.vectors[rows]).T
            else:
                yield start, words, np.zeros_like(words)

    def _snippets(self, rows: Rows) -> Document:
        return [Snippet(text := self._corpus.texts[row], text) for row in rows.tolist()]


def _related(words: Singles, meaning: Singles, least: float) -> NDArray[np.bool_]:
    """By meaning, or by words where a vector is missing."""
    return np.where(meaning == 0, words > 0, meaning >= least)


def _best(scores: Singles) -> Rows:
    """The columns of each row's highest scores, in no order."""
    return np.argpartition(-scores, min(RESULTS, scores.shape[1]) - 1, axis=1)[:, :RESULTS]
