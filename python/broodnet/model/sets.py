"""A model's sets of classes, with bounds for each kind of new row."""

from collections.abc import Callable

import numpy as np

from ..messages import listed, note
from ..tasks.intervals import rows_needed
from ..tasks.sets import least_probabilities
from .fitted import Model


def with_sets(model: Model, level: float) -> Callable[[np.ndarray, int], np.ndarray]:
    """Like `Model.predict_matrix`, with as many columns again: 1 for each class that is in the row's set."""
    if (bounds := model.bounds_by_level.get(level)) is None:
        bounds = model.bounds_by_level[level] = _bounds(model, level)

    def predict(matrix: np.ndarray, threads: int) -> np.ndarray:
        probabilities = model.predict_matrix(matrix, threads)
        routes = model.ensemble.routes(model.network_inputs(matrix))
        # As precise as the held-out rows' are, so that a tie stays a tie.
        return np.hstack([probabilities, probabilities.astype(bounds.dtype) >= bounds[routes]])

    return predict


def _bounds(model: Model, level: float) -> np.ndarray:
    """By route and class."""
    task = model.classification
    held_out = model.held_out
    bounds = np.zeros((len(model.ensemble.branches) + 1, task.width), task.prediction_dtype)
    for each in held_out.validations:
        if each.route is not None:
            bounds[each.route] = least_probabilities(
                held_out.outcomes(each), each.predictions[each.scored], level
            )
    occurs = np.bincount(held_out.targets[held_out.used_rows(task)], minlength=task.width) > 0
    bounds[:, ~occurs] = np.inf
    if (always := (bounds == 0).all(axis=0)).any():
        note(
            f"A `level` of {level:g} needs {rows_needed(level):,} held-out rows of a class. "
            f"Classes with fewer are in every set: {listed(task.classes.labels[always])}."
        )
    return bounds
