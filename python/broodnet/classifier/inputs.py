"""Checks on the table and the labels, for training and prediction alike."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from ..data.names import find_columns
from ..errors import InputError
from ..messages import note
from ..schema import Table, as_table


def is_grid(X: Any) -> bool:
    return isinstance(X, np.ndarray) and X.ndim > 2


def flat_table(X: Any) -> Table:
    if hasattr(X, "iloc") and X.ndim == 1 and X.index.inferred_type == "string":  # One row of a data frame.
        return as_table([X.to_dict()])
    return as_table(X.reshape(len(X), -1) if is_grid(X) else X)


def column_named(names: Sequence[str], name: str, argument: str, inputs: Collection[str] = ()) -> int:
    """None of the model's `inputs` is taken for a respelling of `name`."""
    try:
        return find_columns([name], names, inputs)[0]
    except InputError as error:
        raise InputError(f"`{argument}` names no column. {error}") from None


def one_a_row(codes: np.ndarray, n_rows: int, argument: str = "y") -> np.ndarray:
    if len(codes) != n_rows:
        raise InputError(f"The table has {n_rows:,} rows, but `{argument}` has {len(codes):,} labels.")
    return codes


def labelled(codes: np.ndarray) -> np.ndarray:
    """Which rows have a label. The others are counted aloud."""
    if (lacking := np.count_nonzero(codes < 0)) == len(codes):
        raise InputError("No row has a label, so there is nothing to measure.")
    if lacking:
        note(f"Left out {lacking:,} of {len(codes):,} rows, which have no label.")
    return codes >= 0
