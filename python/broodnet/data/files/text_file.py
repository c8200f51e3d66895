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
from ..inference import Evidence, table_lead
from ..names import made_unique
from .header import Layout
from .left_out import LeftOut
from .options import ReadOptions
from .parsing import Batch
from .rows import data_rows
from .table_file import TableFile
from .text_column import TextColumn

_MOST_NAMED_COLUMNS = 8
Numbers = list[pa.ChunkedArray | None]  # Those of a batch's columns that have been read as numbers.


class Reader(Protocol):
    layout: Layout
    lines_above: int
    notes: list[str]

    @property
    def separator(self) -> str | None: ...

    @property
    def warnings(self) -> list[str]: ...

    def batches(self) -> Iterator[Batch]: ...


class TextFile(TableFile):
    """Up to `kept_bytes`, the cells stay in memory. A larger file is parsed again for each pass."""

    def __init__(
        self, path: PathLike, reader: Reader, options: ReadOptions, kept_bytes: float, verbose: bool
    ) -> None:
        self.path = path
        self._reader = reader
        self._options = options
        self._columns = [TextColumn() for _ in reader.layout.names]
        self._left_out = LeftOut()
        self._kept: list[tuple[pa.Table, Numbers]] | None = []
        self._examine(kept_bytes, verbose)
        self._renamed: list[str] = []
        self._places = self._find_places()
        self.names = list(self._places)
        self.with_gaps = frozenset(name for name, x in self._typed_columns().items() if x.evidence.n_missing)

    def _examine(self, kept_bytes: float, verbose: bool) -> None:
        self.n_rows = 0
        for batch in with_progress(self._text_batches(self._left_out), "checking", verbose):
            numbers = [column.add(cells) for column, cells in zip(self._columns, batch.columns, strict=True)]
            self.n_rows += len(batch)
            self.n_bytes += batch.nbytes
            self.kept_bytes += batch.get_total_buffer_size() + sum(each.nbytes for each in numbers if each)
            if self._kept is not None and self.kept_bytes <= kept_bytes:
                self._kept.append((batch, numbers))
            else:
                self._kept = None
                self.kept_bytes = 0

    def _text_batches(self, left_out: LeftOut) -> Iterator[pa.Table]:
        return _one_ahead(data_rows(self._reader.batches(), self._reader.layout, left_out))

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
        unique = made_unique(names)
        self._renamed = [unique[place] for place in places if unique[place] != names[place]]
        return {unique[place]: place for place in places}

    def _typed_columns(self) -> dict[str, TextColumn]:
        return {name: self._columns[p] for name, p in self._places.items() if name not in self._as_written}

    def _table_lead(self) -> int:
        return table_lead(column.evidence for column in self._typed_columns().values())

    def _ticked_columns(self) -> dict[str, Evidence]:
        """Those whose commas part codes, unless the user or a model says that they are numbers."""
        if self._options.decimal:
            return {}
        lead = self._table_lead()
        columns = {name: column.evidence for name, column in self._typed_columns().items()}
        return {
            name: x for name, x in columns.items() if x.are_ticks(lead) and name not in self._trained_marks
        }

    def _numeric_columns(self) -> dict[str, Evidence]:
        ticked = self._ticked_columns()
        return {
            name: x.evidence
            for name, x in self._typed_columns().items()
            if x.is_numeric and name not in ticked
        }

    def _decimal_marks(self) -> dict[str, str]:
        """For each column of numbers."""
        columns = self._numeric_columns()
        lead = self._table_lead()
        trained = self._trained_marks
        if any(evidence.contradicts(trained.get(name, "")) for name, evidence in columns.items()):
            trained = {}  # Another program wrote this file.
        marks = {}
        for name, evidence in columns.items():
            mark = self._options.decimal or evidence.decimal_mark(
                lead, self._reader.separator, trained.get(name, "")
            )
            if mark is None:
                raise InputError(
                    f"In column {name!r}, the mark in {evidence.ambiguous!r} could be for decimals "
                    'or for thousands. Set `decimal` to "," or ".".'
                )
            marks[name] = mark
        return marks

    def marks(self) -> dict[str, str]:
        stated = self._options.decimal
        has_commas = stated == "," or (
            not stated and self._table_lead() < 0 and self._reader.separator != ","
        )
        marks = dict.fromkeys(self.names, ",." if has_commas else "")
        for name, decimal in self._decimal_marks().items():
            evidence = self._columns[self._places[name]].evidence
            if evidence.has_points or evidence.has_commas:
                marks[name] = evidence.marks(decimal)
            elif has_commas:
                marks[name] = ","
        return marks

    def _batches(self, copied: Sequence[str] = ()) -> Iterator[pa.Table]:
        marks = self._decimal_marks()
        respellings = {name: column.respellings() for name, column in self._typed_columns().items()}

        def convert(name: str, batch: pa.Table, numbers: Numbers) -> pa.ChunkedArray:
            place = self._places[name]
            if name in self._as_written:
                return batch.column(place)
            if name in marks:
                return self._columns[place].to_numbers(batch.column(place), numbers[place], marks[name])
            return self._columns[place].to_text(batch.column(place), respellings[name])

        unread: Numbers = [None] * len(self._columns)
        for batch, numbers in self._kept or ((batch, unread) for batch in self._text_batches(LeftOut())):
            columns = [convert(name, batch, numbers) for name in self.names]
            columns += [batch.column(self._places[name]) for name in copied]
            yield pa.table(columns, [*self.names, *copied])

    def messages(self, for_prediction: bool = False) -> list[Message]:
        file = Path(self.path).name
        messages = [Message(text) for text in self._notes(file)]
        messages += [Message(text, for_prediction) for text in self._on_lines(file, for_prediction) if text]
        return messages + [Message(f"In {file}, {text}", is_warning=True) for text in self._warnings()]

    def _on_lines(self, file: str, for_prediction: bool) -> Iterator[str]:
        layout = self._reader.layout
        last = self._reader.lines_above
        if layout.header_rows > 1:
            yield f"Took {layout.header_rows} rows of {file} as its header, down to line {last:,}."
        yield self._left_out.sentence(file, with_empty_lines=for_prediction)

    def _notes(self, file: str) -> Iterator[str]:
        layout = self._reader.layout
        yield from self._reader.notes
        if not layout.header and self._options.header is None:
            yield f"{file} has no row of names, so its columns are V1 to V{len(layout.names)}."
        if layout.has_preamble:
            yield f"The rows of {file} start at line {self._reader.lines_above + 1:,}, after other details."
        if self._renamed:
            yield f"{file} repeats some names, so their later columns are called {listed(self._renamed)}."
        columns = self._typed_columns()
        if regions := [name for name, column in columns.items() if column.may_mean_na]:
            yield (
                f"In {file}, NA counts as missing in {listed(regions)}. "
                "If it is a value, name the column in `text`."
            )
        if twins := _by_column({name: column.evidence.twins for name, column in columns.items()}):
            yield f"In {file}, columns with two common spellings of one number stay text: {twins}."

    def _warnings(self) -> Iterator[str]:
        yield from self._reader.warnings
        numeric = self._numeric_columns()
        if strays := _by_column({name: evidence.strays for name, evidence in numeric.items()}):
            yield (
                f"some cells among numbers are not numbers, and count as missing: {strays}. "
                "Mend them, or name the column in `text`."
            )
        ticked = self._ticked_columns()
        if pairs := _by_column(
            {name: [x.ticks.example] for name, x in ticked.items() if not x.ticks.has_longer}
        ):
            yield (
                f"a comma could mark decimals or part a list of codes, so these stay text: {pairs}. "
                'If they are numbers, set `decimal` to ",". If not, name the column in `text`.'
            )
        if self._reader.separator == ";" and not (self._options.decimal or self._table_lead()):
            unsettled = {name: x for name, x in numeric.items() if not self._trained_marks.get(name)}
            if points := _by_column(
                {name: [x.ambiguous] for name, x in unsettled.items() if x.has_open_point}
            ):
                yield (
                    f"a point is taken for decimals, but could mark thousands: {points}. "
                    'Set `decimal` to "," or ".".'
                )
        if slips := _by_column({name: list(x.respellings()) for name, x in self._typed_columns().items()}):
            yield (
                "some rare values differ from a common one only in spaces or letter case, and are "
                f"spelled like it: {slips}. To keep them, name the column in `text`, and give it the role "
                '"category" in a model.'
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
