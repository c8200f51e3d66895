"""Predicting training rows again, each by the networks that did not train on it."""

import math
from typing import Any

import numpy as np

from ..ensemble import Brood
from ..explain.variations import Judges, judged

_FEWEST_TO_COMPARE = 30


def fold_broods(model: Any, folds: np.ndarray) -> Judges:
    """For each fold, its own networks and its places among `folds`, which gives some rows' folds."""
    brood, count = model.brood_, int(model.fold_.max()) + 1
    # Members come by kind, then by repeat, then by fold. `fold_` tells of the first repeat.
    step = count * int(model.repeats)
    return [
        (Brood(brood.members[fold::step], brood.shares[fold::step] * step, brood.offsets), folds == fold)
        for fold in np.unique(folds).tolist()
    ]


def are_other_rows(model: Any, matrix: np.ndarray, numbers: np.ndarray) -> bool:
    """Whether these inputs fail to give the out-of-fold predictions of the training rows `numbers`.

    Rows are compared within their class, since a table sorted by class has the same labels in any order.
    """
    fitted = model.fitted_
    codes, rows = fitted.codes[numbers], np.arange(len(numbers))
    again = judged(model, fold_broods(model, fitted.folds[numbers]), matrix[None])[0]
    # Each fold's networks lean their own way, whatever the rows.
    _, group, sizes = np.unique(
        [codes, fitted.folds[numbers]], axis=1, return_inverse=True, return_counts=True
    )
    now, then = (each[rows, codes].astype(float) for each in (again, fitted.out_of_fold[numbers]))
    now, then = (each - (np.bincount(group.ravel(), each) / sizes)[group.ravel()] for each in (now, then))
    if len(rows) - len(sizes) < _FEWEST_TO_COMPARE or then.std() < 1e-4:
        return False
    return bool(now @ then <= 0.5 / math.sqrt(model.repeats) * np.linalg.norm(now) * np.linalg.norm(then))
