"""The page's tables and pictures, as plain data for the template."""

import math
from collections.abc import Callable
from contextlib import suppress

import numpy as np
from matplotlib.figure import Figure

from ..aliases import State
from ..data.labels import label_text
from ..data.sampling import some_rows
from ..errors import InputError
from ..evaluation.scores import Evaluation
from ..explain import partial_dependence
from ..explain.importance import USUAL_REPEATS, importance_in_matrix
from ..explain.variations import out_of_fold
from ..model.fitted import Model
from ..plots import plot_calibration, plot_partial_dependence, plot_precision_recall, plot_roc
from .baselines import Comparison
from .figures import image_of
from .rows import ScoredRows, cell_texts, outcomes_of

_MOST_IN_GRID = 30
_MOST_CLASSES = 100
_MOST_BARS = 15
_MOST_MIX_UPS = 8
# Shuffling gets about this many multiplications, unless that leaves fewer rows than the least.
_SHUFFLING_WORK = 4e10
_LEAST_SHUFFLED, _MOST_SHUFFLED = 200, 5000
_MEANINGS = {
    "accuracy": "Share of rows that it gets right",
    "balanced_accuracy": "Accuracy with equal classes",
    "sensitivity": "Share of the “{}” rows that it finds",
    "precision": "When it says “{}”, how often that is right",
    "specificity": "Share of the other rows that it leaves alone",
    "average_precision": "Over all thresholds; 1 is perfect",
    "roc_auc": "How well it ranks rows; 0.5 is chance",
    "log_loss": "Error of the probabilities; lower is better",
    "brier": "Their squared error; lower is better",
}
_NAMES = {"roc_auc": "ROC AUC", "brier": "Brier score"}
_PERCENTAGES = ("accuracy", "balanced_accuracy", "sensitivity", "precision", "specificity")


def percent(share: float | None) -> str:
    """Only all or nothing reads as 100% or 0%."""
    if share is None or math.isnan(share):
        return "\u2013"
    return f"{share:.0%}" if share in (0, 1) else f"{min(max(share, 0.001), 0.999):.1%}"


def _decimal(score: float) -> str:
    return percent(None) if math.isnan(score) else f"{score:.3f}"


def scores(comparison: Comparison) -> list[State]:
    """A row for each score. With unequal classes accuracy misleads, so others come first."""
    model = comparison.model
    if model.positive is None:
        order = ["balanced_accuracy", "average_precision", "accuracy"] if model.is_imbalanced else []
        order += ["accuracy", "balanced_accuracy", "average_precision", "roc_auc"]
    else:
        order = ["sensitivity", "average_precision", "accuracy"] if model.is_imbalanced else []
        order += ["accuracy", "sensitivity", "precision", "specificity", "roc_auc", "average_precision"]
    table = []
    for name in dict.fromkeys([*order, "log_loss", "brier"]):
        values = [getattr(each, name) for each in comparison]
        rate = model.rates.get(name)
        text = percent if name in _PERCENTAGES else _decimal
        table.append(
            {
                "name": _NAMES.get(name, name.replace("_", " ").capitalize()),
                "meaning": _MEANINGS[name].format(label_text(model.positive_class)),
                "shares": np.nan_to_num(values).tolist(),
                "texts": list(map(text, values)),
                "interval": rate and rate.value is not None and (text(rate.lower), text(rate.upper)),
            }
        )
    return table


def confusion(evaluation: Evaluation) -> State:
    """The grid with predictions in rows, the commonest mix-ups, and each class's rates."""
    table = evaluation.confusion.table
    names = [label_text(label) for label in evaluation.classes]
    actual = table.sum(axis=0)
    grid = None
    if len(names) <= _MOST_IN_GRID:
        shades = table / np.maximum(actual, 1)
        grid = [list(zip(*pair, strict=True)) for pair in zip(table.tolist(), shades.tolist(), strict=True)]
    said, truly = np.nonzero(table)
    wrong = [at for at in np.argsort(-table[said, truly], kind="stable") if said[at] != truly[at]]
    with np.errstate(invalid="ignore"):
        found = table.diagonal() / actual
        right = table.diagonal() / table.sum(axis=1)
    largest = np.sort(np.argsort(-actual, kind="stable")[:_MOST_CLASSES])
    return {
        "names": names,
        "grid": grid,
        "mixups": [
            (names[truly[at]], names[said[at]], table[said[at], truly[at]]) for at in wrong[:_MOST_MIX_UPS]
        ],
        "classes": [(names[code], actual[code], found[code], right[code]) for code in largest],
    }


def curves(evaluation: Evaluation) -> dict[str, str]:
    plots: dict[str, Callable[..., Figure]] = {"calibration": plot_calibration}
    if evaluation.roc:  # Rows of one class have no such curves.
        plots |= {"roc": plot_roc, "precision_recall": plot_precision_recall}
    return {name: image_of(plot, evaluation, (4.2, 4.1)) for name, plot in plots.items()}


def importance(model: Model, rows: ScoredRows, are_training_rows: bool) -> State:
    """On training rows the whole ensemble would flatter a column that it merely memorised."""
    n_weights = model.ensemble.size / (max(1, len(model.ensemble.splits)) if are_training_rows else 1)
    affordable = _SHUFFLING_WORK / max(1, n_weights * USUAL_REPEATS * len(model.schema.required))
    count = min(len(rows.matrix), int(np.clip(affordable, _LEAST_SHUFFLED, _MOST_SHUFFLED)))
    chosen = some_rows(len(rows.matrix), count)
    assignments = out_of_fold(model, rows.numbers[rows.sample[chosen]]) if are_training_rows else None
    outcomes = outcomes_of(rows.sampled).take(chosen)
    frame = importance_in_matrix(model, rows.matrix[chosen], outcomes, USUAL_REPEATS, model.seed, assignments)
    top = frame.head(_MOST_BARS)
    lengths = top["importance"].clip(lower=0) / max(frame["importance"].max(), 1e-3)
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
    """The most confident mistakes, with their cells in `columns`."""
    evaluation = rows.evaluation
    cells = [cell_texts(model, rows.mistaken, name) for name in columns]
    return [
        {
            "row": rows.numbers[at] + 1,
            "truth": label_text(evaluation.classes[evaluation.truth[at]]),
            "predicted": label_text(evaluation.classes[evaluation.predicted[at]]),
            "probability": evaluation.probabilities[at, evaluation.predicted[at]],
            "cells": [texts[rank] for texts in cells],
        }
        for rank, at in enumerate(rows.mistakes)
    ]
