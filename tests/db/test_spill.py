import numpy as np
import pytest

from adscope.db.spill import Spilled


@pytest.mark.parametrize(
    "rows", [3, 2, np.int64(7), slice(1, 6), slice(8, 99), np.array([7, 0, 0, 2, 9]), np.arange(0)]
)
def test_it_reads_as_the_array_would(rows):
    table = np.arange(1, 41, dtype=np.int8).reshape(10, 4)
    parts = [(held, table[held]) for held in (np.arange(5, 9), np.arange(0), np.array([0, 1, 3]))]
    table[[2, 4, 9]] = 0
    np.testing.assert_array_equal(Spilled(table.shape, parts)[rows], table[rows], strict=True)
