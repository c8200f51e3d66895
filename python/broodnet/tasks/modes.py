"""Whether a target holds classes or amounts."""

import numpy as np

from ..aliases import Vector
from ..arguments import one_of
from ..data.cells import Coded, as_column
from ..data.labels import label_cells
from ..errors import InputError
from ..messages import note
from .classification import Classification
from .regression import Regression
from .task import Task

MODES: dict[str, type[Task]] = {"classification": Classification, "regression": Regression}
_MOST_CLASSES, _MOST_IN_DOUBT = 20, 100


def choose_task(mode: str | None, y: Vector) -> type[Task]:
    if mode is not None:
        return MODES[one_of(mode, "mode", MODES)]
    values = _numbers_in(y)
    if values is None or len(values) < 2:
        return Classification
    if (values != np.floor(values)).any():
        return Regression
    count = f"`y` has {len(values):,} different whole numbers"
    if len(values) <= _MOST_CLASSES:
        note(f'{count}, which are taken as classes. For amounts, set `mode` to "regression".')
        return Classification
    if len(values) <= _MOST_IN_DOUBT:
        raise InputError(
            f'{count}, which could be classes or amounts. Set `mode` to "classification" or "regression".'
        )
    note(f'{count}, which are taken as amounts. For classes, set `mode` to "classification".')
    return Regression


def _numbers_in(y: Vector) -> np.ndarray | None:
    """The different values, or None for a factor, text, logicals or dates."""
    column = as_column(label_cells(y, "y"))
    if isinstance(column, Coded):
        if column.is_declared or any(type(value) not in (int, float) for value in column.values):
            return None
        column = np.array(column.values, float)
    return np.unique(column[~np.isnan(column)]) if column.dtype.kind in "fiu" else None


def mode_of(task: Task) -> str:
    return next(mode for mode, task_type in MODES.items() if isinstance(task, task_type))
