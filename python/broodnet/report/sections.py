"""What the page shows for any task, as plain data for the template."""

import math
from contextlib import suppress
from functools import partial

import numpy as np

from ..aliases import State
from ..columns.findings import Findings
from ..data.labels import cell_texts
from ..data.sampling import some_rows
from ..errors import InputError
from ..evaluation.scores import Evaluation
from ..explain.comparing import compared_with
from ..explain.contributions import Explainer, as_frame
from ..explain.dependence import partial_dependence
from ..explain.drift import drift as find_drift
from ..explain.importance import USUAL_REPEATS, importance_in_matrix
from ..explain.shapley import predictions_a_row
from ..model.fitted import Model
from ..model.variations import out_of_fold
from ..plots import plot_contributions, plot_partial_dependence
from .figures import image_of
from .rows import ScoredRows, outcomes_of

_MOST_BARS = 15
_LEAST_BAR = 0.005  # A full bar is at least this share of the loss.
# Shuffling gets about this many multiplications, unless that leaves fewer rows than the least.
_SHUFFLING_WORK = 4e10
_LEAST_SHUFFLED, _MOST_SHUFFLED = 200, 5000
_EXPLAINING_WORK = 6e10
_LEAST_PUSH = 0.1  # In standard deviations of the predictions.
_FEWEST_EXPLAINED, _MOST_EXPLAINED, _MOST_SWARMS = 20, 200, 10


def percent(share: float | None) -> str:
    """Only all or nothing reads as 100% or 0%."""
    if share is None or math.isnan(share):
        return "\u2013"
    return f"{share:.0%}" if share in (0, 1) else f"{min(max(share, 0.001), 0.999):.1%}"


def decimal(score: float) -> str:
    return percent(None) if math.isnan(score) else f"{round(score, 3) + 0:.3f}"


def importance(model: Model, rows: ScoredRows, are_training_rows: bool) -> State:
    """On training rows the whole ensemble would flatter a column that it merely memorised."""
    n_weights = model.ensemble.work / (max(1, len(model.ensemble.splits)) if are_training_rows else 1)
    affordable = _SHUFFLING_WORK / max(1, n_weights * USUAL_REPEATS * len(model.schema.required))
    count = min(len(rows.matrix), int(np.clip(affordable, _LEAST_SHUFFLED, _MOST_SHUFFLED)))
    chosen = some_rows(len(rows.matrix), count)
    assignments = out_of_fold(model, rows.numbers[rows.sample[chosen]]) if are_training_rows else None
    outcomes = outcomes_of(rows.sampled).take(chosen)
    frame = importance_in_matrix(model, rows.matrix[chosen], outcomes, USUAL_REPEATS, model.seed, assignments)
    top = frame.head(_MOST_BARS)
    loss = model.task.mean_loss(outcomes_of(rows.sampled), rows.sampled.predictions)
    lengths = top["importance"].clip(lower=0) / (max(frame["importance"].max(), _LEAST_BAR * loss) or 1)
    bars = list(zip(top["column"], top["importance"], lengths, strict=True))
    return {"bars": bars, "n_rows": count, "n_columns": len(frame)}


def dependence(model: Model, rows: ScoredRows, names: list[str]) -> list[tuple[str, str]]:
    """Pictures for these columns, other than one that is empty in these rows."""
    pictures = []
    for name in names:
        with suppress(InputError):
            frame = partial_dependence(model, rows.table, name, points=12, max_rows=500)
            pictures.append((name, image_of(plot_partial_dependence, frame, (5.6, 3.6))))
    return pictures


def mistakes(model: Model, rows: ScoredRows, columns: list[str]) -> list[State]:
    """The worst mistakes: each one's row, its place in the evaluation, and its cells in `columns`."""
    positions = model.schema.positions(rows.mistaken)
    cells = [cell_texts(rows.mistaken.column(positions[name])) for name in columns]
    return [
        {"row": rows.numbers[at] + 1, "place": at, "cells": [texts[rank] for texts in cells]}
        for rank, at in enumerate(rows.mistakes)
    ]


def drift(model: Model, train: ScoredRows, test: ScoredRows) -> list[State]:
    """The columns in which the test rows differ from the training rows."""
    found = find_drift(model, test.table, None if model.reference else train.table)
    return found[found["drifted"]].head(_MOST_BARS).to_dict("records")


def contributions(model: Model, train: ScoredRows, rows: ScoredRows) -> str | None:
    """A picture, unless the table is too wide for enough rows to be explained soon."""
    count = min(_affordable_rows(model), _MOST_EXPLAINED)
    if count < _FEWEST_EXPLAINED:
        return None
    chosen = some_rows(len(rows.matrix), count)
    frame = as_frame(model, _explainer(model, train).explain(rows.matrix[chosen]))
    table = rows.table.take(chosen)
    n_shown = min(len(model.schema.required), _MOST_SWARMS)
    plot = partial(plot_contributions, X=table, count=_MOST_SWARMS)
    return image_of(plot, frame, (5.6, max(3.6, 1 + 0.34 * n_shown)))


def reasons_for_mistakes(model: Model, train: ScoredRows, test: ScoredRows) -> list[str]:
    """For each of the worst, the column that pushed it furthest towards its wrong answer, if any did much."""
    if not 0 < len(test.mistakes) <= _affordable_rows(model):
        return []
    matrix = model.schema.transform(test.mistaken, Findings(are_wanted=False))
    values, _, outputs = _explainer(model, train).explain(matrix)
    scores = test.evaluation
    truth = scores.truth[test.mistakes]
    errors = scores.predictions[test.mistakes, outputs] - (
        outputs == truth if isinstance(scores, Evaluation) else truth
    )
    pushes = values * np.sign(errors)[:, None]
    counts = pushes.max(axis=1) > _LEAST_PUSH * scores.predictions.std(axis=0)[outputs]
    return [
        model.schema.names[at] if is_real else ""
        for at, is_real in zip(pushes.argmax(axis=1), counts, strict=True)
    ]


def _explainer(model: Model, train: ScoredRows) -> Explainer:
    return Explainer(model, compared_with(model, None if model.reference else train.table).reference)


def _affordable_rows(model: Model) -> int:
    n_columns = len(model.schema.required)
    return (
        int(_EXPLAINING_WORK / max(1, model.ensemble.work * predictions_a_row(n_columns))) if n_columns else 0
    )
