"""An array as its distinct values and a code for each row, without importing pandas."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

_CACHED_ROWS = 8192  # A block that stays in the processor's cache.
_SLOT_BITS = 16
_SAMPLED_ROWS = 1000
_GOLDEN_RATIO = 0x9E3779B1  # As a 32-bit fraction, the usual multiplier for hashing.


def factorize(array: np.ndarray) -> tuple[list[object], np.ndarray]:
    """Row i is values[codes[i]]. An object that can't be hashed raises TypeError."""
    kind = array.dtype.kind
    if kind in "iub" and len(array) and array.min() >= 0 and array.max() < 2**_SLOT_BITS:
        return _by_counting(array)
    if kind in "iufU" and array.itemsize % 4 == 0 and len(array) > _CACHED_ROWS:
        return _by_sample(array)
    if kind in "iufM":
        values, codes = np.unique(array, return_inverse=True)
        return as_objects(values), codes
    return factorize_objects(array.tolist())


def as_objects(array: np.ndarray) -> list[object]:
    """Python's own values, except that a float32 0.1 stays one: as a float it would gain digits."""
    if array.dtype.kind == "M":
        return array.astype("datetime64[us]").tolist()
    return list(array) if array.dtype == np.float32 else array.tolist()


def factorize_objects(cells: Sequence[object]) -> tuple[list[object], np.ndarray]:
    code_of: dict[object, int] = defaultdict(count().__next__)
    try:
        codes = np.frombuffer(bytearray(map(code_of.__getitem__, cells)), np.uint8).astype(np.intp)
    except ValueError:  # More values than fit a byte, which is the faster to fill.
        codes = np.fromiter(map(code_of.__getitem__, cells), np.intp, len(cells))
    return list(code_of), codes


def _by_counting(array: np.ndarray) -> tuple[list[object], np.ndarray]:
    numbers = array.astype(np.intp, copy=False)
    occurs = np.bincount(numbers) > 0
    codes = numbers if occurs.all() else (occurs.cumsum() - 1).take(numbers)
    return np.flatnonzero(occurs).astype(array.dtype).tolist(), codes


def _by_sample(array: np.ndarray) -> tuple[list[object], np.ndarray]:
    """Guess each row's value among a sample's by a hash of its bytes, and sort only the wrong guesses."""
    array = np.ascontiguousarray(array)
    common = np.unique(array[:: len(array) // _SAMPLED_ROWS + 1]).astype(array.dtype)
    words = array.view(np.uint32).reshape(len(array), -1)
    common_words = common.view(np.uint32).reshape(len(common), -1)
    multipliers = np.full(words.shape[1], _GOLDEN_RATIO, np.uint32).cumprod(dtype=np.uint32)

    def slots(rows: np.ndarray) -> np.ndarray:
        return np.einsum("ij,j->i", rows, multipliers) >> (32 - _SLOT_BITS)

    guesses = np.zeros(2**_SLOT_BITS, np.intp)
    guesses[slots(common_words)] = np.arange(len(common))
    codes = np.empty(len(array), np.intp)
    missed = np.zeros(len(array), bool)
    for start in range(0, len(array), _CACHED_ROWS):
        block = slice(start, start + _CACHED_ROWS)
        codes[block] = guesses.take(slots(words[block]))
        differs = common_words.take(codes[block], axis=0) != words[block]
        if differs.any():
            missed[block] = differs.any(axis=1)
    if not missed.any():
        return as_objects(common), codes
    # Two common values may have shared a slot, so one can be among the missed too.
    values = np.union1d(common, array[missed])
    codes = values.searchsorted(common).take(codes)
    codes[missed] = values.searchsorted(array[missed])
    return as_objects(values), codes
