"""The least that training needs of its rows, which may lie on disk."""

from typing import Protocol

import numpy as np

_BLOCK_CELLS = 2_000_000


class Matrix(Protocol):
    @property
    def shape(self) -> tuple[int, ...]: ...

    def __len__(self) -> int: ...

    def __getitem__(self, rows: np.ndarray | slice) -> np.ndarray: ...


def column_of(x: Matrix, place: int) -> np.ndarray:
    length = max(1, _BLOCK_CELLS // x.shape[1])
    return np.concatenate([x[start : start + length][:, place].copy() for start in range(0, len(x), length)])
