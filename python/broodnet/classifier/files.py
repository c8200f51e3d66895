"""One or more files as one table, read a block at a time."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from ..errors import InputError
from ..messages import listed
from ..progress import progress_bar
from ..tables.options import Options

_BAR_DELAY = 1  # Seconds. Quick work needs no bar.


def paths_in(X: Any) -> list[Any]:
    """The files that `X` names; none if it is a table."""
    items = X if isinstance(X, list | tuple) else [X]
    return list(items) if all(isinstance(item, str | os.PathLike) for item in items) else []


def reading_of(X: Any, options: Any) -> Options:
    if options and not paths_in(X):
        raise InputError("`reading` applies only where `X` is a file's path. Leave it out.")
    return Options.of(options or {})


class Files:
    """What was noticed in the files is said at once, unless `silent` leaves the `remarks` to the caller."""

    def __init__(self, paths: Any, reading: Options, verbose: bool = False, silent: bool = False) -> None:
        from ..tables.read import TableFile

        watch = partial(counted, stage="checking", shown=verbose)
        self.each = [TableFile(path, reading, watch) for path in paths_in(paths)]
        self.n_rows, self._verbose = sum(file.n_rows for file in self.each), verbose
        self.remarks = [remark for file in self.each for remark in file.remarks]
        for say, remark in [] if silent else self.remarks:
            say(remark)

    def common_names(self) -> list[str]:
        first, *others = self.each
        for file in others:
            if odd := sorted(set(first.names) ^ set(file.names)):
                raise InputError(
                    f"Only one of {first.path} and {file.path} has the column {listed(odd)}. "
                    "Give every file the same columns."
                )
        return first.names

    def frames(self, stage: str = "reading") -> Iterator[Any]:
        """Data frames of bounded size, whose index counts the rows of all the files."""
        return counted(self._frames(), stage, self._verbose, self.n_rows)

    def _frames(self) -> Iterator[Any]:
        import pyarrow

        start = 0
        for file in self.each:
            for frame in file.blocks():
                frame.index += start
                yield frame
            start += file.n_rows
        # Arrow keeps what it has freed, and what comes next allocates elsewhere.
        pyarrow.default_memory_pool().release_unused()

    def take(self, numbers: np.ndarray) -> Any:
        """A data frame of the rows with these ascending numbers."""
        import pandas as pd

        self.common_names()
        return pd.concat(rows_among(frame, numbers) for frame in self.frames())


def rows_among(frame: Any, numbers: np.ndarray) -> Any:
    """The rows of a block that have one of these ascending numbers."""
    first, stop = numbers.searchsorted([frame.index.start, frame.index.stop])
    return frame if stop - first == len(frame) else frame.take(numbers[first:stop] - frame.index.start)


def counted(blocks: Iterable[Any], stage: str, shown: bool, total: int | None = None) -> Iterator[Any]:
    """The same blocks, with a progress bar of their rows."""
    if not shown:
        yield from blocks
        return
    with progress_bar(desc=stage, total=total, unit="row", unit_scale=True, delay=_BAR_DELAY) as bar:
        for block in blocks:
            yield block
            bar.update(len(block))


@contextmanager
def naming(path: Any) -> Iterator[None]:
    """Where there are several tables, an error must say which one it is about."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error) if str(path) in str(error) else f"In {path}: {error}") from None
