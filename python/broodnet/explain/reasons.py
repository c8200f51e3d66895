"""A row's strongest contributions, in the user's own words."""

import numpy as np

from ..data.labels import cell_texts, label_text
from ..data.table import Table
from ..evaluation.regression import amount_text
from ..model.fitted import Model
from ..tasks import Classification
from .contributions import Explained

_LONGEST_CELL = 60


def reasons(model: Model, table: Table, explained: Explained, count: int) -> np.ndarray:
    """For each row, `count` texts such as "age = 71: +0.12 for yes". Past the columns that count, None."""
    names = model.schema.names
    strongest = np.argsort(-np.abs(explained.values), axis=1, kind="stable")[:, :count]
    positions = model.schema.positions(table)
    shown = [names[column] for column in np.unique(strongest) if names[column] in positions]
    cells = {name: cell_texts(table.column(positions[name])) for name in shown}
    texts = np.full((len(strongest), count), None)
    for (row, rank), column in np.ndenumerate(strongest):
        if value := explained.values[row, column]:
            name = names[column]
            cause = _cause(name, cells[name][row])
            texts[row, rank] = f"{cause}: {_effect(model, value, explained.outputs[row])}"
    return texts


def _cause(name: str, cell: str) -> str:
    cell = " ".join(cell.split())
    if len(cell) > _LONGEST_CELL:
        cell = cell[: _LONGEST_CELL - 1] + "…"
    return f"{name} = {cell}" if cell else f"{name} is missing"


def _effect(model: Model, value: float, output: int) -> str:
    if isinstance(model.task, Classification):
        return f"{value:+.2g} for {label_text(model.task.classes.labels[output])}"
    return f"{'+' if value > 0 else ''}{amount_text(value)}"
