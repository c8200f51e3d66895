"""Keras' metrics for amounts, which the engines add up."""

from dataclasses import dataclass
from typing import ClassVar

from ...public import public_in
from ..settings import Setting, strict
from .naming import check_name


@dataclass
class ErrorMetric(Setting):
    total: ClassVar[str]  # Which of an engine's totals it is the mean of.
    is_root: ClassVar[bool] = False
    name: str = ""

    def __post_init__(self) -> None:
        check_name(self.name)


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
