"""Scaling, encoding and splitting, with answers that R can hold as plain data."""

from typing import Any

import numpy as np

from ..aliases import State, TableLike, Vector
from ..keras_api.one_hot import one_hot
from ..keras_api.scaler import RangeScaler
from ..keras_api.train_test import split_data
from .frames import frame_fields


def fit_scaler(x: TableLike, range_bounds: tuple[float, float]) -> State:
    scaler = RangeScaler(range_bounds).fit(x)
    return {**scaler.to_dict(), "minimum": scaler.data_min_.tolist(), "maximum": scaler.data_max_.tolist()}


def scale(scaler: State, x: TableLike, inverse: bool) -> TableLike:
    fitted = RangeScaler.from_dict(scaler)
    return fitted.inverse_transform(x) if inverse else fitted.transform(x)


def to_categorical(x: Vector, num_classes: int | None) -> State:
    matrix, levels = one_hot(x, num_classes)
    return {"matrix": matrix, "levels": levels}


def split_rows(rows: int, **options: Any) -> list[np.ndarray]:
    """The numbers of the training rows and of the test rows, from 1."""
    return split_data(np.arange(1, rows + 1), **options)


def simulate_chicks(seed: int | None) -> list[State]:
    from ..datasets import simulate_chicks

    return [table.to_dict("list") for table in simulate_chicks(seed)]


def simulate_visits(seed: int | None) -> list[State]:
    from ..datasets import simulate_visits

    return list(map(frame_fields, simulate_visits(seed)))
