"""Accuracy with all the labels, and with the first hundred that a selection asks for."""

from copy import deepcopy
from functools import cache

import numpy as np
from sklearn.model_selection import train_test_split

from adscope.core.models.evaluation import folds, quality
from adscope.core.models.hybrid import Hybrid
from adscope.core.models.thesis import Thesis
from adscope.core.selection import select
from tests.benchmarks.models import peers
from tests.benchmarks.models.tasks import print_table

SEEDS = range(5)
START, BATCH = 5, 20


def cross_validate(task, method):
    return quality(
        [
            (task.relevant[held], method(task, np.flatnonzero(~held), np.flatnonzero(held)))
            for held in folds(task.relevant)
        ]
    )


def six_fold(tasks):
    methods = {
        "hybrid": peers.ours(Hybrid),
        "thesis": peers.ours(Thesis),
        "flat thesis": peers.flat_thesis,
        "TF-IDF": peers.tfidf,
        "MiniLM": peers.minilm,
        "commoner class": peers.commoner_class,
    }
    found = {name: [cross_validate(task, how) for task in tasks] for name, how in methods.items()}
    _report("Six-fold ranking error, 100 × (1 − AUC)", tasks, found)


def active(tasks):
    methods = {
        "balanced": _ours(Hybrid, "balanced"),
        "informative": _ours(Hybrid, "informative"),
        "extremes": _ours(Hybrid, "extremes"),
        "random": _at_random,
        "thesis, extremes": _ours(Thesis, "extremes"),
        "MiniLM": _least_sure(5),
        "MiniLM at 200": _least_sure(10),
    }
    found = {
        name: [quality([_trial(task, how, seed) for seed in SEEDS]) for task in tasks]
        for name, how in methods.items()
    }
    _report("Ranking error after 100 labels (the first four use hybrid)", tasks, found)


def _report(title, tasks, found):
    table = np.array(list(found.values()))
    rows = [[task.name, *table[:, at, 0]] for at, task in enumerate(tasks)]
    means = ("mean", "mean accuracy", "mean calibration error")
    rows += [[name, *table[:, :, at].mean(axis=1)] for at, name in enumerate(means)]
    print_table(title, ["task", *found], rows)


def _trial(task, method, seed):
    """A third is held out, and the method starts with five labels of each class."""
    pool, test = train_test_split(
        np.arange(len(task.relevant)), test_size=1 / 3, stratify=task.relevant, random_state=seed
    )
    random = np.random.default_rng(seed)
    sides = (pool[task.relevant[pool]], pool[~task.relevant[pool]])
    start = [row for side in sides for row in random.choice(side, START, replace=False)]
    return task.relevant[test], method(task, start, pool, test)


def _ours(kind, selection):
    blank = cache(lambda corpus: kind(corpus, {}))

    def method(task, labeled, pool, test):
        model = deepcopy(blank(task.corpus), {id(task.corpus): task.corpus})
        for row, example in task.examples(labeled).items():
            model.learn(row, example)
        for batch in range(6):
            labeled = list(model.examples)
            model.lean_on_background(START, peers.counts(task, labeled)[1])
            chosen = select(model, np.setdiff1d(pool, labeled), selection) if batch < 5 else []
            for row, example in task.examples(choice.row for choice in chosen).items():
                model.learn(row, example)
        return model.ranking().probability(model.ranking().rsv[test])

    return method


def _at_random(task, labeled, pool, test):
    rest = np.random.default_rng(labeled[0]).permutation(np.setdiff1d(pool, labeled))
    return peers.ours(Hybrid)(task, [*labeled, *rest[: 5 * BATCH]], test)


def _least_sure(batches):
    def method(task, labeled, pool, test):
        for _ in range(batches):
            rest = np.setdiff1d(pool, labeled)
            doubt = np.abs(peers.minilm(task, labeled, rest) - 0.5)
            labeled = [*labeled, *rest[np.argsort(doubt)[:BATCH]]]
        return peers.minilm(task, labeled, test)

    return method
