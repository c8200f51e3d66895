"""Range scaling, with the behaviour of caret's preProcess(method = "range")."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Self, TypeGuard

import numpy as np

from ..aliases import State, TableLike
from ..arguments import suggestion
from ..errors import InputError, warn
from ..messages import listed
from ..public import public
from .frames import Columns, Key, as_columns, column_keys, numbers_in, row_count, with_columns

if TYPE_CHECKING:
    from sklearn.utils import Tags


@public
class RangeScaler:
    """Map each numeric column's training range onto `range_bounds`.

    Missing values stay missing, and new values beyond the training range are not clipped. Columns of other
    types pass through, and so does one with no variation, with a warning. Data frames (pandas, polars, or a
    dict of columns) are matched by name, and come back with the training columns first and in training
    order, ready for a network. Arrays and nested lists are matched by position.

    Parameters
    ----------
    range_bounds : tuple of two floats, default=(0, 1)
        What each column's least and greatest training values become.

    Attributes
    ----------
    data_min_, data_max_ : ndarray
        Each column's range, or NaN where it is not scaled.
    columns_ : list or None
        The training columns' names, if they had any.
    n_features_in_ : int
        The number of training columns.

    Examples
    --------
    >>> import broodnet as bn
    >>> scaler = bn.RangeScaler().fit([[10, 1], [20, 5]])
    >>> scaler.transform([[15, 9]]).tolist()
    [[0.5, 2.0]]
    """

    def __init__(self, range_bounds: tuple[float, float] = (0, 1)) -> None:
        self.range_bounds = range_bounds

    def fit(self, x: TableLike, y: object = None) -> Self:
        """Learn each column's range.

        Parameters
        ----------
        x : data frame, dict of columns or array-like
            The training rows.
        y : object, default=None
            Ignored. It is there for scikit-learn's pipelines.

        Returns
        -------
        RangeScaler
            This scaler.

        Examples
        --------
        >>> import broodnet as bn
        >>> bn.RangeScaler().fit([[10, 1], [20, 5]]).data_max_.tolist()
        [20.0, 5.0]
        """
        self._bounds()
        table = as_columns(x)
        keys = column_keys(table)
        if not keys or not row_count(table):
            raise InputError("`x` is empty, so it has no ranges to learn.")
        low, high, numeric = _ranges(table, keys)
        if not numeric.any():
            raise InputError("`x` has no numeric column to scale. Convert numbers stored as text first.")
        infinite = np.flatnonzero(np.isinf(low) | np.isinf(high))
        if len(infinite):
            raise InputError(
                f"Column {_shown(table, keys[infinite[0]])!r} of `x` has an infinite value, so it has no "
                "range. Replace that value, or mark it as missing."
            )
        constant = np.flatnonzero(numeric & ~(low < high))
        if len(constant):
            shown = [_shown(table, keys[position]) for position in constant]
            warn(f"No variation in column {listed(shown)} of `x`: left unscaled.")
            low[constant] = high[constant] = np.nan
        self.columns_ = None if isinstance(table, np.ndarray) else keys
        self.data_min_ = low
        self.data_max_ = high
        return self

    def transform(self, x: TableLike) -> Columns:
        """Scale rows by the training ranges.

        Parameters
        ----------
        x : data frame, dict of columns or array-like
            Rows with the training columns.

        Returns
        -------
        data frame, dict or ndarray
            A copy of the same kind as `x`. Nested lists give an array.

        Examples
        --------
        >>> import broodnet as bn
        >>> scaler = bn.RangeScaler().fit({"wing": [200, 300]})
        >>> scaler.transform({"wing": [225]})
        {'wing': array([0.25])}
        """
        return self._apply(x, inverse=False)

    def fit_transform(self, x: TableLike, y: object = None) -> Columns:
        """Learn each column's range, and scale the same rows.

        Parameters
        ----------
        x : data frame, dict of columns or array-like
            The training rows.
        y : object, default=None
            Ignored. It is there for scikit-learn's pipelines.

        Returns
        -------
        data frame, dict or ndarray
            A copy of the same kind as `x`. Nested lists give an array.
        """
        return self.fit(x).transform(x)

    def inverse_transform(self, x: TableLike) -> Columns:
        """Bring scaled rows back to the original units.

        Parameters
        ----------
        x : data frame, dict of columns or array-like
            Scaled rows.

        Returns
        -------
        data frame, dict or ndarray
            A copy of the same kind as `x`. Nested lists give an array.

        Examples
        --------
        >>> import broodnet as bn
        >>> scaler = bn.RangeScaler().fit([[10, 1], [20, 5]])
        >>> scaler.inverse_transform([[0.5, 2.0]]).tolist()
        [[15.0, 9.0]]
        """
        return self._apply(x, inverse=True)

    def to_dict(self) -> State:
        """What was learned, as data that JSON can hold.

        Returns
        -------
        dict
            "range_bounds", "columns", "minimum" and "maximum". A column that is not scaled has None.
        """
        self._require_fit()
        return {
            "range_bounds": list(self._bounds()),
            "columns": self.columns_,
            "minimum": [None if math.isnan(value) else value for value in self.data_min_.tolist()],
            "maximum": [None if math.isnan(value) else value for value in self.data_max_.tolist()],
        }

    @classmethod
    def from_dict(cls, state: State) -> Self:
        """Rebuild a fitted scaler.

        Parameters
        ----------
        state : dict
            What `to_dict` gave.

        Returns
        -------
        RangeScaler
            A scaler with the same ranges.
        """
        scaler = cls(tuple(state["range_bounds"]))
        scaler.columns_ = None if state["columns"] is None else list(state["columns"])
        scaler.data_min_ = np.array(state["minimum"], dtype=float, ndmin=1)
        scaler.data_max_ = np.array(state["maximum"], dtype=float, ndmin=1)
        return scaler

    def _apply(self, x: TableLike, inverse: bool) -> Columns:
        self._require_fit()
        table = as_columns(x)
        given = column_keys(table)
        keys = self._match(table, given)
        lower, upper = self._bounds()
        scaled = ~np.isnan(self.data_min_)
        # A row for the start of each column's range and a row for its width.
        learned = np.where(scaled, [self.data_min_, self.data_max_ - self.data_min_], [[0], [1]])
        wanted = np.where(scaled, [[lower], [upper - lower]], [[0], [1]])
        source, target = (wanted, learned) if inverse else (learned, wanted)
        if _is_number_array(table):
            return _rescale(table, source, target)
        changed = {}
        for position in np.flatnonzero(scaled):
            key = keys[position]
            values = numbers_in(table, key)
            if values is None:
                raise InputError(
                    f"Column {_shown(table, key)!r} of `x` held numbers when the scaler "
                    "was fitted, but now holds something else. Convert it to numbers."
                )
            changed[key] = _rescale(values, source[:, position], target[:, position])
        place = {key: position for position, key in enumerate(keys)}
        training_first = sorted(given, key=lambda key: place.get(key, len(keys)))
        return with_columns(table, changed, training_first)

    def _match(self, table: Columns, keys: list[Key]) -> list[Key]:
        """The name or position in `table` of each training column."""
        if isinstance(table, np.ndarray) or self.columns_ is None:
            if len(keys) != self.n_features_in_:
                raise InputError(
                    f"`x` has {len(keys)} columns, but the scaler was fitted on {self.n_features_in_}. "
                    "Give the same columns in the same order, or use data frames both times."
                )
            return keys
        present = set(keys)
        ranges = zip(self.columns_, self.data_min_, strict=True)
        absent = [name for name, low in ranges if name not in present and not math.isnan(low)]
        if absent:
            raise InputError(
                f"`x` lacks column {listed(absent)}, which the scaler was fitted on."
                + suggestion(absent[0], present.difference(self.columns_))
            )
        return self.columns_

    def _bounds(self) -> tuple[float, float]:
        try:
            lower, upper = map(float, self.range_bounds)
        except (TypeError, ValueError):
            lower = upper = math.nan
        if not 0 < upper - lower < math.inf:
            raise InputError(
                f"`range_bounds` must be a lower and a higher number, not {self.range_bounds!r}."
            )
        return lower, upper

    def _require_fit(self) -> None:
        if not hasattr(self, "data_min_"):
            raise InputError("This scaler has no ranges yet. Call `fit` on the training rows first.")

    def __repr__(self) -> str:
        return f"RangeScaler(range_bounds={self.range_bounds!r})"

    # scikit-learn's protocol, without the second that importing its base classes takes.

    @property
    def n_features_in_(self) -> int:
        return len(self.data_min_)

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> np.ndarray:
        """The names of the columns that `transform` gives.

        Parameters
        ----------
        input_features : list of str, default=None
            Used unless the training columns were named by text.

        Returns
        -------
        ndarray
            The names. Where none are known, "x0", "x1" and so on.
        """
        self._require_fit()
        named = self.columns_ is not None and all(isinstance(name, str) for name in self.columns_)
        # Named columns come back in training order, whatever order they are given in.
        names = self.columns_ if named or input_features is None else input_features
        if names is None:
            names = [f"x{position}" for position in range(self.n_features_in_)]
        return np.array(names, object)

    def get_params(self, deep: bool = True) -> State:
        """The options, for scikit-learn.

        Parameters
        ----------
        deep : bool, default=True
            Ignored, since a scaler holds no other estimator.

        Returns
        -------
        dict
            `range_bounds` by its name.
        """
        return {"range_bounds": self.range_bounds}

    def set_params(self, **params: object) -> Self:
        """Change the options, for scikit-learn.

        Parameters
        ----------
        **params : dict
            `range_bounds` is the only one.

        Returns
        -------
        RangeScaler
            This scaler.
        """
        unknown = params.keys() - {"range_bounds"}
        if unknown:
            raise InputError(f"RangeScaler has no option `{min(unknown)}`, only `range_bounds`.")
        vars(self).update(params)
        return self

    def __sklearn_tags__(self) -> "Tags":
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        return Tags(None, TargetTags(False), TransformerTags(), input_tags=InputTags(allow_nan=True))


def _shown(table: Columns, key: Key) -> Key:
    """A column as messages give it: by name, or by position from 1."""
    return int(key) + 1 if isinstance(table, np.ndarray) else key


def _is_number_array(table: Columns) -> TypeGuard[np.ndarray]:
    return isinstance(table, np.ndarray) and table.dtype.kind in "iuf"


def _ranges(table: Columns, keys: list[Key]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each column's least and greatest number, and whether it is numeric at all."""
    if _is_number_array(table):
        low, high = np.fmin.reduce(table), np.fmax.reduce(table)
        return low.astype(float), high.astype(float), np.ones(len(keys), dtype=bool)
    low, high = np.full((2, len(keys)), np.nan)
    numeric = np.zeros(len(keys), dtype=bool)
    for position, key in enumerate(keys):
        values = numbers_in(table, key)
        if values is not None:
            low[position], high[position] = np.fmin.reduce(values), np.fmax.reduce(values)
            numeric[position] = True
    return low, high, numeric


def _rescale(values: np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    result = np.subtract(values, source[0], dtype=float)
    result /= source[1]
    if np.any(target[1] != 1):
        result *= target[1]
    if np.any(target[0] != 0):
        result += target[0]
    return result
