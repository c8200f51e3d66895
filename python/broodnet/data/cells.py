"""One column from any library, reduced to a NumPy array or to its distinct values and their codes."""

from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeGuard

import numpy as np

from ..aliases import Vector
from ..errors import InputError
from .factorize import as_objects, factorize
from .values.keys import is_missing, key_of

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

# One column as its library holds it. Each kind has `take` and slices.
Cells: TypeAlias = "np.ndarray | pd.api.extensions.ExtensionArray | pa.Array | pa.ChunkedArray"

_FEW_ROWS = 8  # Up to here, looking for repeated values costs more than it saves.


class Coded(NamedTuple):
    """Row i holds values[codes[i]], or nothing if its code is -1. Each value occurs; some may repeat."""

    values: list[object]
    codes: np.ndarray
    is_declared: bool = False  # Whether the user made the values categories, as a factor does.

    def counts(self) -> np.ndarray:
        """The number of rows for each value."""
        return np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]

    def by_row(self, by_value: np.ndarray, absent: float) -> np.ndarray:
        """Spread an item for each value over the rows."""
        return np.append(by_value, np.array(absent, by_value.dtype))[self.codes]

    def only(self, kept: np.ndarray) -> "Coded":
        """The rows of the other values hold nothing."""
        if kept.all():
            return self
        values = [self.values[index] for index in np.flatnonzero(kept).tolist()]
        return self._replace(values=values, codes=self.by_row(np.where(kept, kept.cumsum() - 1, -1), -1))


# An array holds numbers, logicals or datetime64.
Column: TypeAlias = np.ndarray | Coded


def cells_of(values: Vector) -> Cells:
    """The array behind a series or a list, without a copy where possible."""
    if is_pandas(values):
        return _cells_of_series(values)
    if hasattr(values, "to_arrow"):
        return values.to_arrow()
    if is_arrow(values) or hasattr(values, "isna"):
        return getattr(values, "array", values)
    return array_of(values)


def is_pandas(value: object) -> "TypeGuard[pd.Series | pd.DataFrame]":
    """Libraries are known by their attributes, so that none has to be imported."""
    return hasattr(value, "iloc")


def is_arrow(value: object) -> bool:
    return hasattr(value, "null_count")


def array_of(values: object) -> np.ndarray:
    """Like np.asarray, but numbers beside text stay numbers, and masked cells become missing."""
    if isinstance(values, np.ndarray) and hasattr(values, "mask"):
        return np.where(np.ma.getmaskarray(values), np.array(None), values.data)
    if hasattr(values, "__array__"):
        return np.asarray(values)
    cells = np.array(values, dtype=object)
    types = set(map(type, cells.flat))
    are_numbers = all(issubclass(each, int | float | complex | np.number | np.bool_) for each in types)
    return np.array(values) if are_numbers else cells


def as_column(cells: Cells) -> Column:
    if isinstance(cells, np.ndarray):
        return _from_numpy(cells)
    if hasattr(cells, "__arrow_array__"):
        return _from_arrow(cells.__arrow_array__())
    if is_arrow(cells):
        return _from_arrow(cells)
    if hasattr(cells, "categories"):
        return _from_categorical(cells)._replace(is_declared=getattr(cells, "is_declared", True))
    if cells.dtype.kind == "M":
        return cells.to_numpy("datetime64[us]")
    return _from_numpy(np.asarray(cells))


def as_coded(column: Column) -> Coded:
    if isinstance(column, Coded):
        return column
    return _each_row(as_objects(column)) if len(column) <= _FEW_ROWS else Coded(*factorize(column))


def row_keys(column: Column) -> np.ndarray:
    """Each row's `key_of`."""
    coded = as_coded(column)
    return np.array([*map(key_of, coded.values), ""], dtype=object)[coded.codes]


def _cells_of_series(series: "pd.Series") -> Cells:
    return series.to_numpy() if isinstance(series.dtype, np.dtype) else series.array


def _each_row(values: list[object]) -> Coded:
    return Coded(values, np.arange(len(values)))


def _from_numpy(cells: np.ndarray) -> Column:
    kind = cells.dtype.kind
    if kind in "fiubM":
        return cells
    if kind == "m":
        return cells / np.timedelta64(1, "s")
    if kind == "c":
        raise InputError("Complex data not supported. Give real and imaginary parts as two columns.")
    if len(cells) <= _FEW_ROWS:
        return _each_row(cells.tolist())
    try:
        coded = Coded(*factorize(cells))
    except TypeError:  # Lists and dicts can't be hashed.
        return _each_row(cells.tolist())
    # Each NaN counts as a value of its own.
    return coded.only(np.array([type(value) is str or not is_missing(value) for value in coded.values]))


def _from_categorical(cells: "pd.Categorical") -> Coded:
    levels = cells.categories
    if len(cells) <= _FEW_ROWS:
        return _each_row([levels[code] if code >= 0 else None for code in cells.codes.tolist()])
    coded = Coded(levels.tolist(), cells.codes.astype(np.int32))
    return coded.only(coded.counts() > 0)


def _from_arrow(cells: "pa.Array | pa.ChunkedArray") -> Column:
    import pyarrow as pa

    kind = cells.type
    types = pa.types
    if not (types.is_large_string(kind) or types.is_string(kind)):
        if types.is_dictionary(kind):
            return as_coded(_from_arrow(cells.cast(kind.value_type)))._replace(is_declared=True)
        is_complete = (types.is_integer(kind) or types.is_boolean(kind)) and not cells.null_count
        is_moment = types.is_temporal(kind) and not types.is_time(kind)
        if is_complete or is_moment or types.is_floating(kind):
            return _from_numpy(cells.to_numpy(zero_copy_only=False))
        if types.is_nested(kind) or types.is_null(kind) or isinstance(kind, pa.BaseExtensionType):
            return _each_row(cells.to_pylist())
    if len(cells) <= _FEW_ROWS:
        return _each_row(cells.to_pylist())
    encoded = cells.dictionary_encode()
    if isinstance(encoded, pa.ChunkedArray):
        encoded = encoded.combine_chunks()
    codes = encoded.indices.fill_null(-1) if encoded.null_count else encoded.indices
    return Coded(encoded.dictionary.to_pylist(), codes.to_numpy())
