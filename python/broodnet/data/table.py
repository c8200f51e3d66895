"""Named columns in memory, whichever library holds them."""

import copy
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from ..aliases import TableLike, Vector
from ..errors import InputError, InputTypeError
from ..messages import listed
from .cells import Cells, Coded, Column, array_of, as_column, cells_of, is_pandas
from .origin import Origin

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa
    from scipy.sparse import csc_matrix, csr_matrix

Rows: TypeAlias = slice | np.ndarray  # An array holds positions, or is a mask.

_DENSE_CELLS, _FEWEST_DENSE_ROWS = 2**22, 256  # How much of a sparse matrix is made dense at a time.


class Table:
    """Columns without names of their own are called x0, x1 and so on."""

    is_image = False  # Whether each row came as a grid.
    origin: Origin | None = None

    def __init__(self, names: Sequence[str], has_names: bool, n_rows: int, columns: list[Cells]) -> None:
        self.names = tuple(names)
        self.has_names = has_names
        self.n_rows = n_rows
        self._columns = columns

    def __len__(self) -> int:
        return self.n_rows

    def cells(self, position: int) -> Cells:
        return self._columns[position]

    def column(self, position: int) -> Column:
        column = as_column(self.cells(position))
        if self.origin and isinstance(column, Coded):
            return column._replace(context=self.origin.context(self.names[position]))
        return column

    def with_origin(self, origin: Origin | None) -> "Table":
        table = copy.copy(self)
        table.origin = origin
        return table

    def select(self, positions: Sequence[int]) -> "Table":
        names = [self.names[position] for position in positions]
        return Table(names, self.has_names, self.n_rows, list(map(self.cells, positions))).with_origin(
            self.origin
        )

    def take(self, rows: Rows) -> "Table":
        origin = self.origin or Origin(lambda: [self])
        if isinstance(rows, slice):
            return self._at(rows, len(range(self.n_rows)[rows])).with_origin(origin)
        rows = np.asarray(rows)
        positions = np.flatnonzero(rows) if rows.dtype == bool else rows.astype(np.intp)
        return self._at(positions, len(positions)).with_origin(origin)

    def parts(self) -> Iterator["Table"]:
        """Runs of rows, each small enough to have all its columns out at once."""
        yield self

    def _at(self, rows: Rows, n_rows: int) -> "Table":
        columns = [cells[rows] if isinstance(rows, slice) else cells.take(rows) for cells in self._columns]
        return Table(self.names, self.has_names, n_rows, columns)


class _Matrix(Table):
    def __init__(self, matrix: np.ndarray, names: Sequence[str], is_image: bool = False) -> None:
        super().__init__(names, False, len(matrix), [])
        self._matrix = matrix
        self.is_image = is_image

    def cells(self, position: int) -> Cells:
        return self._matrix[:, position]

    def _at(self, rows: Rows, n_rows: int) -> Table:
        return _Matrix(self._matrix[rows], self.names, self.is_image)


