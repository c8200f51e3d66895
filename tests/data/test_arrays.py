"""Users' arrays reach the engines whole, however they lie in memory."""

import numpy as np
import pytest

from broodnet.data.arrays import numbers


@pytest.mark.parametrize("shape", [(777, 900), (250_001,), (30_000, 3, 4)])
def test_arrays_stored_by_columns_or_with_gaps_keep_their_values(shape):
    values = np.random.default_rng(0).standard_normal(shape)
    for given in np.asfortranarray(values), values[::-2], values.astype(object)[::2]:
        rows = numbers(given, "x")
        assert rows.flags.c_contiguous
        assert np.array_equal(rows, given.astype(np.float32))
