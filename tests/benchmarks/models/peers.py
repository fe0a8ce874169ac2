"""The methods compared. Each takes a task, training rows and test rows, and gives probabilities."""

from collections import Counter
from math import log

import numpy as np
from scipy.special import expit, xlogy
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline, make_union

from adscope.core.models.corpus import unit


def ours(kind):
    """A model of the product. The test rows are in its corpus, unlabeled, as in an account."""

    def method(task, train, test):
        model = kind(task.corpus, task.examples(train))
        model.lean_on_background(*counts(task, train))
        ranking = model.ranking()
        return ranking.probability(ranking.rsv[test])

    return method


def counts(task, rows):
    return int(task.relevant[rows].sum()), int((~task.relevant[rows]).sum())


def commoner_class(task, train, test):
    return np.full(len(test), task.relevant[train].mean())


def minilm(task, train, test):
    vectors = task.corpus.vectors
    fitted = LogisticRegression(C=10, max_iter=1000).fit(unit(vectors[train]), task.relevant[train])
    return fitted.predict_proba(unit(vectors[test]))[:, 1]


def tfidf(task, train, test):
    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2)), TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5))
    )
    return _on_text(task, train, test, features, LogisticRegression(C=10, max_iter=1000))


def naive_bayes(task, train, test):
    return _on_text(task, train, test, CountVectorizer(analyzer=str.split), MultinomialNB())


def flat_thesis(task, train, test):
    """The thesis's model at its plainest: 0.5 added to each count, and unseen words ignored."""
    holding, totals = _word_counts(task, train)
    odds = np.log((holding + 0.5) / (totals - holding + 0.5))
    rsv = task.corpus.words @ np.where(holding.any(axis=0), odds[0] - odds[1], 0)
    line = LogisticRegression().fit(rsv[train, None], task.relevant[train])
    return line.predict_proba(rsv[test, None])[:, 1]


def on_g2_words(classifier, size):
    """A classifier on the words of highest G² (the thesis's section 4.4.2)."""

    def method(task, train, test):
        holding, _ = _word_counts(task, train)
        expected = np.outer(holding.sum(axis=1), holding.sum(axis=0)) / holding.sum()
        g2 = 2 * xlogy(holding, holding / np.maximum(expected, 1e-12)).sum(axis=0)
        words = task.corpus.words[:, np.argsort(-g2, kind="stable")[:size]]
        fitted = classifier().fit(words[train], task.relevant[train])
        return expit(fitted.decision_function(words[test]))

    return method


def markov(order):
    """Each class's log expectedness (section 4.4.3), as two features of a logistic regression."""

    def method(task, train, test):
        words = [text.split() for text in task.corpus.texts]
        chains = []
        for side in (True, False):
            own = [words[row] for row in train if task.relevant[row] == side]
            chains.append([Counter(g for w in own for g in _grams(w, order + n)) for n in (0, 1)])
        totals = [states.total() for states, _ in chains]
        size = len(task.corpus.vocabulary)

        def features(row, seen):
            """A training query is not counted as evidence for itself."""
            for side, (states, steps), total in zip((True, False), chains, totals, strict=True):
                own = seen and task.relevant[row] == side
                start = max(states[tuple(words[row][:order])] - own, 0)
                yield log((start + 0.1) / (total + 0.1 * size)) + sum(
                    log((steps[gram] - own + 0.1) / (states[gram[:-1]] - own + 0.1 * size))
                    for gram in _grams(words[row], order + 1)
                )

        known = [list(features(row, seen=True)) for row in train]
        fitted = LogisticRegression(max_iter=1000).fit(known, task.relevant[train])
        return fitted.predict_proba([list(features(row, seen=False)) for row in test])[:, 1]

    return method


def _grams(words, length):
    return zip(*(words[at:] for at in range(length)), strict=False)


def _word_counts(task, train):
    """For the relevant and the non-relevant class: queries with each word, and all queries."""
    sides = np.array([task.relevant[train], ~task.relevant[train]], dtype=float)
    return sides @ task.corpus.words[train], sides.sum(axis=1, keepdims=True)


def _on_text(task, train, test, *steps):
    texts = np.array(task.corpus.texts, dtype=object)
    fitted = make_pipeline(*steps).fit(texts[train], task.relevant[train])
    return fitted.predict_proba(texts[test])[:, 1]
