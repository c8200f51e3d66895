"""The labelled rows that a report is measured on, and the bounded part of them that it works with."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..classifier.inputs import flat_table, paths_in
from ..classifier.labels import label_codes, label_position, labelled
from ..errors import InputError
from ..evaluation.scores import Evaluation
from ..preprocessing.labels import check_same_order, is_missing, label_text
from ..schema import Table, as_table
from ..schema.sampling import some_rows
from ..tables.columns import as_coded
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


def training_rows(model: Any, train: Any, y: Any, options: dict[str, Any]) -> Rows:
    """Go once through the table, which may be a file larger than memory, and check that it is the one."""
    fitted, evaluation = model.fitted_, model.oof_
    numbers, (sample, mistakes) = np.flatnonzero(fitted.folds >= 0), _chosen(model, evaluation)
    wanted = numbers[np.union1d(sample, mistakes)]
    if paths_in(train):
        frames, labels, n_rows = [], [], 0
        for frame in fitted.files(train, options).frames():
            frames.append(frame[frame.index.isin(wanted)])
            n_rows += len(frame)
            if y is None or isinstance(y, str):
                labels.append(frame.iloc[:, label_position(fitted, as_table(frame), y)].copy())
        _check_length(n_rows, len(fitted.codes))
        kept = as_table(pd.concat(frames))
        codes = fitted.target.encode(pd.concat(labels) if labels else y)
    else:
        whole = flat_table(train)
        _check_length(whole.n_rows, len(fitted.codes))
        kept, codes = whole.take(wanted), label_codes(fitted, whole, y)
    _check_length(len(codes), len(fitted.codes))
    if (differs := codes != fitted.codes).any():
        raise InputError(_ANOTHER_TABLE.format(f"row {differs.argmax() + 1:,} had another label"))
    table, mistaken = (kept.take(wanted.searchsorted(numbers[places])) for places in (sample, mistakes))
    rows = _rows(model, numbers, len(codes), evaluation, sample, table, mistakes, mistaken)
    some = some_rows(len(sample), _LEAST_ROWS)
    if are_other_rows(model, rows.matrix[some], numbers[sample[some]]):
        raise InputError(_ANOTHER_TABLE.format("the labels agree, but the other columns do not"))
    return rows


def held_out_rows(model: Any, test: Any, y: Any, options: dict[str, Any]) -> Rows:
    whole = model.fitted_.table(test, **options)
    check_same_order(test, y, "y_test")
    codes = label_codes(model.fitted_, whole, y, "y_test")
    numbers = np.flatnonzero(labelled(codes))
    probabilities = np.empty((len(numbers), len(model.classes_)))
    probabilities[:, model.fitted_.order] = model.predict_proba(whole)[numbers]
    evaluation = model.fitted_.evaluation(codes[numbers], probabilities, "test rows")
    sample, mistakes = _chosen(model, evaluation)
    table, mistaken = whole.take(numbers[sample]), whole.take(numbers[mistakes])
    return _rows(model, numbers, len(codes), evaluation, sample, table, mistakes, mistaken)


def repeats_of(test: Rows, train: Rows) -> int:
    """How many test rows the networks can't tell from a training row."""
    seen = set(map(bytes, train.matrix))
    return sum(bytes(row) in seen for row in test.matrix)


def cell_texts(model: Any, table: Table, name: str) -> list[str]:
    coded = as_coded(table.column(model.schema_.position(table, name)))
    texts = ["" if is_missing(value) else label_text(value) for value in coded.values]
    return [texts[code] if code >= 0 else "" for code in coded.codes]


def _check_length(given: int, trained: int) -> None:
    if given != trained:
        raise InputError(_ANOTHER_TABLE.format(f"that had {trained:,} rows, not {given:,}"))


def _chosen(model: Any, evaluation: Evaluation) -> tuple[np.ndarray, np.ndarray]:
    """The sample, and the most confident mistakes."""
    width = max(1, len(model.schema_.inputs))
    affordable = min(_MOST_CELLS // width, _MOST_WORK // (width * len(model.classes_)), _MOST_ROWS)
    wrong = np.flatnonzero(evaluation.truth != evaluation.predicted)
    confidence = evaluation.probabilities[wrong, evaluation.predicted[wrong]]
    mistakes = wrong[np.argsort(-confidence, kind="stable")[:_MISTAKES]]
    return some_rows(len(evaluation.truth), max(affordable, _LEAST_ROWS)), mistakes


def _rows(
    model: Any,
    numbers: np.ndarray,
    n_rows: int,
    whole: Evaluation,
    sample: np.ndarray,
    table: Table,
    mistakes: np.ndarray,
    mistaken: Table,
) -> Rows:
    parts = (whole.truth[sample], whole.probabilities[sample], whole.predicted[sample])
    sampled = Evaluation(*parts, whole.classes, whole.positive, whole.rows, whole.threshold)
    matrix = model.schema_.transform(table, warn=False)
    return Rows(numbers, n_rows - len(numbers), whole, sample, sampled, table, matrix, mistakes, mistaken)