class _Sparse(Table):
    def __init__(self, matrix: "csr_matrix", names: Sequence[str]) -> None:
        super().__init__(names, False, matrix.shape[0], [])
        self._matrix = matrix

    @cached_property
    def _by_column(self) -> "csc_matrix":
        matrix = self._matrix.tocsc()
        matrix.sum_duplicates()
        return matrix

    def cells(self, position: int) -> Cells:
        matrix = self._by_column
        stored = slice(*matrix.indptr[position : position + 2])
        dense = np.zeros(self.n_rows, matrix.dtype)
        dense[matrix.indices[stored]] = matrix.data[stored]
        return dense

    def parts(self) -> Iterator[Table]:
        step = max(_FEWEST_DENSE_ROWS, _DENSE_CELLS // len(self.names))
        for start in range(0, self.n_rows, step):
            yield _Matrix(self._matrix[start : start + step].toarray(), self.names)

    def _at(self, rows: Rows, n_rows: int) -> Table:
        return _Sparse(self._matrix[rows], self.names)


def as_table(data: "TableLike | Table") -> Table:
    """Wrap a data frame, Arrow table, dict of columns, list of rows, array or sparse matrix."""
    if isinstance(data, Table):
        return data
    if hasattr(type(data), "compute"):
        raise InputTypeError(
            "`X` is a lazy Dask table. Call its `compute()`, or give the paths of its files."
        )
    if is_pandas(data):
        return _of_pandas(data)
    if hasattr(data, "to_arrow") and hasattr(data, "columns"):
        return _of_arrow(data.to_arrow())
    if hasattr(data, "column_names") and hasattr(data, "num_rows"):
        return _of_arrow(data)
    if to_csr := getattr(data, "tocsr", None):
        matrix = to_csr()
        return _Sparse(matrix, _positional_names(matrix.shape))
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
    return _of_array(array_of(data))


def of_columns(labels: Iterable[object], columns: list[Cells], n_rows: int) -> Table:
    """Labels that are all integers are no names."""
    labels = list(labels)
    _check_shape((n_rows, len(labels)))
    has_names = not all(isinstance(label, int) for label in labels)
    names = list(map(str, labels)) if has_names else [f"x{label}" for label in labels]
    if len(set(names)) < len(names):
        repeated = (name for name, count in Counter(names).items() if count > 1)
        raise InputError(f"More than one column is called {listed(repeated)}. Give each its own name.")
    return Table(names, has_names, n_rows, columns)


def _of_pandas(data: "pd.DataFrame | pd.Series") -> Table:
    if data.ndim == 1:
        is_row = data.index.inferred_type == "string"
        return as_table([data.to_dict()]) if is_row else _of_array(data.to_numpy())
    # pandas' public ways build a Series for each column, which takes longer than predicting a row.
    columns = [data._get_column_array(position) for position in range(data.shape[1])]
    return of_columns(data.columns.tolist(), columns, len(data))


def _of_arrow(data: "pa.Table") -> Table:
    # Arrow can't take rows from its string views.
    columns = [x.cast("large_string") if str(x.type) == "string_view" else x for x in data.columns]
    return of_columns(data.column_names, columns, data.num_rows)


def _of_array(array: np.ndarray) -> Table:
    if array.ndim == 1 and len(array) and isinstance(array[0], list | tuple | np.ndarray):
        raise InputError("The rows of `X` differ in length. Give each row one value for every column.")
    if array.dtype.kind == "c":
        as_column(array)  # Raises.
    is_image = array.ndim > 2
    matrix = array.reshape(len(array), int(np.prod(array.shape[1:]))) if is_image else array
    return _Matrix(matrix, _positional_names(matrix.shape), is_image)


def _of_mapping(data: Mapping[str, Vector]) -> Table:
    columns = [cells_of(values) for values in data.values()]
    columns = [cells.reshape(1) if getattr(cells, "ndim", 1) == 0 else cells for cells in columns]
    n_rows = len(columns[0]) if columns else 0
    for name, cells in zip(data, columns, strict=True):
        if getattr(cells, "ndim", 1) != 1:
            raise InputError(f"Column {name!r} holds several values a row. Split it into columns.")
        if len(cells) != n_rows:
            raise InputError(
                f"Column {name!r} has {len(cells):,} rows, but {next(iter(data))!r} has {n_rows:,}."
            )
    return of_columns(data, columns, n_rows)


def _positional_names(shape: tuple[int, ...]) -> list[str]:
    _check_shape(shape)
    return [f"x{position}" for position in range(shape[1])]


def _check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) != 2:
        raise InputError(
            f"`X` must have rows and columns, but its shape is {shape}. Reshape your data: "
            "X.reshape(1, -1) for one row, X.reshape(-1, 1) for one column."
        )
    if shape[1] == 0:
        raise InputError(
            f"`X` has no columns: 0 feature(s) (shape={shape}) while a minimum of 1 is required."
        )
