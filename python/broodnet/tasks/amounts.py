"""A target that is a number: reading it, and finding the few values that were mistyped."""

import math

import numpy as np

from ..aliases import Vector
from ..data.cells import Coded, as_column
from ..data.inference import mark_among
from ..data.labels import label_cells
from ..data.tags import tag_of
from ..data.values.keys import LOGICALS, is_blank
from ..data.values.numbers import parse_numbers
from ..data.values.units import shared_unit, without_unit
from ..errors import InputError
from ..messages import listed

_LARGEST = 1e150  # Its square is still finite.
_PROBED_CELLS = 50
# The gap below the farthest values is compared with the gaps between so many of the next ones.
_TAIL_ROWS, _FEWEST_TAIL_ROWS = 20, 4
_GAP_IN_TAIL_INDICES, _LEAST_GAP = 6.5, math.log(3)
_ROWS_FOR_ONE_MORE, _MOST_SLIPS = 500, 3


def read_amounts(values: Vector, argument: str) -> np.ndarray:
    """As float64, with NaN for a missing one."""
    if math.prod(getattr(values, "shape", ())[1:]) > 1:
        raise InputError(f"`{argument}` has several columns, but should be a 1d array. Fit a model for each.")
    column = as_column(label_cells(values, argument))
    if isinstance(column, Coded):
        amounts = column.by_row(_parsed(column, argument), math.nan)
    elif column.dtype.kind in "fiub":
        amounts = np.array(column, np.float64) / (tag_of(column).seconds_per_unit or 1)
    else:
        raise InputError(f"`{argument}` must hold numbers, not dates. Give the days since some date instead.")
    if (is_huge := np.abs(amounts) > _LARGEST).any():
        row = is_huge.argmax() + 1
        raise InputError(
            f"`{argument}` contains infinity or a value too large in row {row:,}. Mend or drop it."
        )
    return amounts


def _parsed(coded: Coded, argument: str) -> np.ndarray:
    cells = without_unit(coded.values, shared_unit(coded.values[:_PROBED_CELLS]))
    amounts = parse_numbers(cells, coded.context.decimal or mark_among(cells, ""))
    for index in np.flatnonzero(np.isnan(amounts)).tolist():
        cell = cells[index]
        amounts[index] = LOGICALS.get(str(cell).lower(), math.nan)
        if math.isnan(amounts[index]) and not is_blank(cell):
            row = (coded.codes == index).argmax() + 1
            raise InputError(
                f"`{argument}` must hold numbers, but has {listed([cell])} in row {row:,}. "
                "Mend it or leave it empty; or predict classes."
            )
    return amounts


def plausible_range(amounts: np.ndarray) -> tuple[float, float]:
    """The range, without the few values that stand further from the rest than even its own tail explains."""
    middle = float(np.median(amounts))
    most_slips = min(_MOST_SLIPS, 1 + len(amounts) // _ROWS_FOR_ONE_MORE)
    distances = np.sort(np.abs(amounts[amounts != middle] - middle))[::-1]
    n_tail = min(_TAIL_ROWS, max(_FEWEST_TAIL_ROWS, len(distances) // 4))
    logs = np.log(distances[: most_slips + n_tail + 1])
    for count in range(most_slips, 0, -1):
        tail = logs[count:]
        if len(tail) > _FEWEST_TAIL_ROWS:
            tail_index = (tail[:-1] - tail[-1]).mean()  # Hill's estimate.
            if logs[count - 1] - logs[count] > max(_LEAST_GAP, _GAP_IN_TAIL_INDICES * tail_index):
                amounts = amounts[np.abs(amounts - middle) <= distances[count]]
                break
    return float(amounts.min()), float(amounts.max())
