"""Labels as one column for each class."""

from numbers import Real
from typing import TYPE_CHECKING

import numpy as np

from ..aliases import Label
from ..arguments import whole_number
from ..data.labels import encode_labels, is_categorical, is_missing, label_text, single_column
from ..errors import InputError
from ..messages import listed

if TYPE_CHECKING:
    import pandas as pd

    from ..aliases import Frame, Vector

MOST_CLASSES = 100_000
MOST_CELLS = 1_000_000_000


def to_categorical(x: "Vector | Frame", num_classes: int | None = None) -> "np.ndarray | pd.DataFrame":
    """One-hot encode class labels.

    Parameters
    ----------
    x : array-like
        Codes 0, 1, 2, ..., or text, or a categorical.
    num_classes : int, default=None
        The number of columns. By default, the largest code plus one, or the number of levels.

    Returns
    -------
    ndarray or pandas.DataFrame
        Codes give a float32 array with one more axis, as in Keras. Text and categoricals give a data frame
        with one named column for each level.

    Examples
    --------
    >>> import broodnet as bn
    >>> bn.to_categorical([0, 2]).tolist()
    [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]
    >>> list(bn.to_categorical(["hen", "chick", "hen"]).columns)
    ['chick', 'hen']
    """
    matrix, levels = one_hot(x, num_classes)
    if levels is None:
        return matrix
    import pandas as pd

    index = x.index if isinstance(x, pd.Series | pd.DataFrame) else None
    return pd.DataFrame(matrix, index=index, columns=levels, copy=False)


def one_hot(x: "Vector | Frame", num_classes: int | None = None) -> tuple[np.ndarray, list[Label] | None]:
    """The matrix of `to_categorical`, and its columns' levels unless `x` holds codes."""
    if num_classes is not None:
        num_classes = whole_number(num_classes, "num_classes", most=MOST_CLASSES)
    x = single_column(x)
    if not is_categorical(x):
        array = np.asarray(x, dtype=None if hasattr(x, "dtype") else object)
        if array.dtype.kind in "iubf":
            return _from_codes(array, num_classes), None
        if all(isinstance(cell, Real | np.bool_) or is_missing(cell) for cell in array.flat):
            numbers = np.array([np.nan if is_missing(cell) else cell for cell in array.flat], dtype=float)
            return _from_codes(numbers.reshape(array.shape), num_classes), None
    codes, levels = encode_labels(x, "x")
    _refuse(codes < 0, codes, "has a missing label at position {at}. Leave out the rows without a label.")
    if num_classes not in (None, len(levels)):
        raise InputError(
            f"`num_classes` is {num_classes}, but `x` has {len(levels)} levels ({listed(levels)}). To get a "
            "column for a class that these rows lack, make `x` a categorical (a factor) with every level."
        )
    return _from_codes(codes, len(levels)), levels


def _from_codes(codes: np.ndarray, num_classes: int | None) -> np.ndarray:
    if codes.dtype.kind == "f":
        _refuse(np.isnan(codes), codes, "has a missing code at position {at}. Leave out such rows.")
        _refuse(
            codes != np.floor(codes),
            codes,
            "has the fractional code {code} at position {at}. Cutting it to a whole number would merge "
            "classes. If the label was scaled along with the features, encode the unscaled label.",
        )
    _refuse(codes < 0, codes, "has the negative code {code} at position {at}. Number the classes from 0.")
    _refuse(
        codes >= np.int64(MOST_CLASSES),
        codes,
        f"has the code {{code}} at position {{at}}, past the limit of {MOST_CLASSES:,} classes. "
        "Number the classes 0, 1, 2, ..., or give them as text.",
    )
    if num_classes is None:
        if not codes.size:
            raise InputError("`x` is empty, so the classes can't be counted. Give `num_classes`.")
        num_classes = int(codes.max()) + 1
    _refuse(
        codes >= np.int64(num_classes),
        codes,
        f"has the code {{code}} at position {{at}}, but `num_classes` = {num_classes} allows 0 to "
        f"{num_classes - 1}. If the codes start at 1, subtract 1.",
    )
    if codes.size * num_classes > MOST_CELLS:
        raise InputError(
            f"`x` would become {codes.size:,} rows of {num_classes:,} columns, past the limit of "
            f'{MOST_CELLS:,} cells. Keep the codes, and use the loss "sparse_categorical_crossentropy".'
        )
    matrix = np.zeros((codes.size, num_classes), dtype=np.float32)
    matrix[np.arange(codes.size), codes.ravel().astype(np.intp)] = 1
    shape = codes.shape[:-1] if codes.ndim > 1 and codes.shape[-1] == 1 else codes.shape
    return matrix.reshape(*shape, num_classes)


def _refuse(bad: np.ndarray, codes: np.ndarray, problem: str) -> None:
    if bad.any():
        first = int(bad.argmax())
        at = f"{first + 1} of {codes.size}"
        code = label_text(codes.flat[first].item())
        raise InputError("`x` " + problem.format(at=at, code=code))
