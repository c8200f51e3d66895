"""Noticing single new rows that are unlike every training row: by a far value, or by their empty cells."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from ..aliases import State
from ..storage.checks import finite, texts, typed
from .findings import Findings
from .kind import ColumnKind, Input

# Training hardly had what fewer than so many rows had, if they were also no more than such a share.
_RARITIES = ((10, 0.02), (50, 0.005))
_SURPRISE_MARGIN = math.log(20)


def _most_rare_rows(n_rows: int) -> int:
    return max(min(count - 1, int(share * n_rows)) for count, share in _RARITIES)


class Gaps(NamedTuple):
    """How the training rows' cells were empty.

    A row's surprise sums -log(share of rows in which the column was empty) over its empty cells.
    """

    surprises: Mapping[str, float]  # Of the columns that were empty in some rows.
    rare: Sequence[str]  # Those of them that hardly ever were.
    most_surprise: float

    @classmethod
    def learn(cls, empty_rows: Mapping[str, np.ndarray], n_rows: int) -> Self:
        """`empty_rows` has the numbers of each column's rows without a value."""
        n_rare = _most_rare_rows(n_rows)
        surprises = {
            name: math.log(n_rows / len(rows)) for name, rows in sorted(empty_rows.items()) if len(rows)
        }
        by_row = np.zeros(n_rows + 1)
        for name, surprise in surprises.items():
            by_row[empty_rows[name]] += surprise
        usual = np.partition(by_row, -n_rare - 1)[-n_rare - 1]
        rare = [name for name in surprises if len(empty_rows[name]) <= n_rare]
        return cls(surprises, rare, float(usual) + _SURPRISE_MARGIN)

    @classmethod
    def from_dict(cls, stored: State) -> Self:
        surprises = {name: finite(surprise) for name, surprise in typed(stored["surprises"], dict).items()}
        return cls(surprises, texts(stored["rare"]), finite(stored["most_surprise"]))


class OddRows:
    """Looks at blocks of unscaled inputs, with a row for each input. The scaled inputs come first."""

    def __init__(self, inputs: Sequence[Input], columns: Mapping[str, ColumnKind], gaps: Gaps | None) -> None:
        self._columns = [columns[each.column] for each in inputs if each.scale]
        self._lows = np.array([each.scale.low for each in inputs if each.scale])[:, None]
        self._highs = np.array([each.scale.high for each in inputs if each.scale])[:, None]
        self._gaps = gaps
        surprises = gaps.surprises if gaps else {}
        marked = [(p, x) for p, x in enumerate(inputs) if x.empty is not None and x.column in surprises]
        self._places = np.array([place for place, _ in marked], np.intp)
        self._marks = np.array([each.empty for _, each in marked], np.float64)[:, None]
        self._names = [each.column for _, each in marked]
        self._surprises = np.array([surprises[name] for name in self._names])
        self._is_rare = np.isin(self._names, gaps.rare if gaps else [])[:, None]

    def check(self, block: np.ndarray, first_row: int, findings: Findings) -> None:
        scaled = block[: len(self._columns)]
        is_plain = (scaled >= self._lows) & (scaled <= self._highs)  # A NaN is not.
        if np.count_nonzero(is_plain) < is_plain.size:
            self._check_values(scaled, np.flatnonzero(~is_plain.all(axis=1)).tolist(), first_row, findings)
        if self._gaps and self._names:
            is_empty = block[self._places] == self._marks
            if np.count_nonzero(is_empty):
                is_surprising = np.einsum("c,cr->r", self._surprises, is_empty) > self._gaps.most_surprise
                is_odd = is_empty & (self._is_rare | is_surprising)
                for place in np.flatnonzero(is_odd.any(axis=1)):
                    findings.add("empty", self._names[place], rows=first_row + np.flatnonzero(is_odd[place]))

    def _check_values(
        self, scaled: np.ndarray, places: Iterable[int], first_row: int, findings: Findings
    ) -> None:
        for place in places:
            column = self._columns[place]
            values = scaled[place]
            far = np.flatnonzero((values < self._lows[place]) | (values > self._highs[place]))
            if len(far):
                is_infinite = np.isinf(values[far])
                findings.add("infinite", column.name, rows=first_row + far[is_infinite])
                if len(far := far[~is_infinite]):
                    findings.add("far", column.name, column.shown(values[far[0]]), first_row + far)
            if self._gaps and column.name not in self._gaps.surprises:
                findings.add("empty", column.name, rows=first_row + np.flatnonzero(np.isnan(values)))
