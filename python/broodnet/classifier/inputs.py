"""The forms that `X` takes: a table in memory, or files that are read a block at a time."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from ..errors import InputError
from ..messages import listed
from ..schema import Table, as_table
from ..tables.names import find_columns
from ..training.progress import progress_bar


def paths_in(X: Any) -> list[Any]:
    """The files that `X` names; none if it is a table."""
    items = X if isinstance(X, list | tuple) else [X]
    return list(items) if all(isinstance(item, str | os.PathLike) for item in items) else []


def is_grid(X: Any) -> bool:
    return isinstance(X, np.ndarray) and X.ndim > 2


def flat_table(X: Any) -> Table:
    if hasattr(X, "iloc") and X.ndim == 1 and X.index.inferred_type == "string":  # One row of a data frame.
        return as_table([X.to_dict()])
    return as_table(X.reshape(len(X), -1) if is_grid(X) else X)


class Files:
    """One or more files as data frames of bounded size, whose index counts the rows of them all."""

    def __init__(self, paths: Any, reading: dict[str, Any], verbose: bool = False) -> None:
        from ..tables.options import Options
        from ..tables.read import TableFile

        watch = partial(counted, stage="checking", shown=verbose)
        self.each = [TableFile(path, Options(**reading), watch) for path in paths_in(paths)]
        self.n_rows, self._verbose = sum(file.n_rows for file in self.each), verbose

    def frames(self, stage: str = "reading") -> Iterator[Any]:
        return counted(self._frames(), stage, self._verbose, self.n_rows)

    def _frames(self) -> Iterator[Any]:
        start = 0
        for file in self.each:
            for frame in file.blocks():
                frame.index += start
                yield frame
            start += file.n_rows

    def check_alike(self) -> None:
        first, *others = self.each
        for file in others:
            if odd := sorted(set(first.names) ^ set(file.names)):
                raise InputError(
                    f"Only one of {first.path} and {file.path} has the column {listed(odd)}. "
                    "Give every file the same columns."
                )


@contextmanager
def naming(path: Any) -> Iterator[None]:
    """Where there are several tables, an error must say which one it is about."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error) if str(path) in str(error) else f"In {path}: {error}") from None


def release_memory() -> None:
    """Arrow keeps what it has freed, and what comes next allocates elsewhere."""
    import pyarrow

    pyarrow.default_memory_pool().release_unused()


def counted(frames: Iterable[Any], stage: str, shown: bool, total: int | None = None) -> Iterator[Any]:
    """The same frames, with a progress bar of their rows."""
    if not shown:
        yield from frames
        return
    with progress_bar(desc=stage, total=total, unit="row", unit_scale=True, delay=1) as bar:
        for frame in frames:
            yield frame
            bar.update(len(frame))


def column_named(table: Table, name: str, argument: str, inputs: Collection[str] = ()) -> int:
    """None of the model's `inputs` is taken for a respelling of `name`."""
    try:
        return find_columns([name], table.names, inputs)[0]
    except InputError as error:
        raise InputError(f"`{argument}` names no column. {error}") from None
