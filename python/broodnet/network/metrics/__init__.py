"""Metrics as data, Keras' names for them, and which suit a network."""

from collections.abc import Sequence
from typing import TypeAlias

from ...aliases import State
from ...arguments import one_of
from ...errors import InputError
from ..losses import Loss, RegressionLoss, SparseCategoricalCrossentropy
from ..settings import rebuild, spelling
from .confusion import AUC, ConfusionMetric, Precision, RateMetric, Recall
from .errors import ErrorMetric, MeanAbsoluteError, MeanSquaredError, RootMeanSquaredError

__all__ = [
    "AUC",
    "ConfusionMetric",
    "ErrorMetric",
    "MeanAbsoluteError",
    "MeanSquaredError",
    "Precision",
    "RateMetric",
    "Recall",
    "RootMeanSquaredError",
]

ACCURACIES = ("accuracy", "acc", "binary_accuracy", "categorical_accuracy", "sparse_categorical_accuracy")

# Accuracy has no options, so its name stands for it.
Metric: TypeAlias = str | ErrorMetric | ConfusionMetric

_SHORT_NAMES: dict[str, type[ErrorMetric]] = {
    "mae": MeanAbsoluteError,
    "mse": MeanSquaredError,
    "rmse": RootMeanSquaredError,
}
ERROR_SPELLINGS = {
    each: kind
    for short, kind in _SHORT_NAMES.items()
    for each in (short, short.upper(), kind().name, kind.__name__)
}
CONFUSION_SPELLINGS: dict[str, type[ConfusionMetric]] = {
    each: kind for kind in (AUC, Precision, Recall) for each in (kind.name, kind.__name__)
}
_SPELLINGS: dict[str, type[ErrorMetric | ConfusionMetric]] = {**ERROR_SPELLINGS, **CONFUSION_SPELLINGS}


def name_of(metric: Metric) -> str:
    return metric if isinstance(metric, str) else metric.name


def stored_form(metric: Metric) -> State | str:
    return metric if isinstance(metric, str) else metric.to_dict()


def as_metrics(value: object) -> list[Metric]:
    if value is None:
        return []
    by_name: dict[str, Metric] = {}
    for metric in map(_as_metric, value if isinstance(value, list | tuple) else [value]):
        if by_name.setdefault(name_of(metric), metric) != metric:
            raise InputError(f"Two `metrics` are called {name_of(metric)!r}. Give one another `name`.")
    return list(by_name.values())


def _as_metric(value: object) -> Metric:
    if isinstance(value, ErrorMetric | ConfusionMetric):
        return value
    if isinstance(value, dict) and "class" in value:
        return rebuild(value, *_SPELLINGS.values())
    name = value.name if isinstance(value, Loss) else spelling(value)
    if name in _SPELLINGS:
        # As in Keras, a history has each under the spelling that was given.
        return _SPELLINGS[name](name=name)
    name = one_of(value, "metrics", (*ACCURACIES, "auc", "precision", "recall", *_SHORT_NAMES))
    return "accuracy" if name == "acc" else name


def check_metrics(metrics: Sequence[Metric], loss: Loss, units: int, activation: str) -> None:
    """Refuse a metric of the other task, or one that Keras would count in another way on this last layer."""
    for_amounts = isinstance(loss, RegressionLoss)
    for metric in metrics:
        if for_amounts and not isinstance(metric, ErrorMetric):
            raise InputError(
                f'`metrics` "{name_of(metric)}" is for classes, but `loss` "{loss.name}" is for amounts. '
                'Use the metric "mae", or for classes a loss such as "binary_crossentropy".'
            )
        if isinstance(metric, ErrorMetric) and not for_amounts:
            raise InputError(
                f'`metrics` "{metric.name}" is for amounts, but `loss` "{loss.name}" is for classes. '
                'Use the metric "accuracy", or for amounts a loss such as "mse".'
            )
        if isinstance(metric, ConfusionMetric):
            if isinstance(loss, SparseCategoricalCrossentropy):
                raise InputError(
                    f'`metrics` "{metric.name}" needs a label for each output unit. Pass the codes through '
                    '`to_categorical`, and use `loss` "categorical_crossentropy".'
                )
            metric._check_output(units, activation)
    unsuitable = "binary_accuracy" if units > 1 else "categorical_accuracy"
    if unsuitable in metrics:
        raise InputError(f'`metrics` does not suit a last layer of {units}. Use "accuracy".')
