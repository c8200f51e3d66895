"""Which members predict. A kind with a small share needs few of its folds' members, or none."""

import numpy as np


def worthy(shares: np.ndarray, least: float) -> np.ndarray:
    """A mask of the kinds that have at least this part of the blend."""
    return shares >= min(least * shares.sum(), shares.max())


def seats(shares: np.ndarray, n_seats: int, n_splits: int) -> np.ndarray:
    """How many members of each kind predict: at least one, and at most one for each split.

    A kind adds its squared share, over its members, to the variance. Each seat goes where that falls most.
    """
    counts = np.ones(len(shares), int)
    for _ in range(min(n_seats, len(shares) * n_splits) - len(shares)):
        gains = np.where(counts < n_splits, shares**2 / (counts * (counts + 1)), -1)
        counts[gains.argmax()] += 1
    return counts
