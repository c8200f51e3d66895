"""CSV and its relatives, as batches of text cells."""

import codecs
import csv
import io
import math
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.csv

from ..data.values.keys import MISSING
from ..data.values.numbers import parse_number
from ..errors import InputError
from .layout import HEAD_ROWS, Row, find_layout, is_value
from .pieces import LONGEST_LINE, Irregular, has_line_breaks, in_order, whole_lines
from .rows import table_of
from .streams import check_size, unpacked

_SEPARATORS = "\t;|, "  # In order of preference: commas and spaces also occur inside cells.
_HEAD_BYTES = _PIECE_BYTES = 2**22
_BYTES_A_COLUMN = 2**13  # Each batch costs some time for each column.
_BATCH_CELLS = 2**19
_MISSING = sorted(MISSING)


class Delimited:
    def __init__(
        self, path: Path, header: bool | None, separator: str | None, encoding: str | None, most_bytes: float
    ) -> None:
        self.path, self._most_bytes = path, most_bytes
        check_size(path.stat().st_size, most_bytes)
        self._encoding = encoding or self._detect_encoding()
        head, size = [], 0
        for line in islice(self._lines(), 5 * HEAD_ROWS):
            head.append(line)
            if (size := size + len(line)) > _HEAD_BYTES and len(head) > 20:
                break
        if sum(line.count("\0") for line in head) > size / 5 or any("\x01" in line for line in head):
            raise InputError("It is not text. Save the table as CSV, Excel or Parquet.")
        self.separator = separator or max(_SEPARATORS, key=lambda each: _fitness(head[:HEAD_ROWS], each))
        reader, rows, ends = self._reader(head), [], [0]
        with suppress(csv.Error):  # The full reading reports it.
            for row in islice(reader, HEAD_ROWS):
                rows.append(row)
                ends.append(reader.line_num)
        self.layout = find_layout(rows, header)
        self.lines_above = ends[self.layout.start]
        self.careful = self.separator == " " or any(f'{self.separator} "' in line for line in head)
        self.short_lines: list[int] = []

    def _detect_encoding(self) -> str:
        """From the first stretch that is not ASCII, however far down it is."""
        with unpacked(self.path) as stream:
            block, size = stream.read(2**18), 0
            wide = block.count(0) > len(block) / 10  # UTF-16, perhaps without its mark.
            while block and block.isascii() and not wide:
                check_size(size := size + len(block), self._most_bytes)
                block = stream.read(2**18)
            if not block:
                return "utf-8"
            block += stream.read(2**12)  # The rest of a letter that was cut in two.
        import chardet

        if not wide and not block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            block = b"\n".join(line for line in block.splitlines() if not line.isascii())
        likely = chardet.EncodingEra.MODERN_WEB
        return chardet.detect(block, encoding_era=likely, prefer_superset=True)["encoding"] or "latin-1"

    def _lines(self) -> Iterator[str]:
        with unpacked(self.path) as stream:
            text = io.TextIOWrapper(stream, self._encoding, newline="")
            try:
                while line := text.readline(LONGEST_LINE):
                    if len(line) == LONGEST_LINE:
                        raise InputError(f"It has a line of more than {LONGEST_LINE:,} characters.")
                    yield line.removesuffix("\x1a")  # DOS ends a file with it.
            except UnicodeError as error:
                raise InputError(
                    f"Not all of it is {self._encoding} text. Name its `encoding`, or save it as UTF-8."
                ) from error

    def _reader(self, lines: Any, strict: bool = False) -> Any:
        lines = (line.strip() + "\n" for line in lines) if self.separator == " " else lines
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)

    def batches(self) -> Iterator[pa.Table]:
        if self.careful:
            return self._bounded(self._careful_batches())
        types = [pa.string()] * len(self.layout.names)
        return self.in_pieces(lambda piece, skipped: self.parse(piece, skipped, types))

    def in_pieces(self, read: Callable[[bytearray, int], pa.Table]) -> Iterator[pa.Table]:
        """`read` gets some whole lines as UTF-8, and how many of them come before the data."""
        size = min(max(_PIECE_BYTES, _BYTES_A_COLUMN * len(self.layout.names)), 16 * _PIECE_BYTES)
        encoding = codecs.lookup(self._encoding).name.removesuffix("-sig")  # Arrow skips that mark itself.
        try:
            with unpacked(self.path) as stream:
                if encoding != "utf-8":
                    stream = pa.transcoding_input_stream(pa.input_stream(stream), encoding, "utf-8")
                jobs = zip(whole_lines(stream, size), chain([self.lines_above], repeat(0)), strict=False)
                yield from self._bounded(in_order(read, jobs))
        except (pa.ArrowInvalid, UnicodeError) as error:
            raise Irregular from error

    def parse(
        self, piece: bytearray, skipped: int, types: list[pa.DataType], quoted: bool = True
    ) -> pa.Table:
        names = list(map(str, range(len(types))))
        # Small blocks stay in the processor's cache, but each must hold many lines.
        block = max(2**19, 2**11 * len(types))
        table = pa.csv.read_csv(
            pa.BufferReader(piece),
            pa.csv.ReadOptions(column_names=names, skip_rows=skipped, use_threads=False, block_size=block),
            pa.csv.ParseOptions(delimiter=self.separator, newlines_in_values=quoted),
            pa.csv.ConvertOptions(column_types=zip(names, types, strict=True), null_values=_MISSING),
        )
        # Arrow lets an unclosed quote swallow the rows below it.
        if quoted and any(map(has_line_breaks, table.columns)):
            raise Irregular
        return table

    def _bounded(self, batches: Iterator[pa.Table]) -> Iterator[pa.Table]:
        size = 0
        for batch in batches:
            check_size(size := size + batch.get_total_buffer_size(), self._most_bytes)
            yield batch

    def _careful_batches(self) -> Iterator[pa.Table]:
        width, rows, self.short_lines = len(self.layout.names), [], []
        reader = self._reader(islice(self._lines(), self.lines_above, None), strict=True)
        line = self.lines_above + 1
        try:
            for row in reader:
                rows.append(row if len(row) == width else self._fitted(row, width, line))
                line = self.lines_above + reader.line_num + 1
                if len(rows) * width >= _BATCH_CELLS:
                    yield table_of(rows, width)
                    rows = []
        except csv.Error as error:
            raise InputError(
                f'The row at line {line:,} has a quote (") that is not closed where its cell ends, '
                f"or an overlong cell ({error}). Mend that line."
            ) from error
        yield table_of(rows, width)

    def _fitted(self, row: Row, width: int, line: int) -> Row:
        if any(cell.strip() for cell in row[width:]):
            raise InputError(
                f"Line {line:,} has {len(row)} cells, but the table has {width} columns. "
                f"Put quotes around any cell that holds {self.separator!r}, or name the right `separator`."
            )
        reach = sum(map(bool, self.layout.header)) or width
        if len(row) < reach and (len(row) > 1 or any(map(is_value, row))) and any(map(str.strip, row)):
            self.short_lines += [line][: 10 - len(self.short_lines)]
        return (row + [""] * width)[:width]


def _fitness(lines: list[str], separator: str) -> float:
    """How well a separator cuts lines into equal rows, with no other separator left in the cells."""
    lines = [line.strip() if separator == " " else line for line in lines if line.strip()]
    lines = [line for line in lines if not line.startswith("#")] or lines
    rows = []
    with suppress(csv.Error):
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            rows.append(row)
    width, count = Counter([len(row) for row in rows if len(row) > 1] or [0]).most_common(1)[0]
    if count <= len(rows) / 4 or width == 0:
        return 0.01 * (separator == "\t")  # One column.
    cells = [cell for row in rows[-20:] for cell in row[:50]]
    if separator == " " and (count < 0.9 * len(rows) or not any(map(is_value, cells))):
        return 0.0
    if separator == "," and len(rows[0]) == 1 and not any(math.isnan(parse_number(x)) for x in lines[1:]):
        return 0.0  # One column with decimal commas.
    others = set(_SEPARATORS) - {separator, " "}
    uncut = sum(not others.isdisjoint(cell) and not is_value(cell) for cell in cells)
    return count / len(rows) * (1 - 0.9 * uncut / len(cells)) * (0.5 if separator == " " else 1)
