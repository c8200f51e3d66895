"""Training rows as users give them: a table in memory, or a file that may not fit."""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from ..errors import InputError, warn
from ..preprocessing.labels import check_same_order
from ..schema import Table, as_table
from .inputs import column_named, counted, file_blocks, flat_table, paths_in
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
        self._path, self._reading, self._verbose = X, reading, verbose
        self._names = {argument: name for argument, name in given.items() if isinstance(name, str)}
        self.streamed = False
        for argument, values in given.items():
            check_same_order(X, values, argument)
        if paths_in(X):
            table, vectors = self._survey(np.random.default_rng(seed))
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

    def _survey(self, rng: np.random.Generator) -> tuple[Table, dict[str, Any]]:
        """One pass that keeps the named columns whole, and the rows with the lowest random keys."""
        import pandas as pd

        frames, keys, limit, self.n_rows = [], np.zeros(0), 1.0, 0
        vectors: dict[str, list[Any]] = {argument: [] for argument in self._names}
        for frame in self._frames("reading", None):
            for argument, place in self._places(as_table(frame)).items():
                vectors[argument].append(frame.iloc[:, place].copy())
            self.n_rows, drawn = self.n_rows + len(frame), rng.random(len(frame))
            frames.append(frame[drawn < limit])
            keys = np.append(keys, drawn[drawn < limit])
            self.streamed = self.n_rows * frame.shape[1] > MOST_CELLS_IN_MEMORY
            wanted = max(10_000, _SAMPLE_CELLS // frame.shape[1])
            if self.streamed and len(keys) > 1.5 * wanted:
                limit = np.partition(keys, wanted)[wanted]
                parts = np.split(keys < limit, np.cumsum([len(each) for each in frames[:-1]]))
                frames, keys = (
                    [each[part] for each, part in zip(frames, parts, strict=True)],
                    keys[keys < limit],
                )
        sample = pd.concat(frames)
        self.sample_rows = sample.index.to_numpy()
        return as_table(sample), {
            name: pd.concat(parts, ignore_index=True) for name, parts in vectors.items()
        }

    def _frames(self, stage: str, total: int | None) -> Iterator[Any]:
        import pyarrow

        yield from counted(file_blocks(self._path, **self._reading), stage, self._verbose, total)
        # Arrow keeps what it has freed, and what comes next allocates elsewhere.
        pyarrow.default_memory_pool().release_unused()

    def blocks(self, used: np.ndarray) -> Iterator[Table]:
        """The inputs of a streamed file's `used` rows."""
        seen = 0
        for frame in self._frames("preparing", self.n_rows):
            if (seen := seen + len(frame)) > self.n_rows:
                break
            yield self._inputs(as_table(frame[used[frame.index]]))
        if seen != self.n_rows:
            raise InputError(f"{self._path} changed while it was read. Try again once it is complete.")
