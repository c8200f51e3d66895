"""Keras' losses for amounts. A row's loss is the mean over its output units."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...arguments import number
from ...errors import InputError
from ...public import public
from ..settings import strict
from .loss import Loss

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass
class RegressionLoss(Loss):
    def check_output(self, units: int, activation: str) -> None:
        if activation == "softmax":
            raise InputError(
                f'`loss` "{self.name}" is for amounts, but the network ends in "softmax". Leave out the last '
                '`activation`, or for classes use `loss` "categorical_crossentropy".'
            )

    def row_losses(self, targets: np.ndarray, outputs: np.ndarray) -> np.ndarray:
        """Each row's loss, in double precision.

        Parameters
        ----------
        targets : ndarray of shape (rows, units)
            The true amounts.
        outputs : ndarray of shape (rows, units)
            What the network gives.

        Returns
        -------
        ndarray of shape (rows,)
            The mean over the units, without weights or penalties.
        """
        raise NotImplementedError


@public
@strict
@dataclass
class MeanSquaredError(RegressionLoss):
    """The mean of the squared errors. A network that is trained on it predicts means.

    Attributes
    ----------
    name : str
        The name by which `compile` also takes this loss. "mse" is short for it.

    Examples
    --------
    >>> import broodnet as bn
    >>> model = bn.Sequential([bn.Dense(1)])
    >>> model.compile("adam", bn.MeanSquaredError())
    >>> model.evaluate([[0], [0]], [1, 3], verbose=0)  # Both predictions are 0.
    5.0
    """

    name = "mean_squared_error"

    def row_losses(self, targets: np.ndarray, outputs: np.ndarray) -> np.ndarray:
        return mean_squared_error(targets, outputs)


@public
@strict
@dataclass
class MeanAbsoluteError(RegressionLoss):
    """The mean size of the errors. A network that is trained on it predicts medians.

    Attributes
    ----------
    name : str
        The name by which `compile` also takes this loss. "mae" is short for it.

    Examples
    --------
    >>> import broodnet as bn
    >>> model = bn.Sequential([bn.Dense(1)])
    >>> model.compile("adam", bn.MeanAbsoluteError())
    >>> model.evaluate([[0], [0]], [1, 3], verbose=0)  # Both predictions are 0.
    2.0
    """

    name = "mean_absolute_error"

    def row_losses(self, targets: np.ndarray, outputs: np.ndarray) -> np.ndarray:
        return mean_absolute_error(targets, outputs)


@public
@strict
@dataclass
class Huber(RegressionLoss):
    """Half the squared error up to `delta`, and a straight line beyond, so that outliers pull less.

    Parameters
    ----------
    delta : float, default=1.0
        The size of error, in the target's unit, at which the line begins. Above 0.

    Attributes
    ----------
    name : str
        The name by which `compile` also takes this loss, with the default `delta`.

    Examples
    --------
    >>> import broodnet as bn
    >>> model = bn.Sequential([bn.Dense(1)])
    >>> model.compile("adam", bn.Huber(delta=2))
    >>> model.evaluate([[0], [0]], [1, 3], verbose=0)  # Both predictions are 0.
    2.25
    """

    name = "huber"
    delta: float = 1.0

    def __post_init__(self) -> None:
        self.delta = _checked_delta(self.delta)

    def row_losses(self, targets: np.ndarray, outputs: np.ndarray) -> np.ndarray:
        return huber(targets, outputs, self.delta)


def mean_squared_error(y_true: "ArrayLike", y_pred: "ArrayLike") -> np.ndarray:
    """The mean squared error over the last axis. `compile` takes this function as a loss or a metric.

    Parameters
    ----------
    y_true : array-like
        The true amounts.
    y_pred : array-like
        The predictions, in the same shape.

    Returns
    -------
    ndarray
        A value for each row of a matrix, or one for a vector.

    Examples
    --------
    >>> import broodnet as bn
    >>> bn.losses.mean_squared_error([[1, 3], [0, 0]], [[0, 0], [0, 2]]).tolist()
    [5.0, 2.0]
    """
    return np.square(_error_sizes(y_true, y_pred)).mean(axis=-1)


def mean_absolute_error(y_true: "ArrayLike", y_pred: "ArrayLike") -> np.ndarray:
    """The mean absolute error over the last axis. `compile` takes this function as a loss or a metric.

    Parameters
    ----------
    y_true : array-like
        The true amounts.
    y_pred : array-like
        The predictions, in the same shape.

    Returns
    -------
    ndarray
        A value for each row of a matrix, or one for a vector.

    Examples
    --------
    >>> import broodnet as bn
    >>> bn.losses.mean_absolute_error([[1, 3], [0, 0]], [[0, 0], [0, 2]]).tolist()
    [2.0, 1.0]
    """
    return _error_sizes(y_true, y_pred).mean(axis=-1)


def huber(y_true: "ArrayLike", y_pred: "ArrayLike", delta: float = 1.0) -> np.ndarray:
    """The mean Huber loss over the last axis. `compile` takes this function as a loss.

    Parameters
    ----------
    y_true : array-like
        The true amounts.
    y_pred : array-like
        The predictions, in the same shape.
    delta : float, default=1.0
        As in `Huber`.

    Returns
    -------
    ndarray
        A value for each row of a matrix, or one for a vector.

    Examples
    --------
    >>> import broodnet as bn
    >>> bn.losses.huber([[1], [3]], [[0], [0]]).tolist()
    [0.5, 2.5]
    """
    sizes = _error_sizes(y_true, y_pred)
    curved = np.minimum(sizes, _checked_delta(delta))
    return (curved * (sizes - curved / 2)).mean(axis=-1)


def _checked_delta(value: object) -> float:
    delta = number(value, "delta", least=-np.inf)
    if delta <= 0:
        raise InputError(f"`delta` must be above 0, not {delta:g}.")
    return delta


def _error_sizes(y_true: "ArrayLike", y_pred: "ArrayLike") -> np.ndarray:
    try:
        truth = np.atleast_1d(np.asarray(y_true, float))
        predicted = np.atleast_1d(np.asarray(y_pred, float))
    except (TypeError, ValueError) as error:
        raise InputError(f"`y_true` and `y_pred` must hold numbers, but: {error}.") from None
    # As in Keras, a vector beside a single column is such a column too.
    if predicted.shape == (*truth.shape, 1):
        truth = truth[..., None]
    elif truth.shape == (*predicted.shape, 1):
        predicted = predicted[..., None]
    if truth.shape != predicted.shape:
        raise InputError(
            f"`y_true` has shape {truth.shape}, but `y_pred` has {predicted.shape}. Make them alike."
        )
    return np.abs(predicted - truth)
