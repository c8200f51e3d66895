"""Recognising the label's own column, when it was left among the inputs."""

from collections.abc import Iterable

import numpy as np

from ..aliases import Vector
from ..data.cells import as_column, row_keys
from ..data.labels import label_cells
from ..data.names import loose_name
from ..data.table import Table

_FEWEST_ROWS = 20  # In fewer, a column may equal the labels by chance.
_GROWING_PARTS = (slice(4), slice(200), slice(None))  # Nearly every column differs within a few rows.


def name_of(y: Vector) -> str | None:
    """The name that labels carry as a series or a one-column frame."""
    names = list(y.columns) if hasattr(y, "columns") else [getattr(y, "name", None)]
    return names[0] if len(names) == 1 and isinstance(names[0], str) and names[0] else None


def label_column(table: Table, y: Vector, rows: np.ndarray, spared: Iterable[object]) -> int | None:
    """Where the column is that equals the `rows` of `y`, and has its name if it has one."""
    name = name_of(y)
    if not table.has_names or len(rows) < (1 if name else _FEWEST_ROWS):
        return None
    cells = label_cells(y, "y")
    places = [place for place, column in enumerate(table.names) if name in (None, column)]
    for part in _GROWING_PARTS:
        if places:
            keys = row_keys(as_column(cells.take(rows[part])))
            some = table.take(part)
            places = [place for place in places if (row_keys(some.column(place)) == keys).all()]
    excluded = {loose_name(str(column)) for column in spared}
    return next((place for place in places if loose_name(table.names[place]) not in excluded), None)
