"""The one CSV parser, which is Arrow's, made to take rows of any length."""

import re
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

Row = list[str]
_SEARCHED_CHARACTERS = 2**17
LINE_BREAK = re.compile(r"\r\n|\r|\n")


class Batch(NamedTuple):
    table: pa.Table
    lines: np.ndarray  # Where each row starts in its file, from 1.


class Parsed(NamedTuple):
    """Empty cells of `table` are null."""

    table: pa.Table  # The rows that have the expected number of cells.
    ragged: dict[int, Row]  # The others, by their place among all the rows.
    rest: str  # A last row whose quote is still open.

    def rows(self) -> list[Row]:
        regular = iter(rows_of(self.table))
        n_rows = len(self.table) + len(self.ragged)
        return [self.ragged[place] if place in self.ragged else next(regular) for place in range(n_rows)]


def parse(text: str, separator: str, width: int) -> Parsed:
    """`text` is whole lines."""
    padding = f'{separator} "'
    # Searching all of a clean text takes a third as long as parsing it.
    if separator == " " or padding in text[:_SEARCHED_CHARACTERS]:
        return _parse(_without_padding(text, separator), separator, width)
    parsed = _parse(text, separator, width)
    if parsed.ragged and padding in text:
        return _parse(_without_padding(text, separator), separator, width)
    return parsed


def _parse(text: str, separator: str, width: int) -> Parsed:
    # This closes an open quote, and is too long for a row either way. So Arrow hands back what it ends.
    ending = '\x01"' + separator * width
    table, misfits = _read(text + ending + "\n", separator, width)
    rest = misfits.pop().text.removesuffix(ending)
    return Parsed(table, _split(misfits, separator), rest)


def _split(misfits: list[pa.csv.InvalidRow], separator: str) -> dict[int, Row]:
    """With separators and line breaks swapped, the cells of all these rows are one column."""
    if not misfits:
        return {}
    swap = str.maketrans(separator + "\n", "\n" + separator)
    text = "".join(f"{misfit.text}{separator}" for misfit in misfits)
    cells = _read(text.translate(swap), separator, 1)[0].column(0).fill_null("").to_pylist()
    if '"' in text:
        cells = [cell.translate(swap) for cell in cells]
    remaining = iter(cells)
    return {misfit.number - 1: list(islice(remaining, misfit.actual_columns)) for misfit in misfits}


def rows_of(table: pa.Table) -> list[Row]:
    columns = [column.to_pylist() for column in table.columns]
    return [[cell or "" for cell in row] for row in zip(*columns, strict=True)]


def table_of(rows: list[Row], width: int) -> pa.Table:
    """Rows are cut or filled to the width."""
    columns = [[(row[place] or None) if place < len(row) else None for row in rows] for place in range(width)]
    return pa.table([pa.array(cells, pa.string()) for cells in columns], names=_names(width))


def _names(width: int) -> list[str]:
    return list(map(str, range(width)))


def _read(text: str, separator: str, width: int) -> tuple[pa.Table, list[pa.csv.InvalidRow]]:
    misfits = []

    def set_aside(row: pa.csv.InvalidRow) -> str:
        misfits.append(row)
        return "skip"

    content = text.encode()
    names = _names(width)
    table = pa.csv.read_csv(
        pa.BufferReader(content),
        pa.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(content) + 1),
        pa.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pa.csv.ConvertOptions(
            check_utf8=False,
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
        ),
    )
    return table, misfits


def _without_padding(text: str, separator: str) -> str:
    """Drop the spaces at the start of each cell, where they would hide its quote or part it in two."""
    cell_start = rf"(?<![^\r\n{re.escape(separator)}])"
    quoted = r'"[^"]*(?:""[^"]*)*(?:"|\Z)'
    return re.sub(rf"{cell_start}(?: *({quoted})| +)|(?<! ) +(?=[\r\n])", r"\1", text)
