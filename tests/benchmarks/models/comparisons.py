"""The experiments of the thesis's sections 3.4, 4.3.1 and 4.4, on our tasks."""

from functools import cache
from time import process_time

import numpy as np
import simplemma
import snowballstemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC, LinearSVC

from adscope.core.labels import Example
from adscope.core.models.corpus import Corpus
from adscope.core.models.evaluation import FOLDS
from adscope.core.models.hybrid import Hybrid
from adscope.core.models.thesis import Thesis
from tests.benchmarks.models import peers
from tests.benchmarks.models.accuracy import cross_validate
from tests.benchmarks.models.tasks import Task, print_table

CELLS = "accuracy / ranking error, mean over tasks"


def run(tasks):
    _classifiers(tasks)
    _by_length(tasks)
    _preprocessing(tasks)
    _time()


def _mean(tasks, method):
    error, accuracy, _ = np.mean([cross_validate(task, method) for task in tasks], axis=0)
    return f"{accuracy:.1f} / {error:.1f}"


def _classifiers(tasks):
    # The thesis's 1,600, 1,800 and 1,900 all hold nearly every word of a task.
    sizes = (100, 400, 1900)
    kinds = {"logistic regression": LogisticRegression, "linear SVC": LinearSVC, "RBF SVC": SVC}
    rows = [
        [name, *(_mean(tasks, peers.on_g2_words(kind, size)) for size in sizes)]
        for name, kind in kinds.items()
    ]
    print_table(f"Classifiers on G² vocabularies ({CELLS})", ["words", *sizes], rows)


def _by_length(tasks):
    """As in Table 4.4: at order M, only the queries of more than M words take part."""
    rows = []
    for order in (1, 2, 3, 4):
        parts = [_longer_than(task, order) for task in tasks]
        parts = [task for task in parts if min(peers.counts(task, slice(None))) >= FOLDS]
        methods = (peers.ours(Hybrid), peers.ours(Thesis), peers.naive_bayes, peers.markov(order))
        if parts:
            rows.append([order + 1, len(parts), *(_mean(parts, method) for method in methods)])
    header = ["at least, words", "tasks", "hybrid", "thesis", "naive Bayes", "Markov chain"]
    print_table(f"By query length ({CELLS})", header, rows)


def _longer_than(task, words):
    texts = task.corpus.texts
    rows = [row for row, text in enumerate(texts) if len(text.split()) > words]
    corpus = Corpus([texts[row] for row in rows], task.corpus.vectors[rows])
    return Task(task.name, corpus, task.relevant[rows])


def _preprocessing(tasks):
    def lemma(word):
        return simplemma.lemmatize(word, "en").lower()

    def singular(word):
        return lemma(word) if word.endswith("s") and word not in ENGLISH_STOP_WORDS else word

    def content(word):
        return "" if word in ENGLISH_STOP_WORDS else word

    steps = {
        "none": str,
        "lemmatized": lemma,
        "no stop words": content,
        "singular": singular,
        "stemmed": snowballstemmer.stemmer("porter").stemWord,
        "no stop words, singular": lambda word: singular(content(word)),
    }
    rows = []
    for name, step in steps.items():
        changed = [_rewritten(task, cache(step)) for task in tasks]
        rows.append([name, _mean(changed, peers.ours(Thesis))])
    print_table(f"Pre-processing ({CELLS})", ["", "thesis"], rows)


def _rewritten(task, step):
    texts = [" ".join(map(step, text.split())) for text in task.corpus.texts]
    return task._replace(corpus=Corpus(texts))


def _time():
    """The thesis's worst case: no word occurs twice. Five queries in six have a label."""
    sizes = [(count, 5) for count in range(6000, 42001, 12000)]
    sizes += [(6000, length) for length in (15, 25, 35)]
    rows = []
    for count, length in sizes:
        texts = [" ".join(f"w{row}x{at}" for at in range(length)) for row in range(count)]
        examples = {row: Example(row % 2) for row in range(count * 5 // 6)}
        started = process_time()
        Thesis(Corpus(texts), examples).ranking()
        rows.append([count, length, 1000 * (process_time() - started)])
    print_table("The thesis model's time to learn and score", ["queries", "words", "ms"], rows)
