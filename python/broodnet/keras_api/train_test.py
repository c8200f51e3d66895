"""Splitting a user's arrays or data frames into training and test rows."""

import math
from collections.abc import Callable
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from ..aliases import Seed, TableLike
from ..arguments import flag, number, suggestion, whole_number
from ..data.labels import check_same_order, encode_labels
from ..errors import InputError, InputTypeError
from ..seeds import resolve_seed
from ..validation.folds import holdout_mask

if TYPE_CHECKING:
    from ..aliases import Vector

_DEFAULT_TEST_SIZE = 0.25
_OR_UNSTRATIFIED = "or set `stratify` to false for a plain shuffle."


def split_data(
    *arrays: "TableLike | Vector",
    test_size: float | None = None,
    train_size: float | None = None,
    random_state: Seed = None,
    shuffle: bool = True,
    stratify: "Vector | str | bool | None" = True,
) -> list[Any]:
    """Split arrays or data frames alike, giving the training part and then the test part of each.

    It is called like scikit-learn's `train_test_split`, but keeps the classes in proportion by default.
    Every class keeps a training row.

    Parameters
    ----------
    *arrays : arrays, lists or data frames
        What to split. All have the same number of rows.
    test_size : float or int, default=None
        A fraction, or a number of rows. By default, what `train_size` leaves, or else a quarter.
    train_size : float or int, default=None
        A fraction, or a number of rows. By default, what `test_size` leaves.
    random_state : int or RandomState, default=None
        Makes the split repeatable.
    shuffle : bool, default=True
        If false, the first rows are for training, and `stratify` must be false too.
    stratify : array-like, str or bool, default=True
        The labels, the name of a column of the first data frame, true for the second array (labels or
        one-hot rows), or false.

    Returns
    -------
    list
        Two parts for each of `arrays`.

    Examples
    --------
    >>> import broodnet as bn
    >>> x_train, x_test, y_train, y_test = bn.split_data(range(8), list("aaaabbbb"), random_state=1)
    >>> sorted(y_test)
    ['a', 'b']
    """
    if not arrays:
        raise InputError("Give at least one array or data frame to split.")
    lengths = [_length(array) for array in arrays]
    if len(set(lengths)) > 1:
        raise InputError(f"The arrays to split must have equally many rows, but have {lengths}.")
    for array in arrays[1:]:
        check_same_order(arrays[0], array, "y")
    rows = lengths[0]
    n_train, n_test = _sizes(rows, train_size, test_size)
    if flag(shuffle, "shuffle"):
        rng = np.random.default_rng(resolve_seed(random_state))
        train, test = _draw(_strata(arrays, stratify, rows), n_train, n_test, rng)
    elif stratify is None or stratify is False:
        train, test = np.arange(n_train), np.arange(n_train, n_train + n_test)
    else:
        raise InputError("A split without `shuffle` can't be stratified. Set `stratify` to false as well.")
    return [_take(array, part) for array in arrays for part in (train, test)]


def _draw(
    codes: np.ndarray, n_train: int, n_test: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    classes = np.count_nonzero(np.bincount(codes))
    if classes > n_train:
        raise InputError(
            f"The labels have {classes:,} distinct values, too many for {n_train:,} training rows. "
            f"Give class labels as `stratify`, {_OR_UNSTRATIFIED}"
        )
    held = holdout_mask(codes, n_test, rng)
    train = np.flatnonzero(~held)
    if len(train) > n_train:
        train = train[~holdout_mask(codes[train], len(train) - n_train, rng)]
    return rng.permutation(train), rng.permutation(np.flatnonzero(held))


def _sizes(rows: int, train_size: object, test_size: object) -> tuple[int, int]:
    def count(size: object, name: str, rounding: Callable[[float], int]) -> int:
        if isinstance(size, Integral) or (isinstance(size, Real) and float(size) > 1):
            return whole_number(size, name)
        return rounding(rows * number(size, name, below=1))

    if train_size is None:
        n_test = count(_DEFAULT_TEST_SIZE if test_size is None else test_size, "test_size", math.ceil)
        n_train = rows - n_test
    else:
        n_train = count(train_size, "train_size", math.floor)
        n_test = rows - n_train if test_size is None else count(test_size, "test_size", math.ceil)
    if min(n_train, n_test) < 1 or n_train + n_test > rows:
        raise InputError(
            f"{rows:,} rows can't be split into {max(n_train, 0):,} for training and {max(n_test, 0):,} "
            "for testing. Choose a `test_size` or `train_size` that leaves rows on both sides."
        )
    return n_train, n_test


def _strata(arrays: tuple[Any, ...], stratify: object, rows: int) -> np.ndarray:
    if stratify is None or stratify is False:
        return np.zeros(rows, dtype=np.intp)
    if stratify is True:
        labels = arrays[1] if len(arrays) > 1 else arrays[0]
        if len(arrays) == 1 and np.ndim(labels) > 1:
            raise InputError(f"Name the label's column or give the labels as `stratify`, {_OR_UNSTRATIFIED}")
    elif isinstance(stratify, str):
        columns = list(getattr(arrays[0], "columns", []))
        if stratify not in columns:
            raise InputError(f"`stratify` names no column: {stratify!r}.{suggestion(stratify, columns)}")
        labels = arrays[0][stratify]
    else:
        labels = stratify
    if _length(labels) != rows:
        raise InputError(f"`stratify` has {_length(labels):,} labels for {rows:,} rows.")
    if np.ndim(labels) != 2:
        return encode_labels(labels, "stratify")[0].astype(np.intp) + 1  # missing labels form a stratum
    # Each distinct row is a class, which covers one-hot labels.
    codes = np.zeros(rows, dtype=np.intp)
    for column in np.asarray(labels).T:
        column_codes, levels = encode_labels(column, "stratify")
        codes = encode_labels(codes * (len(levels) + 1) + column_codes + 1, "stratify")[0]
    return codes


def _length(array: object) -> int:
    shape = getattr(array, "shape", None)
    if shape:
        return shape[0]
    if isinstance(array, list | tuple | range):
        return len(array)
    raise InputTypeError(
        f"Only arrays, lists and data frames have rows to split, not {type(array).__name__}. "
        "Give options such as `test_size` by name."
    )


def _take(array: Any, rows: np.ndarray) -> Any:
    if isinstance(array, list | tuple | range):
        return [array[row] for row in rows.tolist()]
    if hasattr(array, "tocsr"):
        return array.tocsr()[rows]
    return array.take(rows, axis=0) if hasattr(array, "iloc") else array[rows]
