"""A summary of the training rows, against which new rows are explained and compared."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..aliases import State
from ..arguments import whole_number
from ..columns.scaling import FEWEST_SHARING
from ..columns.schema import Schema
from ..columns.typical import Layout
from ..data.sampling import some_rows
from ..evaluation.effective import Sampling
from ..storage.checks import array

MOST_CENTRES, _MOST_QUANTILES = 32, 128
_MOST_ROWS, _FEWEST_ROWS, _MOST_CELLS = 4000, 500, 200_000
_NEIGHBOURS_TO_TRY, _COLUMNS_TO_COMPARE = 500, 32
_WIDEST_GAP = 2  # In spreads. A missing number is no further off.
_FAR = 1e6  # Further than any two rows are apart.


@dataclass(frozen=True)
class Reference:
    """Both arrays have the columns of the schema's matrix."""

    centres: np.ndarray  # Made-up rows that are spread as the training rows were, by their weights.
    quantiles: np.ndarray  # Each column on its own, in order, and without weights.
    n_rows: int  # That were looked at.

    @classmethod
    def of(cls, layout: Layout, matrix: np.ndarray, predictions: np.ndarray, sampling: Sampling) -> Self:
        """From at most `sample_size` rows and their predictions, which may be NaN."""
        matrix = layout.anonymous(matrix)
        most = max(1, len(matrix) // FEWEST_SHARING)
        if len(matrix) < FEWEST_SHARING:
            matrix = layout.anonymous(np.zeros_like(matrix))
        anchors = _anchors(predictions, sampling.weights_of(len(matrix)), min(most, MOST_CENTRES))
        keys = layout.keys(matrix)
        trios = keys[_trios(keys, layout.are_categories, anchors, sampling.groups)]
        # Averages lie too near the middle. So the trios only say in which order each column's quantiles come.
        trios.sort(axis=0)
        ranks = np.lexsort((trios.sum(axis=0), trios[1]), axis=0).argsort(axis=0)
        values = layout.quantiles(matrix, len(anchors), sampling.weights)
        centres = np.take_along_axis(values, ranks[:, layout.owners], axis=0)
        return cls(centres, layout.quantiles(matrix, min(most, _MOST_QUANTILES)), len(matrix))

    def to_dict(self) -> State:
        return dict(vars(self))

    @classmethod
    def from_dict(cls, stored: State, schema: Schema) -> Self:
        levels = np.array([each.levels if each.kind == "code" else np.inf for each in schema.inputs])
        parts = []
        for name, most in (("centres", MOST_CENTRES), ("quantiles", _MOST_QUANTILES)):
            rows = array(stored[name], np.float32, (len(stored[name]), len(levels)))
            if not (0 < len(rows) <= most and np.isfinite(rows).all() and (rows < levels).all()):
                raise ValueError("its summary of the training rows is not valid")
            parts.append(rows)
        return cls(parts[0], parts[1], whole_number(stored["n_rows"], "n_rows"))


def sample_size(schema: Schema) -> int:
    return int(np.clip(_MOST_CELLS // max(1, len(schema.inputs)), _FEWEST_ROWS, _MOST_ROWS))


def _anchors(predictions: np.ndarray, weights: np.ndarray, count: int) -> np.ndarray:
    """Rows at even steps through the predictions, so that few of them are a fair sample."""
    order = np.lexsort((predictions.max(axis=1), predictions.argmax(axis=1)))
    reached = weights[order].cumsum() / weights.sum()
    return order[reached.searchsorted((np.arange(count) + 0.5) / count)]


def _trios(
    keys: np.ndarray, are_categories: np.ndarray, anchors: np.ndarray, groups: np.ndarray | None
) -> np.ndarray:
    """Each anchor and two rows like it: of three different groups, such as patients, if there are so many."""
    rows = some_rows(len(keys), _NEIGHBOURS_TO_TRY)
    distances = np.zeros((len(anchors), len(rows)), np.float32)
    for column in some_rows(keys.shape[1], _COLUMNS_TO_COMPARE):
        gaps = np.abs(keys[anchors, column, None] - keys[rows, column])
        distances += np.minimum(gaps, 1 if are_categories[column] else _WIDEST_GAP)
    chosen = [anchors]
    while len(chosen) < FEWEST_SHARING:
        distances[chosen[-1][:, None] == rows] = np.inf
        if groups is not None:
            distances += (groups[chosen[-1], None] == groups[rows]) * np.float32(_FAR)
        chosen.append(rows[distances.argmin(axis=1)])
    return np.array(chosen)
