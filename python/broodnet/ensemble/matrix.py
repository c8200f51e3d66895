"""The least that training needs of its rows, which may lie on disk."""

from typing import Protocol

import numpy as np


class Matrix(Protocol):
    @property
    def shape(self) -> tuple[int, ...]: ...

    def __len__(self) -> int: ...

    def __getitem__(self, rows: np.ndarray | slice) -> np.ndarray: ...
