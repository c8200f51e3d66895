"""Leaving out the rows among the data that are not data."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..values.keys import is_blank, tidy
from .header import Layout, is_value
from .left_out import LeftOut
from .parsing import Batch, Row, rows_of, table_of

_TOTAL = re.compile(r"(grand )?totals?:?|sum:?|summe|gesamt|합계|총계", re.IGNORECASE)
_LAST_ROWS = 20
_MEASURED_SHARE = 0.7  # A first column with this share of numbers or dates has no place for a word.


def data_rows(batches: Iterable[Batch], layout: Layout, left_out: LeftOut) -> Iterator[pa.Table]:
    """Drop empty rows, repeated headers, titles, footnotes and a last row of totals."""
    lead = _lead(layout)
    leading = [row[lead] for row in layout.body if not is_blank(row[lead])]
    measured = sum(map(is_value, leading)) > _MEASURED_SHARE * len(leading)
    # Each batch waits for the next, since only the file's last rows can be a footer.
    waiting = table_of([], len(layout.names))
    waiting_lines = np.empty(0, np.intp)
    for whole in batches:
        batch, lines = _without_interruptions(whole, layout, lead, measured, left_out)
        if len(batch) < _LAST_ROWS:
            batch = pa.concat_tables([waiting, batch])
            lines = np.concatenate([waiting_lines, lines])
        elif len(waiting):
            yield waiting
        waiting = batch
        waiting_lines = lines
    footer = _footer(waiting.slice(max(0, len(waiting) - _LAST_ROWS)), lead)
    for line, first_cell in zip(waiting_lines[::-1], footer, strict=False):
        left_out.add(int(line), first_cell)
    yield waiting.slice(0, len(waiting) - len(footer))


def _lead(layout: Layout) -> int:
    """The first column that holds anything."""
    return next((p for p in range(len(layout.names)) if any(row[p] for row in layout.body)), 0)


def _tidy_rows(table: pa.Table) -> list[Row]:
    return [list(map(tidy, row)) for row in rows_of(table)]


def _without_interruptions(
    whole: Batch, layout: Layout, lead: int, measured: bool, left_out: LeftOut
) -> Batch:
    batch, lines = whole
    doubtful = np.arange(len(batch))
    header = layout.header or [""] * batch.num_columns
    # Nearly every row is cleared by the first column looked at.
    for position in [p for p in range(batch.num_columns) if p != lead] or [lead]:
        cells = batch.column(position)
        cells = pc.utf8_trim_whitespace(cells if len(doubtful) == len(batch) else cells.take(doubtful))
        doubtful = doubtful[pc.is_in(cells, pa.array([None, "", header[position]])).to_numpy()]
        if not len(doubtful):
            return whole
    rows = dict(zip(doubtful.tolist(), _tidy_rows(batch.take(doubtful)), strict=True))
    repeats = {index for index, row in rows.items() if row == header and any(row)}
    wide = batch.num_columns > 2
    keep = np.ones(len(batch), dtype=bool)
    for index, row in rows.items():
        first = row[lead]
        alone = wide and sum(map(bool, row)) == 1 and not is_blank(first) and not is_value(first)
        title = alone and (measured or first.startswith("#") or index + 1 in repeats)
        if title or index in repeats or not any(row):
            keep[index] = False
            left_out.add(int(lines[index]), first if any(row) else None)
    return Batch(batch.filter(keep), lines[keep])


def _footer(last: pa.Table, lead: int) -> list[str]:
    """A word from each of its rows, from the last upwards."""
    footer = []
    rows = _tidy_rows(last)
    while len(rows) > 1:
        *above, row = rows
        words = [cell for cell in row if cell and not is_value(cell)]
        note = len(row) > 2 and sum(map(bool, row)) == 1 and row[lead] in words and " " in row[lead]
        note = note and not any(" " in other[lead] for other in above if sum(map(bool, other)) > 1)
        total = len(words) == 1 and _TOTAL.fullmatch(words[0]) and not any(words[0] in each for each in above)
        if not (note or total):
            break
        footer.append(words[0])
        rows.pop()
    return footer
