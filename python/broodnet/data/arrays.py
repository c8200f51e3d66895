"""Users' arrays of numbers, as the float32 rows that networks take."""

import math
from typing import NamedTuple

import numpy as np

from ..errors import InputError

_BAND_CELLS = 100_000
_LEAST_BAND_ROWS = 250


class Remedies(NamedTuple):
    for_text: str
    for_missing: str


USUAL_REMEDIES = Remedies(
    "Turn labels into numbers with `to_categorical`, or use `Classifier`, "
    "which takes text and missing values.",
    "Fill or drop it, or use `Classifier`, which takes missing values.",
)


def numbers(values: object, name: str, remedies: Remedies = USUAL_REMEDIES) -> np.ndarray:
    """A C-ordered float32 array with rows, and only finite values."""
    try:
        if values is None:
            raise TypeError("it is missing")
        if isinstance(values, np.ndarray) and hasattr(values, "mask"):
            values = np.ma.filled(values.astype(float), np.nan)
        array = np.asarray(values.toarray() if hasattr(values, "toarray") else values)
        if array.dtype.kind in "cmM":
            raise TypeError(f"it holds {array.dtype} values")
        with np.errstate(over="ignore"):
            array = _in_row_order(np.atleast_1d(array))
    except (TypeError, ValueError) as error:
        raise InputError(
            f"`{name}` must be a rectangle of numbers, but: {error}. {remedies.for_text}"
        ) from None
    if array.size == 0:
        raise InputError(f"`{name}` is empty: its shape is {array.shape}.")
    if not (math.isfinite(array.min()) and math.isfinite(array.max())):
        flat = array.reshape(len(array), -1)
        row, column = divmod(int(np.argmin(np.isfinite(flat))), flat.shape[1])
        problem = "a missing value (NaN)" if np.isnan(flat[row, column]) else "an infinite or too large value"
        where = repr(values.columns[column]) if hasattr(values, "columns") else column + 1
        raise InputError(
            f"`{name}` has {problem} in row {row + 1}, column {where} (counting from 1). "
            + remedies.for_missing
        )
    return array


def _in_row_order(array: np.ndarray) -> np.ndarray:
    if array.flags.c_contiguous:
        return np.require(array, np.float32, "A")
    # R and pandas store by columns. Reading many of those at once misses the cache, so a band goes first.
    rows = np.empty(array.shape, np.float32)
    band = max(_LEAST_BAND_ROWS, _BAND_CELLS // math.prod(array.shape[1:]))
    for start in range(0, len(array), band):
        rows[start : start + band] = array[start : start + band].astype(np.float32, order="K")
    return rows
