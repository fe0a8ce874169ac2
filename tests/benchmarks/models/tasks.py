"""Reading labeled tasks, and printing tables."""

import csv
from typing import NamedTuple

import numpy as np

from adscope.core.labels import Example
from adscope.core.models.corpus import Corpus
from adscope.core.settings import Settings
from adscope.core.text import normalise
from adscope.sources.encoder import Encoder


class Task(NamedTuple):
    name: str
    corpus: Corpus
    relevant: np.ndarray

    def examples(self, rows):
        return {int(row): Example(float(self.relevant[row])) for row in rows}


def read_tasks(folder):
    encoder, corpora, tasks = Encoder(Settings.encoder), {}, []
    for path in sorted(folder.glob("*.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        texts = tuple(normalise(row["query"]) for row in rows)
        if texts not in corpora:
            corpora[texts] = Corpus(texts, encoder.encode(texts))
        relevant = np.array([row["relevant"] == "1" for row in rows])
        tasks.append(Task(path.stem, corpora[texts], relevant))
    return tasks


def print_table(title, header, rows):
    cells = [[f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in r] for r in rows]
    cells.insert(0, [str(cell) for cell in header])
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    print(f"\n{title}")
    for first, *rest in cells:
        print(first.ljust(widths[0]), *map(str.rjust, rest, widths[1:]), sep="  ", flush=True)
