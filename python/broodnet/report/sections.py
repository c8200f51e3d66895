"""What the page shows for any task, as plain data for the template."""

import math
from contextlib import suppress

import numpy as np

from ..aliases import State
from ..data.sampling import some_rows
from ..errors import InputError
from ..explain import partial_dependence
from ..explain.importance import USUAL_REPEATS, importance_in_matrix
from ..explain.variations import out_of_fold
from ..model.fitted import Model
from ..plots import plot_partial_dependence
from .figures import image_of
from .rows import ScoredRows, cell_texts, outcomes_of

_MOST_BARS = 15
_LEAST_BAR = 0.005  # A full bar is at least this share of the loss.
# Shuffling gets about this many multiplications, unless that leaves fewer rows than the least.
_SHUFFLING_WORK = 4e10
_LEAST_SHUFFLED, _MOST_SHUFFLED = 200, 5000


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
    cells = [cell_texts(model, rows.mistaken, name) for name in columns]
    return [
        {"row": rows.numbers[at] + 1, "place": at, "cells": [texts[rank] for texts in cells]}
        for rank, at in enumerate(rows.mistakes)
    ]
