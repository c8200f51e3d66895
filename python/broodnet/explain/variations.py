"""Predicting the same rows many times over, with one column changed."""

from collections import defaultdict
from typing import Any

import numpy as np

from ..errors import InputTypeError
from ..threads import thread_count

Judges = list[tuple[Any, Any]]  # Ensembles, each with the rows that it predicts.

_CELLS_AT_ONCE = 2**22


def check_fitted(model: Any) -> None:
    if not hasattr(model, "fitted_"):
        raise InputTypeError("`model` must be a `Classifier` that has been fitted.")


def inputs_by_column(model: Any) -> dict[str, list[int]]:
    places = defaultdict(list)
    for place, each in enumerate(model.schema_.inputs):
        places[each.column].append(place)
    return {name: places[name] for name in model.schema_.required}


def probabilities_with(
    model: Any, matrix: np.ndarray, places: list[int], replacements: Any, judges: Judges | None = None
) -> Any:
    """Yield the probabilities of the matrix with each replacement in these places."""
    # Several copies go in one call, so that a small table keeps every thread busy too.
    step = max(1, _CELLS_AT_ONCE // (matrix.size + len(matrix) * len(model.classes_)))
    for start in range(0, len(replacements), step):
        batch = replacements[start : start + step]
        copies = np.tile(matrix, (len(batch), 1, 1))
        for copy, replacement in zip(copies, batch, strict=True):
            copy[:, places] = replacement
        yield from judged(model, judges or [(model.brood_, slice(None))], copies)


def judged(model: Any, judges: Judges, copies: np.ndarray) -> np.ndarray:
    """Probabilities by copy, row and class, for several copies of the schema's matrix."""
    outcomes = np.empty((*copies.shape[:2], len(model.classes_)))
    for brood, rows in judges:
        part = copies[:, rows]
        inputs = model.fitted_.network_inputs(part.reshape(len(part) * part.shape[1], part.shape[2]))
        found = brood.probabilities(inputs, model.engine, thread_count(model.n_jobs))
        outcomes[:, rows] = found.reshape(len(part), part.shape[1], -1)
    return outcomes
