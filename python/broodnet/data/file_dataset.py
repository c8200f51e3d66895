"""One or more files as one table."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa

from ..aliases import PathLike
from ..errors import InputError
from ..messages import Message, listed
from ..progress import with_progress
from .dataset import Dataset, Reading, rows_among, stated_order
from .files.opening import open_file
from .files.options import ReadOptions
from .files.table_file import TableFile
from .origin import Origin
from .table import Table, as_table

MOST_CELLS_IN_MEMORY = 20_000_000
_CELL_BYTES = 32
# How much of the parsed cells is kept, so that files are parsed once; and by a caller that streams.
_KEPT_BYTES, _KEPT_BYTES_IN_A_STREAM = 2**29, 2**25


class FileDataset(Dataset):
    """What was noticed in the files is said when their rows are first asked for."""

    def __init__(
        self, files: list[TableFile], verbose: bool, decimal: str | None, day_first: bool | None
    ) -> None:
        self.files = files
        self._stated = decimal, day_first
        self._is_for_prediction = False
        self.n_rows = sum(file.n_rows for file in files)
        self.fits_in_memory = self.n_rows * self.row_size <= MOST_CELLS_IN_MEMORY
        self._source = None
        self._verbose = verbose
        self._has_spoken = False

    @classmethod
    def open(cls, paths: Sequence[PathLike], reading: Reading, verbose: bool, keep: bool) -> "FileDataset":
        day_first = stated_order(reading)
        if isinstance(reading, Mapping):  # Dates stay text in a file, so their order is not its concern.
            reading = {name: value for name, value in reading.items() if name != "day_first"}
        options = ReadOptions.of(reading)
        kept_bytes = _KEPT_BYTES if keep else _KEPT_BYTES_IN_A_STREAM
        files = []
        for path in paths:
            files.append(open_file(path, options, kept_bytes=kept_bytes, verbose=verbose))
            kept_bytes -= files[-1].kept_bytes
        return cls(files, verbose, options.decimal, day_first)

    @property
    def row_size(self) -> int:
        by_bytes = sum(file.n_bytes for file in self.files) // max(1, self.n_rows * _CELL_BYTES)
        return max(len(self.files[0].names), by_bytes)

    @property
    def names(self) -> Sequence[str]:
        first, *others = self.files
        for file in others:
            if odd := sorted(set(first.names) ^ set(file.names)):
                raise InputError(
                    f"Only one of {first.path} and {file.path} has the column {listed(odd)}. "
                    "Give every file the same columns."
                )
        return first.names

    def with_text(self, names: Iterable[str]) -> Self:
        names = list(names)
        return self._with_files([file.with_text(names) for file in self.files])

    def with_marks(self, marks: Mapping[str, str]) -> Self:
        return self._with_files([file.with_marks(marks) for file in self.files])

    def for_prediction(self) -> Self:
        other = self._with_files(self.files)
        other._is_for_prediction = True
        return other

    def _with_files(self, files: list[TableFile]) -> Self:
        other = type(self)(files, self._verbose, *self._stated)
        other._has_spoken = self._has_spoken
        return other

    def take_messages(self) -> list[Message]:
        """What has not been said yet, for the caller to say."""
        files = [] if self._has_spoken else self.files
        self._has_spoken = True
        return [message for file in files for message in file.messages(self._is_for_prediction)]

    @cached_property
    def _origin(self) -> Origin:
        files = self.files
        marks = {name: each for file in reversed(files) for name, each in file.marks().items()}
        return Origin(
            lambda: (as_table(batch) for file in files for batch in file.batches()), *self._stated, marks
        )

    def table_of(self, batch: pa.Table) -> Table:
        """One of `arrow_batches`, with all that is known about its columns."""
        return self._table_of(batch.column_names, batch.columns, len(batch))

    def _table_of(self, names: list[str], columns: list[pa.ChunkedArray], n_rows: int) -> Table:
        declared = self.files[0].declared
        columns = [
            x.dictionary_encode() if name in declared else x for name, x in zip(names, columns, strict=True)
        ]
        return Table(names, True, n_rows, columns).with_origin(self._origin)

    def arrow_batches(self, stage: str = "reading", copied: Sequence[str] = ()) -> Iterator[pa.Table]:
        """The `copied` columns follow the others once more, as they were written."""
        for message in self.take_messages():
            message.send()
        batches = (batch for file in self.files for batch in file.batches(copied=copied))
        yield from with_progress(batches, stage, self._verbose, self.n_rows)
        # Arrow keeps what it has freed, and what comes next allocates elsewhere.
        pa.default_memory_pool().release_unused()

    def batches(self, stage: str = "reading") -> Iterator[Table]:
        return map(self.table_of, self.arrow_batches(stage))

    def take(self, rows: np.ndarray) -> Table:
        return self.take_with_columns(rows, [])[0]

    def take_with_columns(self, rows: np.ndarray, positions: Sequence[int]) -> tuple[Table, Table]:
        names = list(self.names)
        whole_names = [names[position] for position in positions]
        taken = []
        whole = []
        start = 0
        for batch in self.arrow_batches():
            among = rows_among(rows, start, len(batch))
            taken.append((batch if len(among) == len(batch) else batch.take(among)).select(names))
            whole.append(batch.select(whole_names))
            start += len(batch)
        columns = self._table_of(whole_names, _joined(whole), self.n_rows)
        return self._table_of(names, _joined(taken), len(rows)), columns


def _joined(batches: list[pa.Table]) -> list[pa.ChunkedArray]:
    return [_joined_column(parts) for parts in zip(*(batch.columns for batch in batches), strict=True)]


def _joined_column(parts: Sequence[pa.ChunkedArray]) -> pa.ChunkedArray:
    """Files may disagree on a type. Numbers of any kind meet as floats, and all else as text."""
    types = {part.type for part in parts}
    if len(types) == 1:
        common = parts[0].type
    elif all(pa.types.is_integer(each) or pa.types.is_floating(each) for each in types):
        common = pa.float64()
    else:
        common = pa.large_string()
    return pa.chunked_array(
        [chunk for part in parts for chunk in part.cast(common, safe=False).chunks], common
    )
