"""The labels of rows that a fitted model is measured on."""

from typing import Any

import numpy as np

from ..errors import InputError
from ..messages import tell
from ..schema import Table
from .fitted import Fitted
from .inputs import column_named


def label_position(fitted: Fitted, table: Table, name: str | None, argument: str = "y") -> int:
    if (name := name or fitted.target_name) is None:
        raise InputError(f"The model does not know its label's column. Give the labels as `{argument}`.")
    return column_named(table, name, argument, fitted.schema.names)


def label_codes(
    fitted: Fitted, table: Table, y: Any, argument: str = "y", unknown: int | None = None
) -> np.ndarray:
    """Each row's class, or -1. `y` is the labels, their column's name, or None for that of training."""
    if y is None or isinstance(y, str):
        position = label_position(fitted, table, y, argument)
        y = table.cells[position] if isinstance(table.cells, list) else table.cells[:, position]
    return one_a_row(fitted.target.encode(y, unknown), table.n_rows, argument)


def one_a_row(codes: np.ndarray, n_rows: int, argument: str = "y") -> np.ndarray:
    if len(codes) != n_rows:
        raise InputError(f"The table has {n_rows:,} rows, but `{argument}` has {len(codes):,} labels.")
    return codes


def labelled(codes: np.ndarray) -> np.ndarray:
    """Which rows have a label. The others are counted aloud."""
    if (lacking := np.count_nonzero(codes < 0)) == len(codes):
        raise InputError("No row has a label, so there is nothing to measure.")
    if lacking:
        tell(f"Left out {lacking:,} of {len(codes):,} rows, which have no label.")
    return codes >= 0
