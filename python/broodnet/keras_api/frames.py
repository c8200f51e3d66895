"""Reading and replacing the numeric columns of data frames, dicts of columns and arrays."""

from collections import Counter
from decimal import Decimal
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeAlias, cast

import numpy as np

from ..data.labels import is_categorical, is_missing, python_value
from ..errors import InputError

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl


# A column's name or position.
Key: TypeAlias = str | int
# What the scaler reads, and gives back in the same kind.
Columns: TypeAlias = "np.ndarray | pd.DataFrame | pl.DataFrame | dict[Key, Any]"


def as_columns(x: object) -> Columns:
    """A data frame or dict as it is; anything else as an array of rows and columns."""
    if hasattr(x, "columns") or isinstance(x, dict):
        return cast(Columns, x)
    if hasattr(x, "tocsr"):
        raise InputError("`x` is sparse, and scaling would fill in its zeros. Make it dense first.")
    if isinstance(x, np.ndarray) and hasattr(x, "mask") and x.dtype.kind in "iuf":
        x = np.ma.filled(x.astype(float), np.nan)
    try:
        array = np.asarray(x)
    except ValueError:
        raise InputError("The rows of `x` differ in length. Give each row a value in each column.") from None
    if array.dtype.kind in "US" and not isinstance(x, np.ndarray):
        array = np.asarray(x, dtype=object)  # else the numbers beside a text would become text too
    if array.ndim != 2:
        raise InputError(
            f"`x` must have rows and columns, but has shape {array.shape}. "
            "Write one row as [[1, 2, 3]] and one column as [[1], [2], [3]]."
        )
    return array


def column_keys(table: Columns) -> list[Key]:
    """What picks out each column: its name, or in an array its position."""
    if isinstance(table, np.ndarray):
        return list(range(table.shape[1]))
    names: list[Key] = [python_value(name) for name in getattr(table, "columns", table)]  # type: ignore[misc]
    if len(set(names)) < len(names):
        repeated = Counter(names).most_common(1)[0][0]
        raise InputError(f"`x` has several columns named {repeated!r}. Give each a name of its own.")
    return names


def row_count(table: Columns) -> int:
    if isinstance(table, dict):
        return len(next(iter(table.values())))
    return len(table)


def numbers_in(table: Columns, key: Key) -> np.ndarray | None:
    """A column as floats, with NaN for missing; None if it holds text, logicals, dates or categories."""
    column = table[:, int(key)] if isinstance(table, np.ndarray) else table[key]
    if is_categorical(column):
        return None
    cells = np.asarray(column)
    if cells.dtype.kind in "iuf":
        return cells.astype(float, copy=False)
    if cells.dtype.kind == "O" and all(_is_number(cell) or is_missing(cell) for cell in cells):
        return np.array([np.nan if is_missing(cell) else cell for cell in cells], dtype=float)
    return None


def _is_number(cell: object) -> bool:
    return isinstance(cell, Real | Decimal) and not isinstance(cell, bool)


def with_columns(table: Columns, changed: dict[Key, np.ndarray], order: list[Key]) -> Columns:
    """A copy of `table` with new values in some columns, and its named columns in this order."""
    if isinstance(table, np.ndarray):
        copy = table.astype(object)
        for position, values in changed.items():
            copy[:, int(position)] = values
        return copy
    columns = {name: changed[name] if name in changed else table[name] for name in order}
    if isinstance(table, dict):
        return columns
    if hasattr(table, "iloc"):
        import pandas as pd

        return pd.DataFrame(columns, index=cast(pd.DataFrame, table).index)
    return type(table)(columns, nan_to_null=True)  # polars
