"""The labelled rows that a report is measured on, and the bounded part of them that it works with."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..classifier.inputs import labelled
from ..classifier.new_rows import NewRows
from ..classifier.prediction import Prediction
from ..data.cells import as_coded
from ..data.labels import is_missing, label_text
from ..errors import InputError
from ..evaluation.scores import Evaluation
from ..schema import Table
from ..schema.sampling import some_rows
from ..tables.options import Options
from ..threads import thread_count
from .folds import are_other_rows

_MOST_ROWS, _LEAST_ROWS = 100_000, 5000
_MOST_CELLS = 10_000_000
_MOST_WORK = 50_000_000  # Rows times inputs times classes: one step of the logistic regression.
_MISTAKES = 10
_ANOTHER_TABLE = "`train` is not the table that the model was trained on: {}. Give that table, in its order."


@dataclass(frozen=True)
class Rows:
    """`evaluation` covers the user's rows `numbers`. `sample` and `mistakes` are places among those."""

    numbers: np.ndarray
    unlabelled: int
    evaluation: Evaluation
    sample: np.ndarray
    sampled: Evaluation
    table: Table  # Of the sample.
    matrix: np.ndarray
    mistakes: np.ndarray
    mistaken: Table


def training_rows(model: Any, train: Any, y: Any, reading: Options) -> Rows:
    """The rows with their out-of-fold predictions, once the table has proved to be the one."""
    fitted, given = model.fitted_, NewRows(model.fitted_, train, reading)
    if given.n_rows != len(fitted.codes):
        raise InputError(_ANOTHER_TABLE.format(f"that had {len(fitted.codes):,} rows, not {given.n_rows:,}"))
    if (differs := given.codes(y) != fitted.codes).any():
        raise InputError(_ANOTHER_TABLE.format(f"row {differs.argmax() + 1:,} had another label"))
    rows = _rows(model, given, np.flatnonzero(fitted.folds >= 0), model.oof_)
    some = some_rows(len(rows.sample), _LEAST_ROWS)
    if are_other_rows(model, rows.matrix[some], rows.numbers[rows.sample[some]]):
        raise InputError(_ANOTHER_TABLE.format("the labels agree, but the other columns do not"))
    return rows


def held_out_rows(model: Any, test: Any, y: Any, reading: Options) -> Rows:
    fitted, given = model.fitted_, NewRows(model.fitted_, test, reading)
    prediction = Prediction(fitted, model.engine, thread_count(model.n_jobs))
    codes, probabilities = prediction.with_labels(given, y, "y_test")
    numbers = np.flatnonzero(labelled(codes))
    return _rows(
        model, given, numbers, fitted.evaluation(codes[numbers], probabilities[numbers], "test rows")
    )


def repeats_of(test: Rows, train: Rows) -> int:
    """How many test rows the networks can't tell from a training row."""
    seen = set(map(bytes, train.matrix))
    return sum(bytes(row) in seen for row in test.matrix)


def cell_texts(model: Any, table: Table, name: str) -> list[str]:
    coded = as_coded(table.column(model.schema_.position(table, name)))
    texts = ["" if is_missing(value) else label_text(value) for value in coded.values]
    return [texts[code] if code >= 0 else "" for code in coded.codes]


def _chosen(model: Any, evaluation: Evaluation) -> tuple[np.ndarray, np.ndarray]:
    """The sample, and the most confident mistakes."""
    width = max(1, len(model.schema_.inputs))
    affordable = min(_MOST_CELLS // width, _MOST_WORK // (width * len(model.classes_)), _MOST_ROWS)
    wrong = np.flatnonzero(evaluation.truth != evaluation.predicted)
    confidence = evaluation.probabilities[wrong, evaluation.predicted[wrong]]
    mistakes = wrong[np.argsort(-confidence, kind="stable")[:_MISTAKES]]
    return some_rows(len(evaluation.truth), max(affordable, _LEAST_ROWS)), mistakes


def _rows(model: Any, given: NewRows, numbers: np.ndarray, whole: Evaluation) -> Rows:
    sample, mistakes = _chosen(model, whole)
    kept = given.take(wanted := numbers[np.union1d(sample, mistakes)])
    table, mistaken = (kept.take(wanted.searchsorted(numbers[places])) for places in (sample, mistakes))
    parts = (whole.truth[sample], whole.probabilities[sample], whole.predicted[sample])
    sampled = Evaluation(*parts, whole.classes, whole.positive, whole.rows, whole.threshold)
    matrix = model.schema_.transform(table, warn=False)
    return Rows(
        numbers, given.n_rows - len(numbers), whole, sample, sampled, table, matrix, mistakes, mistaken
    )
