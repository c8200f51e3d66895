"""R's vectors and tables as Python's.

Text crosses as codes from 1, with 0 for NA, and its levels. Moments cross as seconds since 1970.
"""

import os
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..data.table import Table, as_table


@dataclass(frozen=True, eq=False)
class Factor:
    """What the core reads of a pandas Categorical. Predicting from R so needs no pandas, a slow import."""

    codes: np.ndarray
    categories: np.ndarray

    @property
    def shape(self) -> tuple[int, ...]:
        return self.codes.shape

    def __len__(self) -> int:
        return len(self.codes)

    def isna(self) -> np.ndarray:
        return self.codes < 0

    def take(self, rows: Any) -> "Factor":
        return Factor(self.codes[rows], self.categories)

    __getitem__ = take


def _listed(values: Any) -> list[Any]:
    """An R vector of length one arrives as a scalar."""
    return values if isinstance(values, list) else [values]


def column(codes: np.ndarray, levels: Any) -> Factor:
    return Factor(codes - 1, np.array(_listed(levels), dtype=object))


def categorical(codes: np.ndarray, levels: Any) -> Any:
    import pandas as pd

    return pd.Categorical.from_codes(codes - 1, pd.Index(_listed(levels), dtype=object), validate=False)


def strings(codes: np.ndarray, levels: Any) -> np.ndarray:
    return np.array([None, *_listed(levels)], dtype=object)[codes]


def path(native: bytearray) -> str:
    return os.fsdecode(bytes(native))


def moments(seconds: np.ndarray) -> np.ndarray:
    return np.where(np.isfinite(seconds), np.round(seconds * 1e6), np.nan).astype("datetime64[us]")


def labels(cells: Any, name: str | None) -> Any:
    import pandas as pd

    return pd.Series(cells, name=name)


def table(names: Any, columns: list[Any], n_rows: int) -> Table:
    # The core checks the header and names the columns that have no name.
    header = as_table(dict.fromkeys(range(len(columns)) if names is None else _listed(names), np.empty(0)))
    return replace(header, n_rows=n_rows, cells=columns)


def sparse(values: np.ndarray, rows: np.ndarray, starts: np.ndarray, shape: list[int]) -> Any:
    from scipy.sparse import csc_matrix

    return csc_matrix((values, rows, starts), shape, copy=True)


def named_matrix(names: Any, matrix: Any) -> Table:
    """The core takes a table with names to be a list of columns."""
    n_rows, width = matrix.shape
    if isinstance(matrix, np.ndarray):
        # R stores a matrix by columns, so these are views.
        return table(names, list(matrix.T), n_rows)
    from pandas.arrays import SparseArray

    return table(names, [SparseArray.from_spmatrix(matrix[:, j : j + 1]) for j in range(width)], n_rows)
