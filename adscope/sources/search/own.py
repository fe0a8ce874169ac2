"""The scope's own search terms as a search engine. Each query is a snippet and its address."""

from collections.abc import Callable, Sequence
from math import ceil

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from adscope.core.errors import AdScopeError
from adscope.core.keywords import terms
from adscope.core.keywords.snippets import Document, Snippet
from adscope.core.models.corpus import Corpus, Rows, Vectors, incidence, unit

# Queries are a few words long, so a document takes more of them than it would web snippets.
SEED_RESULTS = 1500
RESULTS = 30
BACKGROUND = 2000
# The least cosine for a query to be on the seed's subject, and to be about a candidate. Holding
# its word is not enough: in an account on one subject, "setup" would find only that subject.
_RELATED = 0.4
_ABOUT = 0.55
_CHUNK = 8192


class OwnSearches:
    """`encode` gives vectors like the corpus's, or ones with no columns."""

    def __init__(self, corpus: Corpus, encode: Callable[[Sequence[str]], Vectors]) -> None:
        self._corpus, self._encode = corpus, encode
        self._stems, by_word = incidence(map(terms.stems, corpus.vocabulary))
        self._holds = csr_array(corpus.words @ by_word, dtype=np.float32).sign()
        holders = np.bincount(self._holds.indices, minlength=len(self._stems))
        self._rarity = np.log((len(corpus) + 1) / holders)

    def document(self, seed: str) -> Document:
        """The best queries with all of the seed's words, with some of them, and with none.

        One list would be filled by the first kind, and new keywords are in the other two.
        """
        words, meaning = self._match(self._ask([seed]), slice(None))
        share, score = words[0], words[0] + meaning[0]
        related = _related(share, meaning[0], _RELATED)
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
        asked = self._ask(terms)
        rows, scores = [], []
        for start in range(0, len(self._corpus), _CHUNK):
            words, meaning = self._match(asked, slice(start, start + _CHUNK))
            score = (words + meaning) * _related(words, meaning, _ABOUT)
            best = _best(score)
            rows.append(best + start)
            scores.append(np.take_along_axis(score, best, axis=1))
        found, score = np.hstack(rows), np.hstack(scores)
        return {
            term: self._snippets(found[at, best[score[at, best] > 0]])
            for at, (term, best) in enumerate(zip(terms, _best(score), strict=True))
        }

    def _ask(self, texts: Sequence[str]) -> tuple[csr_array, NDArray[np.float32]]:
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

    def _match(
        self, asked: tuple[csr_array, NDArray[np.float32]], rows: slice
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """For each text and query: the share of the text's words that it holds, and the cosine."""
        stem_weights, directions = asked
        words = (stem_weights @ self._holds[rows].T).toarray()
        vectors, meaning = self._corpus.vectors[rows], np.zeros_like(words)
        if directions.shape[1] == vectors.shape[1]:
            for start in range(0, len(vectors), _CHUNK):
                chunk = slice(start, start + _CHUNK)
                meaning[:, chunk] = directions @ unit(vectors[chunk]).T
        return words, meaning

    def _snippets(self, rows: Rows) -> Document:
        return [Snippet(text := self._corpus.texts[row], text) for row in rows.tolist()]


def _related(
    words: NDArray[np.float32], meaning: NDArray[np.float32], least: float
) -> NDArray[np.bool_]:
    """By meaning, or by words where a vector is missing."""
    return np.where(meaning == 0, words > 0, meaning >= least)


def _best(scores: NDArray[np.float32]) -> Rows:
    """The columns of each row's highest scores, in no order."""
    return np.argpartition(-scores, min(RESULTS, scores.shape[1]) - 1, axis=1)[:, :RESULTS]
