"""A file of text cells, gone through from top to bottom to settle each column's type."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from ..data.names import find_columns
from ..errors import InputError, warn
from ..messages import listed, note
from .delimited import Delimited
from .options import Options
from .pieces import Irregular
from .plain import plain_batches, plain_types
from .rows import data_rows
from .survey import Survey, frame_of

Watch = Callable[[Iterable[Any]], Iterable[Any]]  # Passes batches on, as a progress bar does.


class Surveyed:
    """With `most_bytes` the cells are kept for `whole`. Without, `frames` reads the file again.

    `remarks` are pairs of a function and what it should say.
    """

    def __init__(
        self, file: Path, kind: str, options: Options, most_bytes: float | None, watch: Watch = iter
    ) -> None:
        self._source: Any
        if kind == "workbook":
            from .workbook import Sheet

            self._source = Sheet(file, options.header, options.sheet)
        else:
            most = most_bytes or float("inf")
            self._source = Delimited(file, options.header, options.separator, options.encoding, most)
        layout = self._source.layout
        self._names = [name or f"V{position + 1}" for position, name in enumerate(layout.names)]
        self.width = len(self._names)  # Unlike `names`, the same whatever the options.
        as_text = set(find_columns(options.text, self._names))
        self._types = plain_types(self._source, as_text) if kind == "text" and not options.decimal else None
        dropped = self._survey(as_text, bool(most_bytes), watch)
        self._used = [p for p, survey in enumerate(self._surveys) if layout.names[p] or not survey.is_empty]
        if layout.has_row_numbers and 0 in self._used and 0 not in as_text:
            self._used.remove(0)
        elif layout.header and not layout.names[0] and 0 not in as_text:
            self._names[0] = "row_names"
        self.names = [self._names[position] for position in self._used]
        for position in self._used:
            self._surveys[position].settle(self._decimal(position, options.decimal))
        notes = self._notes(file.name, options, dropped)
        self.remarks = [(note, text) for text in notes] + [(warn, text) for text in self._warnings(file.name)]

    def _batches(self, dropped: list[str]) -> Iterator[pa.Table]:
        if self._types:
            return plain_batches(self._source, self._types)
        return data_rows(self._source.batches(), self._source.layout, dropped)

    def _survey(self, as_text: set[int], keep: bool, watch: Watch) -> list[str]:
        """Returns how the rows start that are not data."""
        self._surveys = [Survey(position in as_text) for position in range(len(self._names))]
        self._kept: list[Any] = []
        self.n_rows, dropped = 0, list[str]()
        try:
            for batch in watch(self._batches(dropped)):
                numbers = [each.add(cells) for each, cells in zip(self._surveys, batch.columns, strict=True)]
                self.n_rows += len(batch)
                if keep:
                    self._kept.append((batch, numbers))
            return dropped
        except Irregular:
            # From typed columns to text cells, and from those to Python's own reader.
            self._source.careful, self._types = not self._types, None
        return self._survey(as_text, keep, watch)

    def _decimal(self, position: int, given: str | None) -> str:
        """A column's decimal mark: as given, or as its cells show, or as the file suggests."""
        survey = self._surveys[position]
        if given or not survey.is_numeric or not survey.two_way:
            return given or "."
        if survey.lead:
            return "." if survey.lead > 0 else ","
        lead = sum(each.lead for each in self._surveys if each.is_numeric)
        separator = getattr(self._source, "separator", None)
        if "." in survey.two_way:
            return "," if lead < 0 and separator != "," else "."
        if lead == 0 and separator != ",":
            raise InputError(
                f"In column {self._names[position]!r}, the comma of {survey.two_way!r} could mark decimals "
                'or thousands. Set `decimal` to "," or ".".'
            )
        return "," if lead < 0 else "."

    def _notes(self, file: str, options: Options, dropped: list[str]) -> Iterator[str]:
        layout = self._source.layout
        if not layout.header and options.header is None:
            yield f"{file} has no row of names, so its columns are V1 to {self._names[-1]}."
        if layout.header_rows > 1:
            yield f"Took {layout.header_rows} rows of {file} as its header."
        if dropped:
            yield f"Left out the rows of {file} that are not data, starting {listed(dropped)}."

    def _warnings(self, file: str) -> Iterator[str]:
        columns = [(self._names[position], self._surveys[position]) for position in self._used]
        if lines := getattr(self._source, "short_lines", None):
            yield (
                f"In {file}, line {listed(lines)} has too few cells. The last columns count as missing there."
            )
        if found := [
            f"{name!r} ({listed(s.strays, 3)})" for name, s in columns if s.kind == "number" and s.strays
        ]:
            yield (
                f"In {file}, some cells among numbers are not numbers, and count as missing: "
                f"{', '.join(found[:8])}. Mend them, or name the column in `text`."
            )
        if found := [f"{name!r} ({listed(s.respelled, 3)})" for name, s in columns if s.respelled]:
            yield (
                f"In {file}, some values differ from a commoner one only in spaces or letter case, and are "
                f"spelled like it: {', '.join(found[:8])}. To keep them, name the column in `text`."
            )

    def _frame(self, batches: list[Any]) -> pd.DataFrame:
        """From pairs of a batch and whichever of its columns are already read as numbers."""
        columns = []
        for p in self._used:
            parts = [self._surveys[p].convert(batch.column(p), numbers[p]) for batch, numbers in batches]
            columns.append(
                pa.chunked_array([chunk for part in parts for chunk in part.chunks], parts[0].type)
            )
        return frame_of(columns, self.names)

    def whole(self) -> pd.DataFrame:
        return self._frame(self._kept)

    def frames(self, rows: int) -> Iterator[pd.DataFrame]:
        unread, waiting = [None] * len(self._names), None
        for batch in self._batches([]):
            # A column may have whole numbers in one batch and fractions in the next.
            waiting = pa.concat_tables([waiting, batch], promote_options="permissive") if waiting else batch
            while len(waiting) > rows:
                yield self._frame([(waiting.slice(0, rows), unread)])
                waiting = waiting.slice(rows)
        yield self._frame([(waiting, unread)])
