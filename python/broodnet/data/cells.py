"""One column from any library, reduced to a NumPy array or to its distinct values and their codes."""

from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from .values.keys import key_of

_FEW_ROWS = 8  # Up to here, looking for repeated values costs more than it saves.


class Coded(NamedTuple):
    """Row i holds values[codes[i]], or nothing if its code is -1. Each value occurs; some may repeat."""

    values: list[Any]
    codes: np.ndarray

    def counts(self) -> np.ndarray:
        """The number of rows for each value."""
        return np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]


# An array holds numbers, logicals or datetime64.
Column = np.ndarray | Coded


def as_column(cells: Any) -> Column:
    if isinstance(cells, np.ndarray):
        return _from_numpy(cells)
    if hasattr(cells, "__arrow_array__"):
        return _from_arrow(cells.__arrow_array__())
    if hasattr(cells, "null_count"):
        return _from_arrow(cells)
    if hasattr(cells, "categories"):
        return _from_categorical(cells)
    if cells.dtype.kind == "M":
        return cells.to_numpy("datetime64[us]")
    return _from_numpy(np.asarray(cells))


def as_coded(column: Column) -> Coded:
    if isinstance(column, Coded):
        return column
    distinct, codes = (column, None) if len(column) <= _FEW_ROWS else np.unique(column, return_inverse=True)
    if distinct.dtype.kind == "M":
        distinct = distinct.astype("datetime64[us]")
    values = list(distinct) if distinct.dtype == np.float32 else distinct.tolist()
    return _each_row(values) if codes is None else Coded(values, codes)


def row_keys(column: Column) -> np.ndarray:
    """Each row's `key_of`."""
    coded = as_coded(column)
    return np.array([*map(key_of, coded.values), ""], dtype=object)[coded.codes]


def cells_of(values: Any) -> Any:
    """The one-dimensional array behind a series or a list, without a copy where possible."""
    if hasattr(values, "iloc"):
        return values.to_numpy() if isinstance(values.dtype, np.dtype) else values.array
    if hasattr(values, "to_arrow"):
        return values.to_arrow()
    if hasattr(values, "null_count") or hasattr(values, "isna"):
        return getattr(values, "array", values)
    return array_of(values)


def array_of(values: Any) -> np.ndarray:
    """Like np.asarray, but numbers beside text stay numbers, and masked cells become missing."""
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), np.array(None), values.data)
    if hasattr(values, "__array__"):
        return np.asarray(values)
    cells = np.array(values, dtype=object)
    types = set(map(type, cells.flat))
    plain = all(issubclass(each, int | float | complex | np.number | np.bool_) for each in types)
    return np.array(values) if plain else cells


def _each_row(values: list[Any]) -> Coded:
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
    import pandas as pd

    try:
        codes, values = pd.factorize(cells.astype(object, copy=False))
    except TypeError:  # Lists and dicts can't be hashed.
        return _each_row(cells.tolist())
    return Coded(values.tolist(), codes)


def _from_categorical(cells: Any) -> Coded:
    levels = cells.categories
    if len(cells) <= _FEW_ROWS:
        return _each_row([levels[code] if code >= 0 else None for code in cells.codes.tolist()])
    coded = Coded(levels.tolist(), cells.codes.astype(np.int32))
    used = coded.counts() > 0
    if used.all():
        return coded
    renumbered = np.append(np.cumsum(used) - 1, -1).astype(np.int32)
    return Coded(levels[used].tolist(), renumbered[coded.codes])


def _from_arrow(cells: Any) -> Column:
    import pyarrow as pa

    kind, types = cells.type, pa.types
    if not (types.is_large_string(kind) or types.is_string(kind)):
        if types.is_dictionary(kind):
            return _from_arrow(cells.cast(kind.value_type))
        whole = (types.is_integer(kind) or types.is_boolean(kind)) and not cells.null_count
        if whole or types.is_floating(kind) or (types.is_temporal(kind) and not types.is_time(kind)):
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
