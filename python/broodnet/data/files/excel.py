"""A sheet of an Excel or OpenDocument workbook, as batches of text cells."""

import datetime
import io
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetVisibleEnum,
)

from ...arguments import one_of, whole_number
from ...errors import InputError
from ...messages import listed
from .header import HEAD_ROWS, find_layout
from .options import ReadOptions
from .parsing import Batch, Row, table_of
from .streams import check_size, unpacked

_MOST_BYTES = 2**30


class SheetReader:
    separator = None

    def __init__(self, path: Path, options: ReadOptions) -> None:
        self.notes: list[str] = []
        self.warnings: list[str] = []
        with unpacked(path) as stream:
            # In pieces, since `read` reserves all that it is asked for.
            content = b"".join(islice(iter(lambda: stream.read(2**20), b""), _MOST_BYTES // 2**20 + 1))
        check_size(len(content), _MOST_BYTES)
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                check_size(sum(member.file_size for member in archive.infolist()), _MOST_BYTES)
        try:
            sheet = _choose(CalamineWorkbook.from_filelike(io.BytesIO(content)), options.sheet, self.notes)
            rows = _rows(sheet)
        except CalamineError as error:
            raise InputError(f"It is damaged, too large, locked, or no workbook ({error}).") from error
        self.layout = find_layout(rows[:HEAD_ROWS], options.header)
        self._table = table_of(rows[self.layout.start :], len(self.layout.names))
        # `to_python` skips the empty rows at the top.
        self.lines_above = (sheet.start or (0, 0))[0] + self.layout.start

    def batches(self) -> Iterator[Batch]:
        yield Batch(self._table, self.lines_above + 1 + np.arange(len(self._table)))


def _choose(book: CalamineWorkbook, wanted: str | int | None, notes: list[str]) -> CalamineSheet:
    def load(name: str) -> CalamineSheet:
        try:
            return book.get_sheet_by_name(name, load_merged_cells=True)
        except MergedCellsNotSupported:  # OpenDocument.
            return book.get_sheet_by_name(name, load_merged_cells=False)

    names = book.sheet_names
    if isinstance(wanted, str):
        return load(one_of(wanted, "sheet", names))
    if wanted is not None:
        return load(names[whole_number(wanted, "sheet", 1, len(names)) - 1])
    visible = [
        each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible
    ] or names
    # A cover sheet has a few lines in one column.
    chosen = next((s for s in map(load, visible) if s.height > 1 and s.width > 1), None) or load(visible[0])
    if others := [name for name in visible if name != chosen.name]:
        notes.append(f"Read the sheet {chosen.name!r}. To read {listed(others)} instead, name it as `sheet`.")
    return chosen


def _rows(sheet: CalamineSheet) -> list[Row]:
    rows = [[_text(cell) for cell in row] for row in sheet.to_python()]
    top, left = sheet.start or (0, 0)
    # A cell merged downwards holds for each of its rows.
    merged: list[tuple[tuple[int, int], tuple[int, int]]] = []
    with suppress(CalamineError):  # Not known for OpenDocument.
        merged = sheet.merged_cell_ranges or []
    for (first, column), (last, _) in merged:
        if 0 <= first - top < len(rows) and 0 <= column - left < len(rows[0]):
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    return rows


def _text(cell: object) -> str:
    if isinstance(cell, float):
        # As 1.2340, a number is not taken for 1,234 among cells typed as 1,5.
        text = repr(cell).removesuffix(".0")
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    if isinstance(cell, datetime.timedelta):
        return _text(cell.total_seconds())
    return str(cell)
