"""Named columns, whichever library holds them."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..errors import InputError, InputTypeError
from ..messages import listed
from .cells import Column, array_of, as_column, cells_of

_DENSE_CELLS = 2**22  # How much of a sparse matrix is made dense at a time.


@dataclass(frozen=True, eq=False)
class Table:
    """Columns without names of their own are called x0, x1 and so on."""

    names: tuple[str, ...]
    has_names: bool
    n_rows: int
    cells: Any  # One array a column.

    def column(self, position: int) -> Column:
        return as_column(self.cells[position])

    def take(self, rows: Any) -> "Table":
        """The rows chosen by positions, a mask or a slice."""
        if isinstance(rows, slice):
            cells = [each[rows] for each in self.cells] if isinstance(self.cells, list) else self.cells[rows]
            return replace(self, n_rows=len(range(self.n_rows)[rows]), cells=cells)
        chosen = np.asarray(rows)
        chosen = np.arange(self.n_rows)[chosen] if chosen.dtype == bool else chosen.astype(np.intp)
        return replace(self, n_rows=len(chosen), cells=self._cells_at(chosen))

    def parts(self) -> Iterator["Table"]:
        """Runs of rows, each small enough to have all its columns out at once."""
        yield self

    def _cells_at(self, rows: np.ndarray) -> Any:
        return [cells.take(rows) for cells in self.cells]


class _Matrix(Table):
    """`cells` is a two-dimensional NumPy array."""

    def column(self, position: int) -> Column:
        return as_column(self.cells[:, position])

    def _cells_at(self, rows: np.ndarray) -> Any:
        return self.cells[rows]


class _Sparse(_Matrix):
    """`cells` is a SciPy matrix of compressed rows."""

    @cached_property
    def _by_column(self) -> Any:
        matrix = self.cells.tocsc()
        matrix.sum_duplicates()
        return matrix

    def column(self, position: int) -> Column:
        matrix = self._by_column
        stored = slice(*matrix.indptr[position : position + 2])
        dense = np.zeros(self.n_rows, matrix.dtype)
        dense[matrix.indices[stored]] = matrix.data[stored]
        return as_column(dense)

    def parts(self) -> Iterator[Table]:
        step = max(256, _DENSE_CELLS // len(self.names))
        for start in range(0, self.n_rows, step):
            dense = self.cells[start : start + step].toarray()
            yield _Matrix(self.names, False, len(dense), dense)


def as_table(data: Any) -> Table:
    """Wrap a data frame, Arrow table, dict of columns, list of rows, array or sparse matrix."""
    if isinstance(data, Table):
        return data
    if hasattr(data, "iloc") and data.ndim == 2:
        # pandas' public ways build a Series for each column, which takes longer than predicting a row.
        arrays = [data._get_column_array(position) for position in range(data.shape[1])]
        return _of_columns(data.columns.tolist(), arrays, len(data))
    if hasattr(data, "to_arrow") and hasattr(data, "columns"):
        data = data.to_arrow()
    if hasattr(data, "column_names") and hasattr(data, "num_rows"):
        # Arrow can't take rows from its string views.
        arrays = [x.cast("large_string") if str(x.type) == "string_view" else x for x in data.columns]
        return _of_columns(data.column_names, arrays, data.num_rows)
    if hasattr(data, "tocsr"):
        return _Sparse(_positional_names(data.shape), False, data.shape[0], data.tocsr())
    if isinstance(data, Mapping):
        return _of_mapping(data)
    if isinstance(data, np.ndarray) and data.dtype.names:
        return _of_mapping({name: data[name] for name in data.dtype.names})
    if isinstance(data, list) and data and all(isinstance(row, Mapping) for row in data):
        names = dict.fromkeys(name for row in data for name in row)
        return _of_mapping({name: [row.get(name) for row in data] for name in names})
    if isinstance(data, str | os.PathLike) or not (hasattr(data, "__array__") or isinstance(data, Sequence)):
        raise InputTypeError(
            f"`X` must be a table, such as a data frame or a matrix, not {type(data).__name__}."
        )
    matrix = array_of(data)
    if matrix.ndim == 1 and len(matrix) and isinstance(matrix[0], list | tuple | np.ndarray):
        raise InputError("The rows of `X` differ in length. Give each row one value for every column.")
    if matrix.dtype.kind == "c":
        as_column(matrix)  # Raises.
    return _Matrix(_positional_names(matrix.shape), False, len(matrix), matrix)


def _check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) != 2:
        raise InputError(
            f"`X` must have rows and columns, but its shape is {shape}. Reshape your data: "
            "X.reshape(1, -1) for one row, X.reshape(len(X), -1) for one column or for images."
        )
    if shape[1] == 0:
        raise InputError(
            f"`X` has no columns: 0 feature(s) (shape={shape}) while a minimum of 1 is required."
        )


def _positional_names(shape: tuple[int, ...]) -> tuple[str, ...]:
    _check_shape(shape)
    return tuple(f"x{position}" for position in range(shape[1]))


def _of_mapping(data: Mapping[Any, Any]) -> Table:
    arrays = [cells_of(values) for values in data.values()]
    arrays = [cells.reshape(1) if getattr(cells, "ndim", 1) == 0 else cells for cells in arrays]
    for name, cells in zip(data, arrays, strict=True):
        if getattr(cells, "ndim", 1) != 1:
            raise InputError(f"Column {name!r} holds several values a row. Split it into columns.")
        if len(cells) != len(arrays[0]):
            raise InputError(
                f"Column {name!r} has {len(cells):,} rows, but {next(iter(data))!r} has {len(arrays[0]):,}."
            )
    return _of_columns(list(data), arrays, len(arrays[0]) if arrays else 0)


def _of_columns(labels: list[Any], arrays: list[Any], n_rows: int) -> Table:
    _check_shape((n_rows, len(labels)))
    has_names = not all(isinstance(label, int) for label in labels)
    names = tuple(map(str, labels)) if has_names else tuple(f"x{label}" for label in labels)
    if len(set(names)) < len(names):
        repeated = (name for name, count in Counter(names).items() if count > 1)
        raise InputError(f"More than one column is called {listed(repeated)}. Give each its own name.")
    return Table(names, has_names, n_rows, arrays)
