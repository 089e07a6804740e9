import numpy as np
import pytest

from chiasm.kernels.packed import PackedInts


@pytest.mark.parametrize("width", range(33))
def test_packed_values_are_read_back(width):
    rng = np.random.default_rng(width)
    lowest = max(-(1 << 31), -(1 << width) // 3) if width < 32 else -(1 << 31)
    values = rng.integers(lowest, lowest + (1 << width), 200)
    values[:2] = lowest, lowest + (1 << width) - 1
    packed, places = PackedInts.plain(values).packed(), rng.integers(0, 200, 50)
    assert packed.width == width
    assert packed.bits.nbytes <= 200 * width / 8 + 8
    assert packed.unpacked().tolist() == values.tolist()
    assert packed.take(places).tolist() == values[places].tolist()


def test_no_values_and_a_place_beyond_them():
    assert PackedInts.plain(np.empty(0)).packed().unpacked().tolist() == []
    with pytest.raises(IndexError):
        PackedInts.plain(np.arange(3)).packed().take(np.array([3]))
