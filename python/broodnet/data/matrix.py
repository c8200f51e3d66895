"""The least that training needs of its rows, which may lie on disk."""

from dataclasses import dataclass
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


@dataclass(frozen=True)
class Widened:
    """A matrix on disk, with more columns in memory."""

    left: Matrix
    right: np.ndarray
    on_disk = True

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.left.shape[1] + self.right.shape[1]

    def __len__(self) -> int:
        return len(self.right)

    def __getitem__(self, rows: np.ndarray | slice) -> np.ndarray:
        return np.hstack([self.left[rows], self.right[rows]])


def widened(x: Matrix, more: np.ndarray) -> Matrix:
    return np.hstack([x, more]) if isinstance(x, np.ndarray) else Widened(x, more)
