"""R's vectors and tables as Python's.

Text crosses as codes from 1, with 0 for NA, and its levels. Moments cross as seconds since 1970.
"""

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from ..data.cells import Cells
from ..data.table import Table, of_columns
from ..data.tags import Tag, tagged

if TYPE_CHECKING:
    import pandas as pd
    from scipy.sparse import csc_matrix

RVector: TypeAlias = list[object] | object  # One of length one arrives as a scalar.


@dataclass(frozen=True, eq=False)
class Factor:
    """What the core reads of a pandas Categorical. Predicting from R so needs no pandas, a slow import."""

    codes: np.ndarray
    categories: np.ndarray
    is_declared: bool  # Text and logicals cross in this form too.

    @property
    def shape(self) -> tuple[int, ...]:
        return self.codes.shape

    def __len__(self) -> int:
        return len(self.codes)

    def isna(self) -> np.ndarray:
        return self.codes < 0

    def take(self, rows: np.ndarray | slice) -> "Factor":
        return Factor(self.codes[rows], self.categories, self.is_declared)

    __getitem__ = take


def _listed(values: RVector) -> list[object]:
    return values if isinstance(values, list) else [values]


def column(codes: np.ndarray, levels: RVector, is_declared: bool) -> Factor:
    return Factor(codes - 1, np.array(_listed(levels), dtype=object), is_declared)


def categorical(codes: np.ndarray, levels: RVector) -> "pd.Categorical":
    import pandas as pd

    return pd.Categorical.from_codes(codes - 1, pd.Index(_listed(levels), dtype=object), validate=False)


def strings(codes: np.ndarray, levels: RVector) -> np.ndarray:
    return np.array([None, *_listed(levels)], dtype=object)[codes]


def path(native: bytearray) -> str:
    return os.fsdecode(bytes(native))


def moments(seconds: np.ndarray, zone: str = "") -> np.ndarray:
    microseconds = np.where(np.isfinite(seconds), np.round(seconds * 1e6), np.nan)
    return tagged(microseconds.astype("datetime64[us]"), Tag(zone))


def measures(numbers: np.ndarray, unit: str = "", seconds_per_unit: float = 0.0) -> np.ndarray:
    return tagged(numbers, Tag(unit=unit, seconds_per_unit=seconds_per_unit))


@dataclass(frozen=True, eq=False)
class NamedFactor(Factor):
    name: str | None
    ordered: bool


def labels(cells: Cells, name: str | None, ordered: bool = False) -> "NamedFactor | pd.Series":
    if isinstance(cells, Factor):
        return NamedFactor(cells.codes, cells.categories, cells.is_declared, name, ordered)
    import pandas as pd

    return pd.Series(cells, name=name)


def table(names: RVector | None, columns: list[Cells], n_rows: int) -> Table:
    return of_columns(range(len(columns)) if names is None else _listed(names), columns, n_rows)


def sparse(values: np.ndarray, rows: np.ndarray, starts: np.ndarray, shape: list[int]) -> "csc_matrix":
    from scipy.sparse import csc_matrix

    return csc_matrix((values, rows, starts), shape, copy=True)


def named_matrix(names: RVector, matrix: "np.ndarray | csc_matrix") -> Table:
    n_rows, width = matrix.shape
    if isinstance(matrix, np.ndarray):
        # R stores a matrix by columns, so these are views.
        return table(names, list(matrix.T), n_rows)
    from pandas.arrays import SparseArray

    return table(names, [SparseArray.from_spmatrix(matrix[:, j : j + 1]) for j in range(width)], n_rows)
