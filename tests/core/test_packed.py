import numpy as np
import pytest

from adscope.core.packed import PackedTexts


@pytest.mark.parametrize("size", [0, 1, 64, 150])
def test_it_reads_as_the_list_would(size):
    texts = [f"größe {number} 机" * (number % 3) for number in range(size)]
    packed = PackedTexts(texts)
    assert list(packed) == [packed[row] for row in np.arange(len(packed))] == texts
    assert packed[60:130] == texts[60:130]
    with pytest.raises(IndexError):
        packed[size]
