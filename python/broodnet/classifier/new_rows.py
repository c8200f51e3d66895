"""Rows for a fitted model: a table, or files that are never in memory whole."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..data.labels import check_same_order
from ..errors import InputError
from ..schema import Table, as_table
from ..tables.options import Options
from .files import Files, paths_in
from .fitted import Fitted
from .inputs import column_named, flat_table, one_a_row


class NewRows:
    def __init__(
        self,
        fitted: Fitted,
        X: Any,
        reading: Options | None = None,
        verbose: bool = False,
        silent: bool = False,
    ) -> None:
        self._fitted, self._given, self.files = fitted, X, None
        if paths_in(X):
            # The model's categories are kept as text, so that 007 stays a code.
            reading = (reading or Options()).with_text(
                fitted.schema.categories if fitted.schema.has_names else ()
            )
            self.files = Files(X, reading, verbose, silent)
        else:
            self._table = flat_table(X)
        self.n_rows = (self.files or self._table).n_rows

    def tables(self, stage: str = "reading") -> Iterator[Table]:
        return map(as_table, self.files.frames(stage)) if self.files else iter([self._table])

    def take(self, numbers: np.ndarray) -> Table:
        """The rows with these ascending numbers."""
        return as_table(self.files.take(numbers)) if self.files else self._table.take(numbers)

    def codes(self, y: Any, argument: str = "y", unknown: int | None = None) -> np.ndarray:
        """Each row's class, or -1. `y` is the labels, their column's name, or None for that of training."""
        if self.streams_labels(y):
            return np.concatenate(
                [NewRows(self._fitted, x).codes(y, argument, unknown) for x in self.tables()]
            )
        if y is None or isinstance(y, str):
            y = self._labels(y or self._fitted.target_name, argument)
        else:
            check_same_order(self._given, y, argument)
        return one_a_row(self._fitted.target.encode(y, unknown), self.n_rows, argument)

    def streams_labels(self, y: Any) -> bool:
        return bool(self.files) and (y is None or isinstance(y, str))

    def _labels(self, name: str | None, argument: str) -> Any:
        if name is None:
            raise InputError(f"The model does not know its label's column. Give the labels as `{argument}`.")
        cells = self._table.cells
        position = column_named(self._table.names, name, argument, self._fitted.schema.names)
        return cells[position] if isinstance(cells, list) else cells[:, position]
