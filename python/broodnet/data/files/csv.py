"""CSV and its relatives, as batches of text cells."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...messages import listed
from .header import HEAD_ROWS, find_layout, is_value
from .options import ReadOptions
from .parsing import LINE_BREAK, Batch, Parsed, Row, parse, table_of
from .separators import find_separator
from .streams import check_size, encoding_of, unpacked

LONGEST_LINE = 2**22
_PIECE_CHARACTERS = 2**22
_CHARACTERS_A_COLUMN = 2**13  # Each batch costs some time for each column, so wide files get larger ones.
_LARGEST_PIECE = 2**26
_HEAD_CHARACTERS, _FEWEST_HEAD_LINES, _MOST_HEAD_LINES = 2**22, 20, 2 * HEAD_ROWS
_MOST_NAMED_LINES = 10
_SEARCHED_FOR_BLANKS = 1000


class CsvReader:
    def __init__(self, path: Path, options: ReadOptions, most_bytes: float) -> None:
        check_size(path.stat().st_size, most_bytes)
        self._path = path
        self._most_bytes = most_bytes
        self._encoding = options.encoding or encoding_of(path, most_bytes)
        self._short_lines: list[int] = []
        self.notes: list[str] = []
        head = self._head()
        self.separator = options.separator or find_separator(head[:HEAD_ROWS])
        parsed = parse("".join(head), self.separator, 1)
        rows = parsed.rows()[:HEAD_ROWS]
        if parsed.rest and not rows:
            raise _unclosed_quote(1)
        self.layout = find_layout(rows, options.header)
        above = rows[: self.layout.start]
        self.lines_above = len(above) + sum(len(LINE_BREAK.findall(cell)) for row in above for cell in row)

    @property
    def warnings(self) -> list[str]:
        if not self._short_lines:
            return []
        return [
            f"line {listed(self._short_lines)} has too few cells. The last columns count as missing there."
        ]

    def batches(self) -> Iterator[Batch]:
        width = len(self.layout.names)
        size = min(max(_PIECE_CHARACTERS, _CHARACTERS_A_COLUMN * width), _LARGEST_PIECE)
        line = self.lines_above + 1
        n_read = 0
        rest = ""
        blank = ""  # Blank lines wait for the next piece, since those that end the file are not rows.
        self._short_lines = []
        with self._opened() as stream:
            for _ in range(self.lines_above):
                _next_line(stream)
            while piece := stream.read(size):
                text, blank = _without_blank_end(rest + blank + _ended(piece + _next_line(stream)))
                n_read += len(piece)
                check_size(n_read, self._most_bytes)
                parsed = parse(text, self.separator, width)
                batch, n_lines = self._checked(parsed, text, line)
                line += n_lines
                rest = parsed.rest
                if len(rest) > LONGEST_LINE:
                    break
                yield batch
        if rest:
            raise _unclosed_quote(line)

    @contextmanager
    def _opened(self) -> Iterator[TextIO]:
        with unpacked(self._path) as stream:
            try:
                yield io.TextIOWrapper(stream, self._encoding, newline="")
            except UnicodeError as error:
                raise InputError(
                    f"Not all of it is {self._encoding} text. Name its `encoding`, or save it as UTF-8."
                ) from error

    def _head(self) -> list[str]:
        lines: list[str] = []
        size = 0
        with self._opened() as stream:
            for line in islice(iter(lambda: _next_line(stream), ""), _MOST_HEAD_LINES):
                lines.append(_ended(line))
                size += len(line)
                if size > _HEAD_CHARACTERS and len(lines) > _FEWEST_HEAD_LINES:
                    break
        if sum(line.count("\0") for line in lines) > size / 5 or any("\x01" in line for line in lines):
            raise InputError("It is not text. Save the table as CSV, Excel or Parquet.")
        return lines

    def _checked(self, parsed: Parsed, text: str, first_line: int) -> tuple[Batch, int]:
        """All the rows as one table, and the number of lines that they take."""
        batch = _with_ragged_rows(parsed)
        breaks = _line_breaks(batch) if '"' in text else np.zeros(len(batch), int)
        lines = first_line + np.arange(len(batch))
        if parsed.ragged or breaks.any():
            lines += breaks.cumsum() - breaks
            _check_quotes(batch, np.flatnonzero(breaks), lines, text)
            for place, row in parsed.ragged.items():
                self._check_length(row, int(lines[place]))
        return Batch(batch, lines), len(batch) + int(breaks.sum())

    def _check_length(self, row: Row, line: int) -> None:
        width = len(self.layout.names)
        if any(cell.strip() for cell in row[width:]):
            raise InputError(
                f"Line {line:,} has {len(row)} cells, but the table has {width} columns. "
                f"Put quotes around any cell that holds {self.separator!r}, or name the right `separator`."
            )
        if len(self._short_lines) < _MOST_NAMED_LINES and any(map(str.strip, row)):
            n_named = sum(map(bool, self.layout.header)) or width
            is_title = len(row) == 1 and not is_value(row[0])
            if len(row) < n_named and not is_title:
                self._short_lines.append(line)


def _next_line(stream: TextIO) -> str:
    line = stream.readline(LONGEST_LINE)
    if len(line) == LONGEST_LINE:
        raise InputError(f"It has a line of more than {LONGEST_LINE:,} characters.")
    return line


def _ended(text: str) -> str:
    """With a line break at its end, where DOS has a mark of its own."""
    return text if text.endswith(("\n", "\r")) else text.removesuffix("\x1a") + "\n"


def _without_blank_end(text: str) -> tuple[str, str]:
    """The text up to the end of its last line that holds anything, and the blank lines after that."""
    tail = text[-_SEARCHED_FOR_BLANKS:]
    breaks = tail[len(tail.rstrip("\r\n")) :]
    blank = LINE_BREAK.sub("", breaks, count=1)
    return text[: len(text) - len(blank)], blank


def _with_ragged_rows(parsed: Parsed) -> pa.Table:
    if not parsed.ragged:
        return parsed.table
    filled = table_of(list(parsed.ragged.values()), parsed.table.num_columns)
    is_ragged = np.zeros(len(parsed.table) + len(filled), bool)
    is_ragged[list(parsed.ragged)] = True
    places = is_ragged.argsort(kind="stable").argsort()
    return pa.concat_tables([parsed.table, filled]).take(places)


def _line_breaks(batch: pa.Table) -> np.ndarray:
    """How many there are inside each row's cells."""
    counts = np.zeros(len(batch), int)
    for cells in batch.columns:
        # A search through all of a column's bytes is far quicker than one for each cell.
        contents = [buffer.to_pybytes() for chunk in cells.chunks if (buffer := chunk.buffers()[2])]
        if any(b"\n" in content or b"\r" in content for content in contents):
            counts += pc.count_substring_regex(cells, LINE_BREAK.pattern).fill_null(0).to_numpy()
    return counts


def _check_quotes(batch: pa.Table, rows: np.ndarray, lines: np.ndarray, text: str) -> None:
    """An unclosed quote swallows rows up to the next one. Such a cell has no quoted form in `text`."""
    columns = [cells.to_pylist() for cells in batch.take(rows).columns]
    position = 0
    for row, cells in zip(rows.tolist(), zip(*columns, strict=True), strict=True):
        for cell in cells:
            if cell and LINE_BREAK.search(cell):
                position = text.find('"' + cell.replace('"', '""') + '"', position)
                if position < 0:
                    raise _unclosed_quote(int(lines[row]))


def _unclosed_quote(line: int) -> InputError:
    return InputError(
        f'The row at line {line:,} has a quote (") that is not closed where its cell ends. Mend that line.'
    )
