"""One column from any library, reduced to a NumPy array or to its distinct values and their codes."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeGuard

import numpy as np

from ..aliases import Vector
from ..errors import InputError
from .factorize import as_objects, factorize
from .tags import Tag, tagged
from .values.keys import is_missing, key_of
from .values.zones import zone_name

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

# One column as its library holds it. Each kind has `take` and slices.
Cells: TypeAlias = "np.ndarray | pd.api.extensions.ExtensionArray | pa.Array | pa.ChunkedArray"

_FEW_ROWS = 8  # Up to here, looking for repeated values costs more than it saves.


class Context(NamedTuple):
    """What the user stated about a column's text, and a way to ask the rows beyond those at hand."""

    decimal: str | None = None
    day_first: bool | None = None
    day_lead: Callable[[], int] = lambda: 0


class Coded(NamedTuple):
    """Row i holds values[codes[i]], or nothing if its code is -1. Each value occurs; some may repeat."""

    values: list[object]
    codes: np.ndarray
    is_declared: bool = False  # Whether the user made the values categories, as a factor does.
    context: Context = Context()

    def counts(self) -> np.ndarray:
        """The number of rows for each value."""
        return np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]

    def by_row(self, by_value: np.ndarray, absent: float) -> np.ndarray:
        """Spread an item for each value over the rows."""
        return np.append(by_value, np.array(absent, by_value.dtype))[self.codes]

    def rows_with(self, chosen: list[int]) -> np.ndarray:
        """The numbers of the rows that hold these values. -1 stands for nothing."""
        is_chosen = np.zeros(len(self.values) + 1, bool)
        is_chosen[chosen] = True
        return np.flatnonzero(is_chosen[self.codes])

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


def column_by_row(values: Vector, n_rows: int, argument: str) -> Column:
    """An argument that has a value for each row of a table."""
    cells = cells_of(values)
    if getattr(cells, "ndim", 1) != 1 or len(cells) != n_rows:
        raise InputError(f"`{argument}` needs one value for each of the {n_rows:,} rows.")
    return as_column(cells)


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
    if hasattr(cells, "to_timestamp"):  # A period stands for its start.
        return cells.to_timestamp().to_numpy("datetime64[us]")
    if hasattr(cells, "__arrow_array__") and not hasattr(cells, "closed"):  # Arrow would unpack an interval.
        return _from_arrow(cells.__arrow_array__())
    if is_arrow(cells):
        return _from_arrow(cells)
    if hasattr(cells, "categories"):
        return _from_categorical(cells)._replace(is_declared=getattr(cells, "is_declared", True))
    if cells.dtype.kind == "M":
        return tagged(cells.to_numpy("datetime64[us]"), Tag(zone_name(cells.tz) if cells.tz else ""))
    return _from_numpy(np.asarray(cells))


def as_objects_coded(cells: Cells) -> Coded:
    """Like `as_coded`, but each value keeps its own type where `as_column` would make it a number."""
    if hasattr(cells, "__arrow_array__") and cells.dtype.kind in "iumM":
        cells = cells.__arrow_array__()
    if is_arrow(cells):
        return _arrow_objects(cells)
    kind = getattr(getattr(cells, "dtype", None), "kind", "")
    if isinstance(cells, np.ndarray) and kind == "m":
        return as_coded(_from_numpy(cells.astype("timedelta64[us]").astype(object)))
    if hasattr(cells, "to_timestamp") or (kind == "M" and not isinstance(cells, np.ndarray)):
        return as_coded(_from_numpy(np.asarray(cells, dtype=object)))
    return as_coded(as_column(cells))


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
        return tagged(cells / np.timedelta64(1, "s"), Tag(seconds_per_unit=1.0))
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
    if types.is_large_string(kind) or types.is_string(kind):
        return _each_row(cells.to_pylist()) if len(cells) <= _FEW_ROWS else _arrow_objects(cells)
    if _is_of_pandas(kind):
        return as_column(cells_of(cells.to_pandas()))
    if types.is_timestamp(kind):
        return tagged(cells.to_numpy(zero_copy_only=False), Tag(kind.tz or ""))
    is_complete = (types.is_integer(kind) or types.is_boolean(kind)) and not cells.null_count
    if is_complete or types.is_floating(kind) or types.is_date(kind) or types.is_duration(kind):
        return _from_numpy(cells.to_numpy(zero_copy_only=False))
    if types.is_integer(kind):
        numbers = cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
        if not (np.abs(numbers) >= 2**53).any():  # Longer ones are codes, and would lose digits.
            return numbers
    return _arrow_objects(cells)


def _is_of_pandas(kind: "pa.DataType") -> bool:
    return getattr(kind, "extension_name", "").startswith("pandas.")


def _arrow_objects(cells: "pa.Array | pa.ChunkedArray") -> Coded:
    import pyarrow as pa

    kind = cells.type
    if pa.types.is_dictionary(kind):
        return _arrow_objects(cells.cast(kind.value_type))._replace(is_declared=True)
    if _is_of_pandas(kind):
        return as_objects_coded(cells_of(cells.to_pandas()))
    is_opaque = pa.types.is_nested(kind) or pa.types.is_null(kind) or isinstance(kind, pa.BaseExtensionType)
    if is_opaque or len(cells) <= _FEW_ROWS:
        return _each_row(cells.to_pylist())
    encoded = cells.dictionary_encode()
    if isinstance(encoded, pa.ChunkedArray):
        encoded = encoded.combine_chunks()
    codes = encoded.indices.fill_null(-1) if encoded.null_count else encoded.indices
    return Coded(encoded.dictionary.to_pylist(), codes.to_numpy())
