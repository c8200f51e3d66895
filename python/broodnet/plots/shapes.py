"""Where the marks of a picture of contributions go, for Python's plots and for R's."""

from typing import NamedTuple

import numpy as np

from ..aliases import TableLike
from ..data.cells import Column
from ..data.labels import cell_texts
from ..data.names import find_columns
from ..data.sampling import some_rows
from ..data.table import Table, as_table
from ..errors import InputError
from .canvas import shortened

_MOST_DOTS, _LONGEST_NUMBER = 1000, 12
_SWARM_BINS, _SWARM_HEIGHT = 60, 0.38


class Waterfall(NamedTuple):
    """A step for each of the strongest columns, and one for the rest, from the baseline to the prediction."""

    names: list[str]
    starts: np.ndarray
    ends: np.ndarray
    texts: list[str]

    @property
    def title(self) -> str:
        return f"From a baseline of {_brief(self.starts[0])} to {_brief(self.ends[-1])}"


class Swarm(NamedTuple):
    """A dot for each row and each of the strongest columns."""

    names: list[str]
    across: np.ndarray
    up: np.ndarray  # The column's place among `names`, give or take.
    ranks: np.ndarray  # Of the cell among its column's numbers or dates, from 0 to 1; or NaN.


def cells_by_name(X: "TableLike | Table | None", names: list[str], values: np.ndarray) -> dict[str, Column]:
    """The cells behind the contributions that are not all zero."""
    if X is None:
        return {}
    table = as_table(X)
    if len(table) != len(values):
        raise InputError(
            f"`X` has {len(table):,} rows, and the contributions {len(values):,}. Give the same rows."
        )
    used = np.flatnonzero(values[:, :-1].any(axis=0)).tolist()
    by_position = not table.has_names or not set(names) & set(table.names)
    if by_position and len(table.names) == len(names):
        return {names[place]: table.column(place) for place in used}
    wanted = [names[place] for place in used]
    return dict(zip(wanted, map(table.column, find_columns(wanted, table.names)), strict=True))


def waterfall(
    names: list[str], values: np.ndarray, cells: dict[str, Column], row: int, count: int
) -> Waterfall:
    """`values` have the baseline last."""
    *_, baseline = values[row]
    steps = values[row, :-1]
    ranked = np.argsort(-np.abs(steps), kind="stable")[: np.count_nonzero(steps)]
    shown, rest = np.split(ranked, [count + (len(ranked) == count + 1)])
    titles = []
    for name in (names[place] for place in shown):
        cell = f" = {_cell(cells[name], row)}" if name in cells else ""
        titles.append(shortened(name) + cell)
    heights = steps[shown]
    if len(rest) or not len(shown):
        titles.append(f"{len(rest):,} other columns" if len(rest) else "All columns")
        heights = np.append(heights, steps[rest].sum())
    ends = baseline + heights.cumsum()
    return Waterfall(titles, ends - heights, ends, [("+" if x > 0 else "") + _brief(x) for x in heights])


def swarm(names: list[str], values: np.ndarray, cells: dict[str, Column], count: int) -> Swarm:
    strengths = np.abs(values[:, :-1]).mean(axis=0)
    shown = np.argsort(-strengths, kind="stable")[: min(count, max(1, np.count_nonzero(strengths)))]
    rows = some_rows(len(values), _MOST_DOTS)
    across = values[rows][:, shown].T
    bins = ((across - across.min()) / (np.ptp(across) or 1) * _SWARM_BINS).astype(int)
    up = [place + _stacked(own) for place, own in enumerate(bins)]
    ranks = [_ranks(cells.get(names[place]), len(values))[rows] for place in shown]
    return Swarm([shortened(names[place]) for place in shown], across.ravel(), np.ravel(up), np.ravel(ranks))


def _cell(column: Column, row: int) -> str:
    if not isinstance(column, np.ndarray):
        return shortened(cell_texts(column)[row] or "missing")
    (text,) = cell_texts(column[row : row + 1])
    is_long = column.dtype.kind == "f" and len(text) > _LONGEST_NUMBER
    return f"{column[row]:.6g}" if is_long else text or "missing"


def _brief(amount: float) -> str:
    return f"{amount:,.0f}" if 100 <= abs(amount) < 1e15 else f"{amount:.{2 if abs(amount) < 0.1 else 3}g}"


def _stacked(bins: np.ndarray) -> np.ndarray:
    """The dots of a bin go above and below the line in turn."""
    order = bins.argsort(kind="stable")
    turns = np.empty(len(bins))
    turns[order] = np.arange(len(bins)) - bins[order].searchsorted(bins[order])
    heights = np.ceil(turns / 2) * (-1) ** turns
    return heights * _SWARM_HEIGHT / max(np.abs(heights).max(), 3)


def _ranks(column: Column | None, n_rows: int) -> np.ndarray:
    if not isinstance(column, np.ndarray):
        return np.full(n_rows, np.nan)
    is_present = ~np.isnan(column)
    ordered = np.sort(column[is_present])
    places = (ordered.searchsorted(column) + ordered.searchsorted(column, "right") - 1) / 2
    return np.where(is_present, places / max(len(ordered) - 1, 1), np.nan)
