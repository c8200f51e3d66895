"""Sets of classes that hold the true one, from the probabilities of held-out rows."""

import numpy as np

from ..evaluation.effective import kish_count
from .task import Outcomes

_ROUNDING = 1e-9


def least_probabilities(outcomes: Outcomes, probabilities: np.ndarray, level: float) -> np.ndarray:
    """For each class, the probability from which it is in a row's set; 0 if it has too few rows to tell.

    Each class is calibrated on its own rows, as in Mondrian conformal prediction, so a rare one is covered.
    """
    targets = outcomes.targets
    own = probabilities[np.arange(len(targets)), targets]
    weights = outcomes.relative_weights()
    order = np.lexsort((own, targets))
    sizes = np.bincount(targets, minlength=probabilities.shape[1])
    bounds = np.zeros(len(sizes), probabilities.dtype)
    for code, rows in enumerate(np.split(order, sizes.cumsum()[:-1])):
        if not len(rows):
            continue
        # A new row may also fall below all of these.
        n_rows = kish_count(weights[rows])
        missed = (1 - level) * (n_rows + 1) / n_rows - 1 / n_rows
        if missed > -_ROUNDING:
            below = (weights[rows].cumsum() - weights[rows]) / weights[rows].sum()
            bounds[code] = own[rows[below.searchsorted(missed + _ROUNDING) - 1]]
    return bounds
