"""Recognising the label's own column, when it was left among the inputs."""

from collections.abc import Collection
from typing import Any

import numpy as np

from ..data.cells import as_column, row_keys
from ..data.names import loose_name
from ..schema import Table
from ..schema.target import label_cells

_FEWEST_ROWS = 20  # In fewer, a column may equal the labels by chance.


def name_of(y: Any) -> str | None:
    """The name that labels carry as a series or a one-column frame, or that stands for them."""
    names = (
        list(y.columns) if hasattr(y, "columns") else [y if isinstance(y, str) else getattr(y, "name", None)]
    )
    return names[0] if len(names) == 1 and isinstance(names[0], str) and names[0] else None


def label_column(table: Table, y: Any, rows: np.ndarray, spared: Collection[Any]) -> str | None:
    """The column that equals the `rows` of `y`, and has its name if it has one."""
    name, cells = name_of(y), label_cells(y)
    if not table.has_names or len(rows) < (1 if name else _FEWEST_ROWS) or len(cells) <= rows[-1]:
        return None
    excluded = {loose_name(str(column)) for column in spared}
    places = [place for place, column in enumerate(table.names) if name in (None, column)]
    # Nearly every column differs within a few rows.
    for part in (slice(4), slice(200), slice(None)):
        if places:
            keys, some = row_keys(as_column(cells.take(rows[part]))), table.take(part)
            places = [p for p in places if (row_keys(some.column(p)) == keys).all()]
    return next((table.names[p] for p in places if loose_name(table.names[p]) not in excluded), None)
