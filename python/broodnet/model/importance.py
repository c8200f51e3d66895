"""How much the members lean on each column, measured during the fit on the rows that they did not learn."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np

from ..aliases import State
from ..columns.schema import Schema
from ..columns.typical import Layout
from ..errors import InputError
from ..storage.checks import array
from ..tasks.task import Outcomes, Task

# From copies of the rows, by copy, row and input, to their predictions.
CopyPredictor: TypeAlias = Callable[[np.ndarray], np.ndarray]

# So many rows may be predicted, each by one split's members. A fit's own work grows alike.
_PREDICTIONS_A_ROW, _MOST_PREDICTIONS = 3, 300_000
_FIRST_ROWS, _MORE_A_FIRST_ROW = 400, 14  # A small table is gone through more often.
_FAST_SHARE = 0.4
_FEWEST_ROWS, _MOST_REPEATS = 150, 5
_CELLS_AT_ONCE = 2**22
_SHARING_ROUNDS, _LEAST_CLAIM = 4, 0.01


class Unmeasured(InputError, AttributeError):
    """`hasattr` takes it for an absent attribute, as scikit-learn's tools expect."""


@dataclass(frozen=True)
class Importance:
    """For each of the schema's names: the rise in loss when it is shuffled, and its standard error."""

    rises: np.ndarray
    errors: np.ndarray

    @property
    def shares(self) -> np.ndarray:
        gains = self.rises.clip(0)
        return gains / (gains.sum() or 1)

    def to_dict(self) -> State:
        return dict(vars(self))

    @classmethod
    def from_dict(cls, stored: State, schema: Schema) -> Self:
        return cls(*(array(stored[name], np.float64, (len(schema.names),)) for name in ("rises", "errors")))


@dataclass(frozen=True)
class Shuffling:
    """What is affordable: so many rows, each with so many sets of columns shuffled in turn."""

    n_rows: int
    n_sets: int
    budget: int

    @classmethod
    def for_table(cls, n_rows: int, n_columns: int, is_fast: bool) -> Self:
        budget = _PREDICTIONS_A_ROW * n_rows + _MORE_A_FIRST_ROW * min(n_rows, _FIRST_ROWS)
        budget = min(budget, _MOST_PREDICTIONS)
        budget = int(budget * _FAST_SHARE) if is_fast else budget
        count = min(n_rows, max(_FEWEST_ROWS, budget // (n_columns + 1)))
        return cls(count, min(n_columns, budget // count), budget)

    def repeats(self, n_rows: int) -> int:
        return int(np.clip(self.budget // (n_rows * (self.n_sets + 1)), 1, _MOST_REPEATS))


def measure_importance(
    schema: Schema,
    layout: Layout,
    task: Task,
    matrix: np.ndarray,
    outcomes: Outcomes,
    predict: CopyPredictor,
    shuffling: Shuffling,
    rng: np.random.Generator,
) -> Importance:
    """A wide table's columns are shuffled in sets, which are drawn anew for each row."""
    n_rows, n_columns = len(matrix), len(layout.names)
    n_sets, repeats = shuffling.n_sets, shuffling.repeats(n_rows)
    sets = np.tile(np.arange(n_columns, dtype=np.int16) % n_sets, (n_rows, 1))
    if n_sets < n_columns:
        sets = rng.permuted(sets, axis=1)
    donors = matrix[np.array([rng.permutation(n_rows) for _ in range(repeats)])]
    # The copy of the rows in which each cell is replaced, by repeat, row and input. The first has none.
    copy_of_cell = 1 + n_sets * np.arange(repeats, dtype=np.int32)[:, None, None] + sets[:, layout.owners]
    losses = np.empty((1 + repeats * n_sets, n_rows))
    step = max(1, _CELLS_AT_ONCE // (matrix.size + n_rows * task.width))
    for start in range(0, len(losses), step):
        own = slice(start, start + step)
        copies = np.tile(matrix, (len(losses[own]), 1, 1))
        cells = np.flatnonzero((copy_of_cell >= start) & (copy_of_cell < start + step))
        flat = copies.reshape(len(copies), -1)
        flat[copy_of_cell.ravel()[cells] - start, cells % matrix.size] = donors.ravel()[cells]
        predictions = predict(copies).reshape(-1, task.width)
        losses[own] = task.row_losses(np.tile(outcomes.targets, len(copies)), predictions).reshape(-1, n_rows)

    by_set = (losses[1:] - losses[0]).reshape(repeats, n_sets, n_rows).mean(axis=0).T
    shares = outcomes.relative_weights()[:, None] / n_rows
    by_column = np.take_along_axis(by_set, sets, axis=1)
    if n_sets < n_columns:
        by_column = _shared_out(by_column, sets, shares)
    means = (shares * by_column).sum(axis=0)
    errors = np.sqrt(((shares * (by_column - means)) ** 2).sum(axis=0))
    before = float((shares[:, 0] * losses[0]).sum())

    def loss_after(rises: np.ndarray) -> np.ndarray:
        return task.as_loss(np.maximum(before + rises, 0))

    place_of = {name: place for place, name in enumerate(schema.names)}
    found = np.zeros((2, len(place_of)))
    places = [place_of[name] for name in layout.names]
    found[0, places] = loss_after(means) - loss_after(np.zeros(1))
    found[1, places] = loss_after(means + errors) - loss_after(means)
    return Importance(*found)


def _shared_out(rises: np.ndarray, sets: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Each set's rise goes to its columns, in proportion to what they have earned in all rows so far."""
    cells = (sets + np.arange(len(sets))[:, None] * (int(sets.max()) + 1)).ravel()
    own = rises
    for _ in range(_SHARING_ROUNDS):
        earned = (shares * own).sum(axis=0).clip(0)
        claims = np.tile(earned + (_LEAST_CLAIM * earned.mean() or 1), len(sets))
        own = rises * (claims / np.bincount(cells, claims)[cells]).reshape(rises.shape)
    return own
