"""Scaling rows to a length of one."""

import math

import numpy as np

from ..aliases import TableLike
from ..arguments import number, whole_number
from ..data.arrays import Remedies, numbers

_REMEDIES = Remedies("Leave out the columns of text.", "Fill it, or drop that row.")


def normalize(x: TableLike, axis: int = -1, order: float = 2) -> np.ndarray:
    """Divide each row by its length. A row of zeros stays as it is.

    This does not bring columns to one scale: `Normalization` and `RangeScaler` do that.

    Parameters
    ----------
    x : array-like or data frame
        Numbers, with none missing.
    axis : int, default=-1
        The axis along which lengths are taken. With 0, each column is divided by its length.
    order : float, default=2
        The norm: 2 for the usual length, 1 for the sum of sizes, infinity for the largest size.

    Returns
    -------
    ndarray
        In the shape of `x`, as float32.

    Examples
    --------
    >>> import broodnet as bn
    >>> bn.normalize([[1, 3], [0, 0]], order=1).tolist()
    [[0.25, 0.75], [0.0, 0.0]]
    """
    values = numbers(x, "x", _REMEDIES).astype(float)
    axis = whole_number(axis, "axis", -values.ndim, values.ndim - 1)
    order = order if order == math.inf else number(order, "order", least=1)
    lengths = np.linalg.norm(values, order, axis, keepdims=True)
    return (values / np.where(lengths, lengths, 1)).astype(np.float32)
