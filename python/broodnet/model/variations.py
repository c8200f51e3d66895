"""Predicting the same rows many times over, with one column changed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..ensemble.ensemble import Ensemble
from ..validation.split import fold_of_row
from .fitted import Model

_CELLS_AT_ONCE = 2**22


class Assignment(NamedTuple):
    """Some members of an ensemble, and the rows that they predict."""

    ensemble: Ensemble
    rows: np.ndarray | slice


def out_of_fold(model: Model, rows: np.ndarray) -> list[Assignment]:
    """For these training rows, the members that did not learn from them."""
    splits = model.ensemble.splits
    if not splits:
        return []
    folds = fold_of_row(splits)[rows]
    return [
        Assignment(model.ensemble.of_split(splits[fold]), folds == fold)
        for fold in np.unique(folds)
        if fold >= 0
    ]


def predictions_with(
    model: Model,
    matrix: np.ndarray,
    places: list[int],
    replacements: Sequence[np.ndarray] | np.ndarray,
    assignments: list[Assignment] | None = None,
) -> Iterator[np.ndarray]:
    """Yield the predictions for the schema's matrix, with each replacement in these places."""
    # Several copies go in one call, so that a small table keeps every thread busy too.
    step = max(1, _CELLS_AT_ONCE // (matrix.size + len(matrix) * model.task.width))
    for start in range(0, len(replacements), step):
        batch = replacements[start : start + step]
        copies = np.tile(matrix, (len(batch), 1, 1))
        for copy, replacement in zip(copies, batch, strict=True):
            copy[:, places] = replacement
        yield from predict_copies(model, copies, assignments)


def predict_copies(
    model: Model, copies: np.ndarray, assignments: list[Assignment] | None = None
) -> np.ndarray:
    """By copy, row and output. By default the whole ensemble predicts every row."""
    predictions = np.empty((*copies.shape[:2], model.task.width))
    for ensemble, rows in assignments or [Assignment(model.ensemble, slice(None))]:
        part = copies[:, rows]
        n_copies, n_rows, width = part.shape
        found = model.predict_matrix(part.reshape(n_copies * n_rows, width), model.runtime.threads, ensemble)
        predictions[:, rows] = found.reshape(n_copies, n_rows, -1)
    return predictions
