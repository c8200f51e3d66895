"""Explanations, with answers that R can hold as data."""

from typing import Any

import numpy as np

from ..aliases import Label, State
from ..arguments import whole_number
from ..data.dataset import Reading, Source
from ..data.table import Table
from ..explain import contributions as contributing, dependence, drift as drifting, importance
from ..model.fitted import Model
from ..plots import shapes
from ..plots.canvas import MOST_BARS
from ..tasks import Classification
from .frames import frame_fields


def contributions(
    model: Model, X: Source, label: Label | None, reference: "Source | None", reading: Reading
) -> State:
    explained = contributing.explain_rows(model, X, label, reference, reading)
    outputs = np.unique(explained.outputs).tolist()
    return frame_fields(contributing.as_frame(model, explained)) | {"outputs": [x + 1 for x in outputs]}


def contribution_marks(
    names: list[str], values: np.ndarray, X: "Table | None", row: float | None, count: float
) -> State:
    """Those of a waterfall for one `row`, which counts from 1; or else of a swarm."""
    cells = shapes.cells_by_name(X, names, values)
    most = whole_number(count, "count", most=MOST_BARS)
    if row is None:
        return shapes.swarm(names, values, cells, most)._asdict()
    steps = shapes.waterfall(names, values, cells, whole_number(row, "row", 1, len(values)) - 1, most)
    return steps._asdict() | {"title": steps.title}


def drift(model: Model, X: Source, reference: "Source | None", reading: Reading) -> State:
    return frame_fields(drifting.drift(model, X, reference, reading))


def permutation_importance(**arguments: Any) -> State:
    return frame_fields(importance.permutation_importance(**arguments))


def partial_dependence(model: Model, **arguments: Any) -> State:
    frame = dependence.partial_dependence(model, **arguments)
    if not isinstance(model.task, Classification):
        return frame_fields(frame)
    labels = model.task.classes.labels.tolist()
    numbers = {label: number for number, label in enumerate(labels, 1)}
    return frame_fields(frame.assign(label=[numbers[label] for label in frame["label"].tolist()]))
