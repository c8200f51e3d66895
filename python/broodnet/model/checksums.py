"""A number for each row of a matrix, by which the same row is known again."""

from functools import lru_cache

import numpy as np

from ..data.matrix import Matrix

_BLOCK_CELLS = 500_000


def row_checksums(x: Matrix) -> np.ndarray:
    """32 bits for each row. They are too few to give back its cells."""
    length = max(1, _BLOCK_CELLS // max(1, x.shape[1]))
    checksums = np.empty(len(x), np.int32)
    for start in range(0, len(x), length):
        bits = (x[start : start + length] + np.float32(0)).view(np.uint32)  # The sum turns -0 into 0.
        checksums[start : start + length] = _mixed(bits @ _multipliers(x.shape[1])) >> np.uint64(32)
    return checksums


@lru_cache(maxsize=4)
def _multipliers(width: int) -> np.ndarray:
    # Not from NumPy's generators, whose streams may change between its releases.
    return _mixed(np.arange(1, width + 1, dtype=np.uint64)) | np.uint64(1)


def _mixed(numbers: np.ndarray) -> np.ndarray:
    """The finishing steps of the SplitMix64 generator, after which each bit depends on all."""
    numbers = (numbers ^ (numbers >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    numbers = (numbers ^ (numbers >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return numbers ^ (numbers >> np.uint64(31))
