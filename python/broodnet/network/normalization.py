"""The layer that standardises a network's inputs."""

from dataclasses import dataclass
from typing import TypeAlias, overload

import numpy as np

from ..aliases import TableLike
from ..data.arrays import Remedies, numbers
from ..errors import InputError
from ..public import public
from .chain import Chain
from .initializers import Shape
from .layer import Layer
from .settings import strict

# As in Keras, nothing is divided by less.
LEAST_DEVIATION = 1e-7

Statistic: TypeAlias = float | list[float]

_REMEDIES_FOR_ROWS = Remedies("Leave out the columns of text.", "Fill it, or drop that row.")
_REMEDIES = Remedies("Give one number, or one for each column.", "Give finite numbers.")


class Standardized(np.ndarray):
    """Rows as an array, which also answers the call that scripts make on Keras' tensor."""

    def numpy(self) -> np.ndarray:
        return np.asarray(self)


@public
@strict
@dataclass
class Normalization(Layer):
    """Standardises the inputs: `(x - mean) / sqrt(variance)`. It comes before any layer that learns.

    Give `mean` and `variance`, or call `adapt` before the layer goes into a model. They are options, so
    `get_weights` does not list them. Calling the layer on rows gives them standardised, as an array.

    Parameters
    ----------
    axis : {-1, 1, None}, default=-1
        None has `adapt` find one mean and variance for all columns together.
    mean : float or array-like, default=None
        One for each column, or one for all.
    variance : float or array-like, default=None
        As many as `mean` has.
    input_shape : tuple of int, default=None
        The shape of one row, for a first layer. Without it, `mean` or the first data decides.
    input_dim : int, default=None
        Short for `input_shape=(input_dim,)`.
    name : str, default=None
        The layer's name in `summary`.

    Examples
    --------
    >>> import broodnet as bn
    >>> normalizer = bn.Normalization()
    >>> normalizer.adapt([[1, 100], [3, 300]])
    >>> normalizer.mean, normalizer.variance
    ([2.0, 200.0], [1.0, 10000.0])
    >>> normalizer([[4, 100]]).tolist()
    [[2.0, -1.0]]
    >>> bn.Sequential([normalizer, bn.Dense(1)]).count_params()
    3
    """

    axis: int | None = -1
    mean: Statistic | None = None
    variance: Statistic | None = None

    def check(self) -> None:
        if self.axis not in (-1, 1, None):
            raise InputError(f"`axis` must be -1, or none for all columns together, not {self.axis!r}.")
        self.axis = None if self.axis is None else -1
        if self.mean is None and self.variance is None:
            return
        mean = _statistic(self.mean, "mean")
        variance = _statistic(self.variance, "variance")
        if mean.shape != variance.shape or mean.ndim > (self.axis is not None):
            raise InputError(
                "`mean` and `variance` must both have one number, or with `axis` -1 one a column."
            )
        if variance.min() < 0:
            raise InputError(f"`variance` can't be negative, but has {variance.min():g}.")
        self._keep(mean, variance)

    def adapt(self, data: TableLike) -> None:
        """Take `mean` and `variance` from the training rows. A layer does this once.

        Parameters
        ----------
        data : array-like or data frame
            Rows of numbers, with none missing.
        """
        if self.mean is not None:
            raise InputError("This layer has its `mean` already. For other rows, make a new `Normalization`.")
        rows = numbers(data, "data", _REMEDIES_FOR_ROWS)
        rows = rows.reshape(len(rows), -1)
        across = None if self.axis is None else 0
        variance = _statistic(rows.var(across, float), "variance")
        self._keep(_statistic(rows.mean(across, float), "mean"), variance)

    @overload
    def __call__(self, inputs: Layer | Chain) -> Chain: ...

    @overload
    def __call__(self, inputs: TableLike) -> Standardized: ...

    def __call__(self, inputs: object) -> Chain | Standardized:
        if isinstance(inputs, Layer | Chain):
            return super().__call__(inputs)
        if self.mean is None or self.variance is None:
            raise InputError("`Normalization` has no `mean` yet. Call `adapt` on the training rows first.")
        rows = numbers(inputs, "inputs", _REMEDIES_FOR_ROWS)
        # A vector is one row, unless the layer knows a single column.
        is_column = rows.ndim == 1 and np.size(self.mean) == 1
        self.output_shape((1,) if is_column else rows.shape[-1:])
        deviation = np.maximum(np.sqrt(self.variance), LEAST_DEVIATION)
        return ((rows - np.asarray(self.mean)) / deviation).astype(np.float32).view(Standardized)

    def output_shape(self, shape: Shape) -> Shape:
        if self.mean is None:
            # A network that is laid out now would not notice a later `adapt`.
            raise InputError(
                "`Normalization` has no `mean` yet. Call `adapt` on it before it goes into a model."
            )
        width = self._width(shape)
        if isinstance(self.mean, list) and len(self.mean) != width:
            raise InputError(
                f"`Normalization` has a `mean` for {len(self.mean)} columns, but its rows have {width}. "
                "Call `adapt` on the columns that the model takes."
            )
        return shape

    def _keep(self, mean: np.ndarray, variance: np.ndarray) -> None:
        shape = self.input_shape or mean.shape or None
        # Past `__setattr__`, which guards a finished layer.
        vars(self).update(mean=mean.tolist(), variance=variance.tolist(), input_shape=shape)


def _statistic(values: object, name: str) -> np.ndarray:
    checked = numbers(values, name, _REMEDIES)
    return checked if np.ndim(values) else checked[0]  # type: ignore[arg-type]
