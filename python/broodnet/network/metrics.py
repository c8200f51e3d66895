"""Keras' metrics that the engines count: accuracy for classes, and three errors for amounts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeAlias

from ..aliases import State
from ..arguments import one_of
from ..errors import InputError
from ..public import public_in
from .losses import Loss, RegressionLoss
from .settings import Setting, rebuild, spelling, strict

ACCURACIES = ("accuracy", "acc", "binary_accuracy", "categorical_accuracy", "sparse_categorical_accuracy")


@dataclass
class ErrorMetric(Setting):
    total: ClassVar[str]  # Which of an engine's totals it is the mean of.
    is_root: ClassVar[bool] = False
    name: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or self.name in ("", "loss") or self.name.startswith("val_"):
            raise InputError(f'`name` must be text other than "loss" or "val_...", not {self.name!r}.')


@public_in("metrics")
@strict
@dataclass
class MeanSquaredError(ErrorMetric):
    """The mean of the squared errors, over all rows and output units. Sample weights play no part.

    Parameters
    ----------
    name : str, default="mean_squared_error"
        Its name in a history, and for a callback's `monitor`.

    Examples
    --------
    >>> import broodnet as bn
    >>> model = bn.Sequential([bn.Dense(1)])
    >>> model.compile("adam", "mae", metrics=[bn.metrics.MeanSquaredError()])
    >>> model.evaluate([[0], [0]], [1, 7], verbose=0, return_dict=True)  # Both predictions are 0.
    {'loss': 4.0, 'mean_squared_error': 25.0}
    """

    total = "squared_error"
    name: str = "mean_squared_error"


@public_in("metrics")
@strict
@dataclass
class MeanAbsoluteError(ErrorMetric):
    """The mean size of the errors, over all rows and output units. Sample weights play no part.

    Parameters
    ----------
    name : str, default="mean_absolute_error"
        Its name in a history, and for a callback's `monitor`.

    Examples
    --------
    >>> import broodnet as bn
    >>> model = bn.Sequential([bn.Dense(1)])
    >>> model.compile("adam", "mse", metrics=[bn.metrics.MeanAbsoluteError()])
    >>> model.evaluate([[0], [0]], [1, 7], verbose=0, return_dict=True)  # Both predictions are 0.
    {'loss': 25.0, 'mean_absolute_error': 4.0}
    """

    total = "absolute_error"
    name: str = "mean_absolute_error"


@public_in("metrics")
@strict
@dataclass
class RootMeanSquaredError(ErrorMetric):
    """The square root of `MeanSquaredError`, which is in the target's own unit.

    Parameters
    ----------
    name : str, default="root_mean_squared_error"
        Its name in a history, and for a callback's `monitor`.

    Examples
    --------
    >>> import broodnet as bn
    >>> model = bn.Sequential([bn.Dense(1)])
    >>> model.compile("adam", "mse", metrics=[bn.metrics.RootMeanSquaredError(name="rmse")])
    >>> model.evaluate([[0], [0]], [1, 7], verbose=0, return_dict=True)  # Both predictions are 0.
    {'loss': 25.0, 'rmse': 5.0}
    """

    total = "squared_error"
    is_root = True
    name: str = "root_mean_squared_error"


# Accuracy has no options, so its name stands for it.
Metric: TypeAlias = str | ErrorMetric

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
    if isinstance(value, ErrorMetric):
        return value
    if isinstance(value, dict) and "class" in value:
        return rebuild(value, *_SHORT_NAMES.values())
    name = value.name if isinstance(value, Loss) else spelling(value)
    if name in ERROR_SPELLINGS:
        # As in Keras, a history has each under the spelling that was given.
        return ERROR_SPELLINGS[name](name)
    name = one_of(value, "metrics", (*ACCURACIES, *_SHORT_NAMES))
    return "accuracy" if name == "acc" else name


def check_metrics(metrics: Sequence[Metric], loss: Loss, units: int) -> None:
    """Refuse a metric of the other task, or one that Keras would count in another way on this last layer."""
    for_amounts = isinstance(loss, RegressionLoss)
    for metric in metrics:
        if for_amounts and not isinstance(metric, ErrorMetric):
            raise InputError(
                f'`metrics` "{metric}" is for classes, but `loss` "{loss.name}" is for amounts. '
                'Use the metric "mae", or for classes a loss such as "binary_crossentropy".'
            )
        if isinstance(metric, ErrorMetric) and not for_amounts:
            raise InputError(
                f'`metrics` "{metric.name}" is for amounts, but `loss` "{loss.name}" is for classes. '
                'Use the metric "accuracy", or for amounts a loss such as "mse".'
            )
    unsuitable = "binary_accuracy" if units > 1 else "categorical_accuracy"
    if unsuitable in metrics:
        raise InputError(f'`metrics` does not suit a last layer of {units}. Use "accuracy".')
