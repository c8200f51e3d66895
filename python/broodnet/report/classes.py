"""The page's tables and pictures for classes, as plain data for the template."""

from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure

from ..aliases import State
from ..data.labels import label_text
from ..evaluation.scores import TITLES, Evaluation, reordered
from ..plots import plot_calibration, plot_decision_curve, plot_precision_recall, plot_roc
from ..tasks import Classification
from .baselines import Comparison
from .figures import image_of
from .sections import decimal, percent

_MOST_IN_GRID = 30
_MOST_CLASSES = 100
_MOST_MIX_UPS = 8
_MEANINGS = {
    "accuracy": "Share of rows that it gets right",
    "balanced_accuracy": "Accuracy with equal classes",
    "sensitivity": "Share of the “{}” rows that it finds",
    "precision": "When it says “{}”, how often that is right",
    "specificity": "Share of the other rows that it leaves alone",
    "average_precision": "Over all thresholds; 1 is perfect",
    "roc_auc": "How well it ranks rows; 0.5 is chance",
    "weighted_kappa": "Agreement beyond chance; far mistakes count more",
    "log_loss": "Error of the probabilities; lower is better",
    "brier": "Their squared error; lower is better",
}
_PERCENTAGES = ("accuracy", "balanced_accuracy", "sensitivity", "precision", "specificity")


def scores(comparison: Comparison) -> list[State]:
    """A row for each score. With unequal classes accuracy misleads, so others come first."""
    model = comparison.model
    assert isinstance(model, Evaluation)
    if model.positive is None:
        order = ["balanced_accuracy", "average_precision", "accuracy"] if model.is_imbalanced else []
        order += ["accuracy", "balanced_accuracy", "average_precision", "roc_auc"]
    else:
        order = ["sensitivity", "average_precision", "accuracy"] if model.is_imbalanced else []
        order += ["accuracy", "sensitivity", "precision", "specificity", "roc_auc", "average_precision"]
    order += [] if model.ranks is None else ["weighted_kappa"]
    table = []
    for name in dict.fromkeys([*order, "log_loss", "brier"]):
        values = [getattr(each, name) for each in comparison]
        rate = model.rates.get(name)
        text = percent if name in _PERCENTAGES else decimal
        table.append(
            {
                "name": TITLES[name],
                "meaning": _MEANINGS[name].format(label_text(model.positive_class)),
                "shares": np.nan_to_num(values).tolist(),
                "texts": list(map(text, values)),
                "interval": rate and rate.value is not None and (text(rate.lower), text(rate.upper)),
            }
        )
    return table


def in_order(evaluation: Evaluation, task: Classification) -> Evaluation:
    return evaluation if task.levels is None else reordered(evaluation, task.order)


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
        if evaluation.decision_curve:
            plots["decision"] = plot_decision_curve
    return {name: image_of(plot, evaluation, (4.2, 4.1)) for name, plot in plots.items()}


def mistake(evaluation: Evaluation, row: int) -> State:
    predicted = evaluation.predicted[row]
    return {
        "truth": label_text(evaluation.classes[evaluation.truth[row]]),
        "predicted": label_text(evaluation.classes[predicted]),
        "probability": evaluation.probabilities[row, predicted],
    }
