"""Training rows as users give them: a table in memory, or files that may not fit."""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from ..errors import InputError, warn
from ..preprocessing.labels import check_same_order
from ..schema import Table, as_table
from .inputs import Files, column_named, flat_table, paths_in, release_memory
from .label_column import label_column, name_of

# A larger file is streamed. Its schema is then learned from a random sample of this many cells.
MOST_CELLS_IN_MEMORY = 20_000_000
_SAMPLE_CELLS = 4_000_000


class Source:
    """Parts a table into its inputs and the `given` vectors, each of which may be a column's name.

    `sample` holds the inputs of the rows `sample_rows`: all of them, unless the file is `streamed`.
    A column that equals the labels is no input, unless it has one of the `roles`.
    """

    def __init__(
        self,
        X: Any,
        given: dict[str, Any],
        roles: Collection[Any],
        reading: dict[str, Any],
        seed: int,
        verbose: bool,
    ) -> None:
        self._names = {argument: name for argument, name in given.items() if isinstance(name, str)}
        self.streamed = False
        for argument, values in given.items():
            check_same_order(X, values, argument)
        if paths_in(X):
            self._files = Files(X, reading, verbose)
            table, vectors = self._read(np.random.default_rng(seed))
        else:
            table = flat_table(X)
            self.n_rows, self.sample_rows = table.n_rows, np.arange(table.n_rows)
            vectors = {name: table.cells[place] for name, place in self._places(table).items()}
        if "y" not in self._names and (name := label_column(table, given["y"], self.sample_rows, roles)):
            warn(f"Column {name!r} holds the labels themselves, so it is not used to predict them.")
            self._names["y"] = name
        self.label_name = name_of(self._names.get("y", given["y"]))
        self.sample, self.vectors = self._inputs(table), given | vectors

    def _places(self, table: Table) -> dict[str, int]:
        if self._names and not isinstance(table.cells, list):
            raise InputError(f"`{next(iter(self._names))}` names a column, but `X` has no named columns.")
        return {argument: column_named(table, name, argument) for argument, name in self._names.items()}

    def _inputs(self, table: Table) -> Table:
        if not (taken := set(self._places(table).values())):
            return table
        kept = [place for place in range(len(table.names)) if place not in taken]
        if not kept:
            raise InputError("The table has no column to learn from, besides the label.")
        return Table(tuple(table.names[i] for i in kept), True, table.n_rows, [table.cells[i] for i in kept])

    def _read(self, rng: np.random.Generator) -> tuple[Table, dict[str, Any]]:
        """One pass that keeps the sample, and the named columns whole."""
        self._files.check_alike()
        names, self.n_rows = self._files.each[0].names, self._files.n_rows
        self.streamed = self.n_rows * len(names) > MOST_CELLS_IN_MEMORY
        wanted = min(self.n_rows, max(10_000, _SAMPLE_CELLS // len(names))) if self.streamed else self.n_rows
        self.sample_rows = np.sort(rng.choice(self.n_rows, wanted, replace=False))
        chosen = np.zeros(self.n_rows, bool)
        chosen[self.sample_rows] = True
        named = {
            argument: names[place]
            for argument, place in self._places(as_table(dict.fromkeys(names, ()))).items()
        }
        columns: dict[str, list[Any]] = {name: [] for name in names}
        vectors: dict[str, list[Any]] = {argument: [] for argument in named}
        for frame in self._files.frames():
            for argument, name in named.items():
                vectors[argument].append(frame[name].copy())
            for name, cells in (frame[chosen[frame.index]] if self.streamed else frame).items():
                columns[name].append(cells.copy())
        release_memory()
        return as_table(_joined(columns)), _joined(vectors)

    def blocks(self, used: np.ndarray) -> Iterator[Table]:
        """The inputs of the streamed files' `used` rows."""
        for frame in self._files.frames("preparing"):
            rows = used[frame.index]
            yield self._inputs(as_table(frame if rows.all() else frame[rows]))
        release_memory()


def _joined(columns: dict[str, list[Any]]) -> dict[str, Any]:
    """One column at a time, letting go of its parts, so that the table is never in memory twice."""
    import pandas as pd

    return {name: pd.concat(columns.pop(name), ignore_index=True) for name in list(columns)}
