"""Training rows as users give them: a table in memory, or files that may not fit."""

import tempfile
from collections.abc import Collection, Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from ..data.labels import check_same_order
from ..errors import InputError, warn
from ..schema import Schema, Table, as_table
from ..tables.options import Options
from .files import Files, paths_in, rows_among
from .inputs import column_named, flat_table
from .label_column import label_column, name_of
from .spill import SpilledMatrix

# Larger files are streamed. Their schema is then learned from a random sample of this many cells.
MOST_CELLS_IN_MEMORY = 20_000_000
_SAMPLE_CELLS, _FEWEST_SAMPLED = 4_000_000, 10_000


class Source:
    """Parts a table into its inputs and the `given` vectors, each of which may be a column's name.

    `sample` holds the inputs of the rows `sample_rows`: all of them, unless files are streamed.
    A column that equals the labels is no input, unless it has one of the `roles`.
    """

    def __init__(
        self,
        X: Any,
        given: dict[str, Any],
        roles: Collection[Any],
        reading: Options,
        seed: int,
        verbose: bool,
    ) -> None:
        self._names = {argument: name for argument, name in given.items() if isinstance(name, str)}
        self._seed = seed
        self._streamed: Files | None = None
        for argument, values in given.items():
            check_same_order(X, values, argument)
        if paths_in(X):
            table, vectors = self._read(Files(X, reading, verbose))
        else:
            table = flat_table(X)
            if self._names and not isinstance(table.cells, list):
                raise InputError(f"`{next(iter(self._names))}` names a column, but `X` has no named columns.")
            self.n_rows, self.sample_rows = table.n_rows, np.arange(table.n_rows)
            vectors = {name: table.cells[place] for name, place in self._places(table.names).items()}
        if "y" not in self._names and (name := label_column(table, given["y"], self.sample_rows, roles)):
            warn(f"Column {name!r} holds the labels themselves, so it is not used to predict them.")
            self._names["y"] = name
        place = self._places(table.names).get("y")
        self.label_name = name_of(given["y"] if place is None else table.names[place])
        self.sample, self.vectors = self._inputs(table), given | vectors

    def keep(self, used: np.ndarray) -> None:
        """Leave the other rows out of the sample."""
        if not (kept := used[self.sample_rows]).all():
            self.sample, self.sample_rows = self.sample.take(kept), self.sample_rows[kept]

    def into_matrix(self, schema: Schema, used: np.ndarray, stack: ExitStack) -> tuple[Any, np.ndarray]:
        """The matrix of the `used` rows, and their numbers in its order. The cells are let go."""
        del self.vectors
        if not self._streamed:
            matrix = schema.transform(self.sample, warn=False)
            del self.sample
            return matrix, self.sample_rows
        del self.sample
        rows = np.flatnonzero(used)
        tables = (as_table(rows_among(frame, rows)) for frame in self._streamed.frames("preparing"))
        blocks = (schema.transform(self._inputs(table), warn=False) for table in tables)
        path = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="broodnet-")), "rows")
        spilled = SpilledMatrix(
            blocks, (len(rows), len(schema.inputs)), np.random.default_rng(self._seed), path
        )
        return spilled, rows[spilled.order]

    def _places(self, names: Sequence[str]) -> dict[str, int]:
        return {argument: column_named(names, name, argument) for argument, name in self._names.items()}

    def _inputs(self, table: Table) -> Table:
        if not (taken := set(self._places(table.names).values())):
            return table
        kept = [place for place in range(len(table.names)) if place not in taken]
        if not kept:
            raise InputError("The table has no column to learn from, besides the label.")
        return Table(tuple(table.names[i] for i in kept), True, table.n_rows, [table.cells[i] for i in kept])

    def _read(self, files: Files) -> tuple[Table, dict[str, Any]]:
        """One pass that keeps the sample, and the named columns whole."""
        import pandas as pd

        names, self.n_rows = files.common_names(), files.n_rows
        places = self._places(names)
        vectors: dict[str, list[Any]] = {argument: [] for argument in places}

        def frames() -> Iterable[Any]:
            for frame in files.frames():
                for argument, place in places.items():
                    vectors[argument].append(frame[names[place]].copy())
                yield frame

        if self.n_rows * len(names) > MOST_CELLS_IN_MEMORY:
            size = min(self.n_rows, max(_FEWEST_SAMPLED, _SAMPLE_CELLS // len(names)))
            chosen = np.random.default_rng(self._seed).choice(self.n_rows, size, replace=False)
            self._streamed, self.sample_rows = files, np.sort(chosen)
            sample = pd.concat(rows_among(frame, self.sample_rows) for frame in frames())
        else:
            self.sample_rows = np.arange(self.n_rows)
            columns: dict[str, list[Any]] = {name: [] for name in names}
            for frame in frames():
                for name, cells in frame.items():
                    columns[name].append(_compact(cells))
            sample = _joined(columns)
        return as_table(sample), _joined(vectors)


def _compact(cells: Any) -> Any:
    """A copy, which does not hold on to its block. Small whole numbers, such as pixels, take fewer bytes."""
    if cells.dtype == np.int64 and len(values := cells.to_numpy()):
        reach = max(int(values.max()), -int(values.min()))
        return cells.astype(np.min_scalar_type(-reach - 1)) if reach < 2**31 else cells.copy()
    return cells.copy()


def _joined(columns: dict[str, list[Any]]) -> dict[str, Any]:
    """One column at a time, letting go of its parts, so that the table is never in memory twice."""
    import pandas as pd

    return {name: pd.concat(columns.pop(name), ignore_index=True) for name in list(columns)}
