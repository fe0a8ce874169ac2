"""A table of vectors in a temporary file, for when it is too large to keep in memory."""

import threading
import weakref
from collections.abc import Iterable
from itertools import pairwise
from tempfile import TemporaryFile

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.int64]
Vectors = NDArray[np.int8]


class Spilled:
    """Indexed like an array. The system caches the file for as long as it has memory to spare.

    It is read and not mapped, because mapped pages count towards the process's own memory.
    """

    def __init__(self, shape: tuple[int, int], parts: Iterable[tuple[Rows, Vectors]]) -> None:
        """Each part gives some rows their vectors. Any other row is zeros."""
        self.shape = shape
        self._file = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()
        # Each row's place in the file, which starts with the zeros.
        self._places = np.zeros(shape[0], np.int32)
        self._file.write(bytes(shape[1]))
        for rows, vectors in parts:
            self._places[rows] = self._file.tell() // shape[1] + np.arange(len(rows))
            self._file.write(vectors.tobytes())
        self._file.flush()

    def __getitem__(self, rows: int | slice | Rows) -> Vectors:
        wanted, width = self._places[rows], self.shape[1]
        places = wanted.reshape(-1)
        found = np.empty((len(places), width), np.int8)
        runs = np.flatnonzero(np.diff(places, prepend=-2, append=-2) != 1)
        with self._lock:
            for start, end in pairwise(runs.tolist()):
                self._file.seek(int(places[start]) * width)
                self._file.readinto(found[start:end].data)
        return found.reshape(*wanted.shape, width)
