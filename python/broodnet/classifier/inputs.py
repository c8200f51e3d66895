"""The forms that `X` takes: a table in memory, or files that are read a block at a time."""

import os
from collections.abc import Collection, Iterable, Iterator
from typing import Any

import numpy as np

from ..errors import InputError
from ..schema import Table, as_table
from ..tables.names import find_columns
from ..training.progress import progress_bar

_BLOCK_CELLS = 1_000_000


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


def file_blocks(paths: Any, **options: Any) -> Iterator[Any]:
    """Data frames of a bounded number of cells, whose index counts the rows of all the files."""
    from ..tables.read import read_blocks

    start = 0
    for path in paths_in(paths):
        width = next(read_blocks(path, 1, **options)).shape[1]
        for frame in read_blocks(path, max(256, _BLOCK_CELLS // width), **options):
            frame.index = range(start, start := start + len(frame))
            yield frame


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
