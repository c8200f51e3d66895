"""Rows in memory or in files, by batch or by number. Fitting and predicting take the same."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np

from ..aliases import PathLike, TableLike
from ..arguments import flag, one_of
from ..errors import InputError
from ..messages import listed
from .labels import check_same_order
from .origin import Origin
from .table import Table, as_table

if TYPE_CHECKING:
    from .file_dataset import FileDataset

# What a user may give as `X`, and as the options for reading it.
Source: TypeAlias = "TableLike | PathLike | Sequence[PathLike] | Table | Dataset"
Reading: TypeAlias = Mapping[str, object] | None

_FOR_ANY_TABLE = ("decimal", "day_first")


class Dataset:
    """This class holds a table in memory, and `FileDataset` reads files."""

    fits_in_memory = True

    def __init__(self, table: Table, source: object = None) -> None:
        self._table = table
        self._source = source
        self.n_rows = table.n_rows

    @property
    def names(self) -> Sequence[str]:
        return self._table.names

    @property
    def row_size(self) -> int:
        """In cells. A long text counts as several."""
        return len(self.names)

    def with_text(self, names: Iterable[str]) -> Self:
        """The same rows, with these columns as they were written: a file's 007 stays a code."""
        return self

    def with_marks(self, marks: Mapping[str, str]) -> Self:
        """The same rows, with these columns of a file read as numbers that had such decimal marks."""
        return self

    def for_prediction(self) -> Self:
        """The same rows. Lines of a file that give no row draw a warning, since results go by position."""
        return self

    def batches(self, stage: str = "reading") -> Iterator[Table]:
        """At least one. `stage` labels the progress bar."""
        yield self._table

    def take(self, rows: np.ndarray) -> Table:
        """The rows with these ascending numbers."""
        return self._table if len(rows) == self.n_rows else self._table.take(rows)

    def take_with_columns(self, rows: np.ndarray, positions: Sequence[int]) -> tuple[Table, Table]:
        """Those rows, and some columns whole, from one pass."""
        return self.take(rows), self._table.select(positions)

    def check_same_order(self, values: object, argument: str) -> None:
        check_same_order(self._source, values, argument)


def as_dataset(
    source: Source, reading: Reading = None, verbose: bool = False, *, keep: bool = True
) -> Dataset:
    if paths := paths_in(source):
        return open_files(paths, reading, verbose, keep=keep)
    if reading:
        if (
            isinstance(source, Dataset)
            or not isinstance(reading, Mapping)
            or set(reading) - {*_FOR_ANY_TABLE}
        ):
            raise InputError(
                f"`reading` applies only where `X` is a file's path, but for {listed(_FOR_ANY_TABLE)}. "
                "Leave it out."
            )
        table = as_table(source)
        decimal = reading.get("decimal")
        mark = None if decimal is None else one_of(decimal, "decimal", (".", ","))
        return Dataset(table.with_origin(Origin(lambda: [table], mark, stated_order(reading))), source)
    return source if isinstance(source, Dataset) else Dataset(as_table(source), source)


def stated_order(reading: Reading) -> bool | None:
    day_first = reading.get("day_first") if isinstance(reading, Mapping) else None
    return None if day_first is None else flag(day_first, "day_first")


def open_files(
    paths: Sequence[PathLike], reading: Reading, verbose: bool = False, *, keep: bool = True
) -> "FileDataset":
    """Without `keep`, all but small files are let go as they are read, at the price of a second parse."""
    from .file_dataset import FileDataset  # It imports Arrow, which a table in memory can do without.

    return FileDataset.open(paths, reading, verbose, keep)


def paths_in(source: object) -> list[PathLike]:
    """The files that `source` names; none if it is a table."""
    items: Sequence[Any] = source if isinstance(source, list | tuple) else [source]
    return list(items) if all(isinstance(item, str | os.PathLike) for item in items) else []


def rows_among(rows: np.ndarray, start: int, length: int) -> np.ndarray:
    """Those of some ascending row numbers that lie in a batch, counted from its start."""
    first, stop = rows.searchsorted([start, start + length])
    return rows[first:stop] - start
