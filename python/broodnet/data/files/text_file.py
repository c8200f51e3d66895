"""A file of text cells, gone through once from top to bottom to settle each column's type."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Protocol

import pyarrow as pa

from ...aliases import PathLike
from ...errors import InputError
from ...messages import Message, listed
from ...progress import with_progress
from ..inference import table_lead
from .header import Layout
from .options import ReadOptions
from .rows import data_rows
from .table_file import TableFile
from .text_column import TextColumn

_MOST_NAMED_COLUMNS = 8
Numbers = list[pa.ChunkedArray | None]  # Those of a batch's columns that have been read as numbers.


class Reader(Protocol):
    layout: Layout
    notes: list[str]

    @property
    def separator(self) -> str | None: ...

    @property
    def warnings(self) -> list[str]: ...

    def batches(self) -> Iterator[pa.Table]: ...


class TextFile(TableFile):
    """Up to `kept_bytes`, the cells stay in memory. A larger file is parsed again for each pass."""

    def __init__(
        self, path: PathLike, reader: Reader, options: ReadOptions, kept_bytes: float, verbose: bool
    ) -> None:
        self.path = path
        self._reader = reader
        self._options = options
        self._columns = [TextColumn() for _ in reader.layout.names]
        self._dropped: list[str] = []
        self._kept: list[tuple[pa.Table, Numbers]] | None = []
        self._examine(kept_bytes, verbose)
        self._places = self._find_places()
        self.names = list(self._places)

    def _examine(self, kept_bytes: float, verbose: bool) -> None:
        self.n_rows = 0
        for batch in with_progress(self._text_batches(self._dropped), "checking", verbose):
            numbers = [column.add(cells) for column, cells in zip(self._columns, batch.columns, strict=True)]
            self.n_rows += len(batch)
            self.kept_bytes += batch.get_total_buffer_size() + sum(each.nbytes for each in numbers if each)
            if self._kept is not None and self.kept_bytes <= kept_bytes:
                self._kept.append((batch, numbers))
            else:
                self._kept = None
                self.kept_bytes = 0

    def _text_batches(self, dropped: list[str]) -> Iterator[pa.Table]:
        return _one_ahead(data_rows(self._reader.batches(), self._reader.layout, dropped))

    def _find_places(self) -> dict[str, int]:
        """The columns that count, by name."""
        layout = self._reader.layout
        names = [name or f"V{place + 1}" for place, name in enumerate(layout.names)]
        places = [
            p for p, column in enumerate(self._columns) if layout.names[p] or not column.evidence.is_empty
        ]
        if names[0] not in self._options.text and 0 in places:
            if layout.has_row_numbers:
                places.remove(0)
            elif layout.header and not layout.names[0]:
                names[0] = "row_names"
        return {names[place]: place for place in places}

    def _typed_columns(self) -> dict[str, TextColumn]:
        return {name: self._columns[p] for name, p in self._places.items() if name not in self._as_text}

    def _decimal_marks(self) -> dict[str, str]:
        """For each column of numbers."""
        columns = {name: column for name, column in self._typed_columns().items() if column.is_numeric}
        lead = table_lead(column.evidence for column in columns.values())
        marks = {}
        for name, column in columns.items():
            mark = self._options.decimal or column.evidence.decimal_mark(lead, self._reader.separator)
            if mark is None:
                raise InputError(
                    f"In column {name!r}, the comma of {column.evidence.ambiguous!r} could mark decimals "
                    'or thousands. Set `decimal` to "," or ".".'
                )
            marks[name] = mark
        return marks

    def _batches(self, copied: Sequence[str] = ()) -> Iterator[pa.Table]:
        marks = self._decimal_marks()
        respellings = {name: column.respellings() for name, column in self._typed_columns().items()}

        def convert(name: str, batch: pa.Table, numbers: Numbers) -> pa.ChunkedArray:
            place = self._places[name]
            if name in self._as_text:
                return batch.column(place)
            if name in marks:
                return self._columns[place].to_numbers(batch.column(place), numbers[place], marks[name])
            return self._columns[place].to_text(batch.column(place), respellings[name])

        unread: Numbers = [None] * len(self._columns)
        for batch, numbers in self._kept or ((batch, unread) for batch in self._text_batches([])):
            columns = [convert(name, batch, numbers) for name in self.names]
            columns += [batch.column(self._places[name]) for name in copied]
            yield pa.table(columns, [*self.names, *copied])

    def messages(self) -> list[Message]:
        file = Path(self.path).name
        notes = [Message(text) for text in self._notes(file)]
        return notes + [Message(f"In {file}, {text}", is_warning=True) for text in self._warnings()]

    def _notes(self, file: str) -> Iterator[str]:
        layout = self._reader.layout
        yield from self._reader.notes
        if not layout.header and self._options.header is None:
            yield f"{file} has no row of names, so its columns are V1 to V{len(layout.names)}."
        if layout.header_rows > 1:
            yield f"Took {layout.header_rows} rows of {file} as its header."
        if self._dropped:
            yield f"Left out the rows of {file} that are not data, starting {listed(self._dropped)}."

    def _warnings(self) -> Iterator[str]:
        yield from self._reader.warnings
        columns = self._typed_columns()
        if strays := _by_column({name: x.evidence.strays for name, x in columns.items() if x.is_numeric}):
            yield (
                f"some cells among numbers are not numbers, and count as missing: {strays}. "
                "Mend them, or name the column in `text`."
            )
        if slips := _by_column({name: list(column.respellings()) for name, column in columns.items()}):
            yield (
                "some values differ from a commoner one only in spaces or letter case, and are "
                f"spelled like it: {slips}. To keep them, name the column in `text`."
            )


def _by_column(cells: dict[str, list[str]]) -> str:
    items = [f"{name!r} ({listed(some, 3)})" for name, some in cells.items() if some]
    return ", ".join(items[:_MOST_NAMED_COLUMNS])


def _one_ahead(batches: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """The next batch is parsed on another thread while the caller works on this one."""
    batches = iter(batches)
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = pool.submit(next, batches, None)
            yield batch
