"""Leaving out the rows among the data that are not data."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..values.keys import is_blank, tidy
from .header import Layout, is_value
from .parsing import Row, rows_of, table_of

_TOTAL = re.compile(r"(grand )?totals?:?|sum:?|summe|gesamt|합계|총계", re.IGNORECASE)
_LAST_ROWS = 20
_MEASURED_SHARE = 0.7  # A first column with this share of numbers or dates has no place for a word.


def data_rows(batches: Iterable[pa.Table], layout: Layout, dropped: list[str]) -> Iterator[pa.Table]:
    """Drop empty rows, repeated headers, titles, footnotes and a last row of totals.

    The first cells of those that held anything are added to `dropped`.
    """
    lead = _lead(layout)
    leading = [row[lead] for row in layout.body if not is_blank(row[lead])]
    measured = sum(map(is_value, leading)) > _MEASURED_SHARE * len(leading)
    # Each batch waits for the next, since only the file's last rows can be a footer.
    waiting = table_of([], len(layout.names))
    for batch in batches:
        batch = _without_interruptions(batch, layout, lead, measured, dropped)
        if len(batch) < _LAST_ROWS:
            batch = pa.concat_tables([waiting, batch])
        elif len(waiting):
            yield waiting
        waiting = batch
    n_footer = _footer_rows(waiting.slice(max(0, len(waiting) - _LAST_ROWS)), lead, dropped)
    yield waiting.slice(0, len(waiting) - n_footer)


def _lead(layout: Layout) -> int:
    """The first column that holds anything."""
    return next((p for p in range(len(layout.names)) if any(row[p] for row in layout.body)), 0)


def _tidy_rows(table: pa.Table) -> list[Row]:
    return [list(map(tidy, row)) for row in rows_of(table)]


def _without_interruptions(
    batch: pa.Table, layout: Layout, lead: int, measured: bool, dropped: list[str]
) -> pa.Table:
    doubtful = np.arange(len(batch))
    header = layout.header or [""] * batch.num_columns
    # Nearly every row is cleared by the first column looked at.
    for position in [p for p in range(batch.num_columns) if p != lead] or [lead]:
        cells = batch.column(position)
        cells = pc.utf8_trim_whitespace(cells if len(doubtful) == len(batch) else cells.take(doubtful))
        doubtful = doubtful[pc.is_in(cells, pa.array([None, "", header[position]])).to_numpy()]
        if not len(doubtful):
            return batch
    rows = dict(zip(doubtful.tolist(), _tidy_rows(batch.take(doubtful)), strict=True))
    repeats = {index for index, row in rows.items() if row == header and any(row)}
    wide = batch.num_columns > 2
    keep = np.ones(len(batch), dtype=bool)
    for index, row in rows.items():
        first = row[lead]
        alone = wide and sum(map(bool, row)) == 1 and not is_blank(first) and not is_value(first)
        title = alone and (measured or first.startswith("#") or index + 1 in repeats)
        if title or index in repeats:
            dropped.append(first)
        keep[index] = any(row) and not title and index not in repeats
    return batch.filter(keep)


def _footer_rows(last: pa.Table, lead: int, dropped: list[str]) -> int:
    rows = _tidy_rows(last)
    while len(rows) > 1:
        *above, row = rows
        words = [cell for cell in row if cell and not is_value(cell)]
        note = len(row) > 2 and sum(map(bool, row)) == 1 and row[lead] in words and " " in row[lead]
        note = note and not any(" " in other[lead] for other in above if sum(map(bool, other)) > 1)
        total = len(words) == 1 and _TOTAL.fullmatch(words[0]) and not any(words[0] in each for each in above)
        if not (note or total):
            break
        dropped.append(words[0])
        rows.pop()
    return len(last) - len(rows)
