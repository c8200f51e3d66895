"""A fixed sample of a long column, so that results never depend on a seed."""

from functools import lru_cache

import numpy as np


@lru_cache(maxsize=8)
def shuffled_rows(n_rows: int, most: int) -> np.ndarray:
    # Not every k-th row: files often repeat with a period.
    return np.random.default_rng(0).choice(n_rows, min(n_rows, most), replace=False)


def sample(values: np.ndarray, most: int) -> np.ndarray:
    return values if len(values) <= most else values[shuffled_rows(len(values), most)]


def some_rows(n_rows: int, most: int) -> np.ndarray:
    return np.arange(n_rows) if n_rows <= most else np.sort(shuffled_rows(n_rows, most))
