"""The labelled rows that a report is measured on, and the bounded part of them that it works with."""

from dataclasses import dataclass

import numpy as np

from ..columns.findings import Findings
from ..data.cells import as_coded
from ..data.dataset import Dataset
from ..data.labels import label_text
from ..data.sampling import some_rows
from ..data.table import Table
from ..data.values.keys import is_missing
from ..errors import InputError
from ..evaluation.scores import Evaluation
from ..model.checksums import row_checksums
from ..model.fitted import Model
from ..model.prediction import labelled_rows, predict_labelled, targets_of
from ..model.training_data import ByRow

_MOST_ROWS, _LEAST_ROWS = 100_000, 5000
_MOST_CELLS = 10_000_000
_MOST_WORK = 50_000_000  # Rows times inputs times classes: one step of the logistic regression.
_MISTAKES = 10
_ROUNDED_SHARE = 0.01  # A trip through a file, or another machine, may move a last bit in a few rows.
_ANOTHER_TABLE = "`train` is not the table that the model was trained on: {}. Give that table, in its order."


@dataclass(frozen=True)
class ScoredRows:
    """`evaluation` covers the user's rows `numbers`. `sample` and `mistakes` are places among those."""

    numbers: np.ndarray
    n_left_out: int
    evaluation: Evaluation
    sample: np.ndarray
    sampled: Evaluation
    table: Table  # Of the sample.
    matrix: np.ndarray
    mistakes: np.ndarray
    mistaken: Table


def training_rows(model: Model, dataset: Dataset, y: ByRow) -> ScoredRows:
    """The rows with their out-of-fold predictions, once the table has proved to be the one."""
    held_out = model.held_out
    if dataset.n_rows != len(held_out.targets):
        raise InputError(
            _ANOTHER_TABLE.format(f"that had {len(held_out.targets):,} rows, not {dataset.n_rows:,}")
        )
    differs = targets_of(model, dataset, y) != held_out.targets
    if differs.any():
        raise InputError(_ANOTHER_TABLE.format(f"row {differs.argmax() + 1:,} had another label"))
    rows = _scored(model, dataset, held_out.scored, model.out_of_fold())
    if held_out.checksums is not None:
        numbers = rows.numbers[rows.sample]
        changed = numbers[row_checksums(rows.matrix) != held_out.checksums[numbers]]
        if len(changed) > _ROUNDED_SHARE * len(numbers):
            cause = f"the labels agree, but the other columns do not, first in row {changed[0] + 1:,}"
            raise InputError(_ANOTHER_TABLE.format(cause))
    return rows


def test_rows(model: Model, dataset: Dataset, y: ByRow) -> ScoredRows:
    targets, predictions = predict_labelled(model, dataset, y, "y_test")
    numbers = labelled_rows(model.task, targets)
    evaluation = model.task.evaluate(targets[numbers], predictions[numbers], "test rows")
    return _scored(model, dataset, numbers, evaluation)


def count_repeats(test: ScoredRows, train: ScoredRows) -> int:
    """How many test rows the networks can't tell from a training row."""
    return int(np.isin(row_checksums(test.matrix), row_checksums(train.matrix)).sum())


def cell_texts(model: Model, table: Table, name: str) -> list[str]:
    coded = as_coded(table.column(model.schema.positions(table)[name]))
    texts = ["" if is_missing(value) else label_text(value) for value in coded.values]
    return [texts[code] if code >= 0 else "" for code in coded.codes]


def _scored(model: Model, dataset: Dataset, numbers: np.ndarray, whole: Evaluation) -> ScoredRows:
    sample = _sample(model, len(numbers))
    mistakes = _worst_mistakes(whole)
    wanted = numbers[np.union1d(sample, mistakes)]
    taken = dataset.take(wanted)
    table = taken.take(wanted.searchsorted(numbers[sample]))
    mistaken = taken.take(wanted.searchsorted(numbers[mistakes]))
    sampled = model.task.evaluate(whole.truth[sample], whole.probabilities[sample], whole.rows)
    matrix = model.schema.transform(table, Findings(are_wanted=False))
    n_left_out = dataset.n_rows - len(numbers)
    return ScoredRows(numbers, n_left_out, whole, sample, sampled, table, matrix, mistakes, mistaken)


def _sample(model: Model, n_rows: int) -> np.ndarray:
    width = max(1, len(model.schema.inputs))
    affordable = min(_MOST_CELLS // width, _MOST_WORK // (width * model.task.width), _MOST_ROWS)
    return some_rows(n_rows, max(affordable, _LEAST_ROWS))


def _worst_mistakes(evaluation: Evaluation) -> np.ndarray:
    wrong = np.flatnonzero(evaluation.truth != evaluation.predicted)
    confidence = evaluation.probabilities[wrong, evaluation.predicted[wrong]]
    return wrong[np.argsort(-confidence, kind="stable")[:_MISTAKES]]
