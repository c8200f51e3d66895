"""A few values that stand for each column of the matrix, and give none of its rows away."""

import numpy as np

from .category import Category
from .code import Code, Subject
from .schema import Schema
from .text import Text

MISSING_KEY = 1e9  # Missing numbers sort last.
NO_CODE = -1
_CLEAR_OF_ENDS = 2  # So that an extreme shows only if three rows share it.


class Layout:
    """Which of the user's columns each input belongs to, and how a column's rows are put in order."""

    def __init__(self, schema: Schema) -> None:
        places = {name: own for name, own in schema.places().items() if own}
        inputs = schema.inputs
        self.names = list(places)
        self.places = list(places.values())
        numbers = {name: number for number, name in enumerate(places)}
        self.owners = np.array([numbers[each.column] for each in inputs], np.intp)
        self._is_code = np.array([each.kind == "code" for each in inputs], bool)
        self._n_named = np.array([_n_named(schema, each.column) for each in inputs if each.kind == "code"])
        self._is_personal = np.array(
            [each.kind == "key" or isinstance(schema.columns[each.column], Subject) for each in inputs], bool
        )
        evidence = {each.column: at for at, each in enumerate(inputs) if each.kind == "evidence"}
        self._leads = np.array([evidence.get(name, own[0]) for name, own in places.items()], np.intp)
        self._flags = np.flatnonzero([each.kind == "flag" and each.empty == 1 for each in inputs])
        self.are_categories = self._is_code[self._leads]

    def anonymous(self, matrix: np.ndarray) -> np.ndarray:
        """Without what points to one row or person: rare categories, subjects, and the keys of texts."""
        matrix = np.where(self._is_personal, np.float32(0), matrix)
        codes = matrix[:, self._is_code]
        matrix[:, self._is_code] = np.where(codes < self._n_named, codes, NO_CODE)
        return matrix

    def keys(self, matrix: np.ndarray) -> np.ndarray:
        """A number for each row and column, by which like cells sort together."""
        keys = matrix[:, self._leads]
        flagged = self.owners[self._flags]
        keys[:, flagged] = np.where(matrix[:, self._flags] > 0, MISSING_KEY, keys[:, flagged])
        return keys

    def quantiles(self, matrix: np.ndarray, count: int, weights: np.ndarray | None = None) -> np.ndarray:
        """`count` rows in which each column runs through its own quantiles, from an anonymous matrix.

        Each comes from three neighbours: it is the value that two of them share, or else their mean.
        """
        n_rows, width = matrix.shape
        order = self.keys(matrix).argsort(axis=0)
        shares = (np.arange(count) + 0.5) / count
        if weights is None:
            middles = np.broadcast_to((shares * n_rows).astype(np.intp)[:, None], (count, order.shape[1]))
        else:
            reached = weights[order].cumsum(axis=0) / weights.sum()
            middles = np.array([column.searchsorted(shares) for column in reached.T], np.intp)
            middles = middles.reshape(-1, count).T
        margin = min(_CLEAR_OF_ENDS, (n_rows - 1) // 2)
        ranks = middles.clip(margin, n_rows - 1 - margin) + np.array([-1, 0, 1])[:, None, None]
        rows = order[ranks.clip(0, n_rows - 1), np.arange(order.shape[1])]
        before, middle, after = matrix[rows[..., self.owners], np.arange(width)]
        mixed = np.where(self._is_code, np.float32(NO_CODE), (before + middle + after) / 3)
        mixed = np.where(before == after, before, mixed)
        return np.where((middle == before) | (middle == after), middle, mixed)


def category_of(schema: Schema, name: str) -> Category | None:
    column = schema.columns[name]
    if isinstance(column, Code | Text):
        return column.category
    return column if isinstance(column, Category) else None


def _n_named(schema: Schema, name: str) -> int:
    category = category_of(schema, name)
    return len(category.levels.entries) if category else 0
