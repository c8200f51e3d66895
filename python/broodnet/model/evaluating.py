"""Scoring a model on labelled rows."""

import math
from typing import NamedTuple

import numpy as np

from ..columns.findings import Findings
from ..data.cells import Cells, row_keys
from ..data.dataset import Dataset
from ..data.names import column_named
from ..data.sampling import some_rows
from ..data.table import Table
from ..errors import InputError, warn
from ..tasks.task import Outcomes, Scores
from ..validation.groups import codes_by_row, with_missing_apart
from .checksums import row_checksums
from .fitted import Model
from .prediction import labelled_rows, predict_labelled
from .subgroups import add_subgroups, subgroups_of
from .training_data import ByRow, checked_row_weights

_CHECKED_ROWS = 2000  # Of each batch.
# More rows equal a training row than chance explains, by this share of them and so many standard errors.
_LEAST_EXCESS, _STANDARD_ERRORS = 0.02, 4
_FEWEST_IN_ORDER = 30


class Scored(NamedTuple):
    evaluation: Scores
    rows: np.ndarray  # The numbers of those that it covers.
    learned_share: float  # Of rows that the model learned from, or 0 if chance explains them.


class _Watcher:
    """Gathers some columns, and the checksums of some rows, while the batches pass."""

    def __init__(self, model: Model, columns: dict[str, str], by: ByRow) -> None:
        self._by = by
        self.by_cells: list[Cells] = []
        self._model = model
        self._names = columns
        self._columns: dict[str, list[np.ndarray]] = {argument: [] for argument in columns}
        self._start = 0
        self.rows: list[np.ndarray] = []
        self.checksums: list[np.ndarray] = []

    def __call__(self, batch: Table) -> None:
        for argument, name in self._names.items():
            column = batch.column(column_named(batch.names, name, argument))
            self._columns[argument].append(column if isinstance(column, np.ndarray) else row_keys(column))
        if isinstance(self._by, str):
            self.by_cells.append(batch.cells(column_named(batch.names, self._by, "by")))
        rows = some_rows(len(batch), _CHECKED_ROWS)
        matrix = self._model.schema.transform(batch.take(rows), Findings(are_wanted=False))
        self.checksums.append(row_checksums(matrix[:, : self._model.schema.n_fixed_inputs]))
        self.rows.append(self._start + rows)
        self._start += len(batch)

    def values(self, argument: str, given: ByRow) -> ByRow:
        return np.concatenate(self._columns[argument]) if argument in self._columns else given


def evaluate(
    model: Model,
    dataset: Dataset,
    y: ByRow = None,
    sample_weight: ByRow = None,
    groups: ByRow = None,
    rows: str = "rows",
    by: ByRow = None,
) -> Scores:
    scored = score_rows(model, dataset, y, sample_weight, groups, rows, by=by)
    if scored.learned_share:
        share = "All" if scored.learned_share == 1 else f"About {min(scored.learned_share, 0.99):.0%}"
        warn(
            f"{share} of these rows are training rows that the model learned from, so the scores flatter it. "
            "Give other rows, or take the out-of-fold scores."
        )
    return scored.evaluation


def out_of_fold(model: Model, by: ByRow = None) -> Scores:
    """`by` has a value for each row that the fit was given."""
    if by is None:
        return model.out_of_fold()
    if isinstance(by, str):
        raise InputError(
            f"A model keeps no rows, so it can't look up {by!r}. "
            "Out of fold, give `by` that column itself, from the training table."
        )
    subgroups = subgroups_of([by], len(model.held_out.targets))
    return add_subgroups(model.task, model.out_of_fold(), subgroups, model.held_out.leading.scored)


def whole_column(dataset: Dataset, by: ByRow) -> ByRow:
    """The values of `by`, also where it names a column."""
    if not isinstance(by, str):
        dataset.check_same_order(by, "by")
        return by
    position = column_named(dataset.names, by, "by")
    return dataset.take_with_columns(np.zeros(0, np.intp), [position])[1].cells(0)


def score_rows(
    model: Model,
    dataset: Dataset,
    y: ByRow,
    sample_weight: ByRow = None,
    groups: ByRow = None,
    rows: str = "rows",
    argument: str = "y",
    by: ByRow = None,
) -> Scored:
    """Weights and groups come, unless given, from the columns that training took them from."""
    given = {"sample_weight": sample_weight, "groups": groups}
    columns = {}
    for (name, values), usual in zip(given.items(), (model.names.weights, model.names.groups), strict=True):
        if isinstance(values, str):
            columns[name] = values
        elif values is not None:
            dataset.check_same_order(values, name)
        elif usual and usual in dataset.names:
            columns[name] = usual
    dataset.check_same_order(by, "by")
    watcher = _Watcher(model, columns, by)
    targets, predictions = predict_labelled(model, dataset, y, argument, watch=watcher)
    weights = checked_row_weights(watcher.values("sample_weight", sample_weight), len(targets))
    groups = watcher.values("groups", groups)
    codes = None if groups is None else with_missing_apart(codes_by_row(groups, len(targets), "groups"))

    known = labelled_rows(model.task, targets)
    if weights is not None:
        known = known[weights[known] > 0]
    evaluation = model.task.evaluate(Outcomes(targets, weights, codes).take(known), predictions[known], rows)
    if by is not None:
        add_subgroups(model.task, evaluation, subgroups_of(watcher.by_cells or [by], len(targets)), known)
    checked = np.concatenate(watcher.rows)
    return Scored(
        evaluation, known, _learned_share(model, checked, np.concatenate(watcher.checksums), targets)
    )


def _learned_share(model: Model, rows: np.ndarray, checksums: np.ndarray, targets: np.ndarray) -> float:
    held_out = model.held_out
    if held_out.checksums is None:
        return 0.0
    known = _cases(held_out.checksums, held_out.targets)
    cases = _cases(checksums, targets[rows])
    if len(targets) == len(known) >= _FEWEST_IN_ORDER and (cases == known[rows]).all():
        return 1.0
    distinct, counts = np.unique(known[held_out.used_rows(model.task)], return_counts=True)
    # A new row repeats a training row as often as those repeat each other, as Good and Turing showed.
    n_recurring = 0 if held_out.ties_are_copies else counts[counts > 1].sum()
    at_most = n_recurring + _STANDARD_ERRORS * math.sqrt(n_recurring) + 2
    by_nature = min(1, at_most / counts.sum())
    share = float(np.isin(cases, distinct).mean())
    error = math.sqrt(by_nature * (1 - by_nature) / len(cases))
    return share if share - by_nature > max(_LEAST_EXCESS, _STANDARD_ERRORS * error) else 0.0


def _cases(checksums: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Equal for rows with the same inputs and the same target."""
    return checksums.astype(np.int64) << 32 | targets.astype(np.float32).view(np.uint32)
