"""Leaving out the rows among the data that are not data."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..data.values.keys import is_blank, tidy
from .layout import Layout, Row, is_value
from .pieces import Irregular

_TOTAL = re.compile(r"(grand )?totals?:?|sum:?|summe|gesamt|합계|총계", re.IGNORECASE)
_LAST_ROWS = 20


def table_of(rows: list[Row], width: int) -> pa.Table:
    columns = zip(*rows, strict=True) if rows else [()] * width
    return pa.table([pa.array(cells, pa.string()) for cells in columns], names=list(map(str, range(width))))


def data_rows(batches: Iterable[pa.Table], layout: Layout, dropped: list[str]) -> Iterator[pa.Table]:
    """Drop empty rows, repeated headers, titles, footnotes and a last row of totals.

    The first cells of those that held anything are added to `dropped`.
    """
    lead = _lead(layout)
    leading = [row[lead] for row in layout.body if not is_blank(row[lead])]
    measured = sum(map(is_value, leading)) > 0.7 * len(leading)
    held = table_of([], len(layout.names))  # The last rows wait, since they may be the file's last.
    for batch in batches:
        batch = _without_interruptions(batch, layout, lead, measured, dropped)
        batch = pa.concat_tables([held, batch])
        cut = max(0, len(batch) - _LAST_ROWS)
        held = batch.slice(cut)
        if cut:
            yield batch.slice(0, cut)
    yield _without_footer(held, lead, dropped)


def refusing_footers(batches: Iterable[pa.Table], layout: Layout) -> Iterator[pa.Table]:
    """The same batches, unless their last rows turn out not to be data."""
    ends: deque[pa.Table] = deque(maxlen=2)
    for batch in batches:
        ends.append(batch.slice(max(0, len(batch) - _LAST_ROWS)))
        yield batch
    last = pa.concat_tables(ends, promote_options="permissive")
    last = last.slice(max(0, len(last) - _LAST_ROWS))
    if len(_without_footer(last, _lead(layout), [])) < len(last):
        raise Irregular


def _lead(layout: Layout) -> int:
    """The first column that holds anything."""
    return next((p for p in range(len(layout.names)) if any(row[p] for row in layout.body)), 0)


def _rows_of(table: pa.Table) -> list[Row]:
    columns = [[tidy(str(cell)) for cell in column.to_pylist()] for column in table.columns]
    return [list(row) for row in zip(*columns, strict=True)]


def _without_interruptions(
    batch: pa.Table, layout: Layout, lead: int, measured: bool, dropped: list[str]
) -> pa.Table:
    suspects = np.arange(len(batch))
    header = layout.header or [""] * batch.num_columns
    # Nearly every row is cleared by the first column looked at.
    for position in [p for p in range(batch.num_columns) if p != lead] or [lead]:
        cells = batch.column(position)
        cells = pc.utf8_trim_whitespace(cells if len(suspects) == len(batch) else cells.take(suspects))
        suspects = suspects[pc.is_in(cells, pa.array(["", header[position]])).to_numpy()]
        if not len(suspects):
            return batch
    rows = dict(zip(suspects.tolist(), _rows_of(batch.take(suspects)), strict=True))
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


def _without_footer(last: pa.Table, lead: int, dropped: list[str]) -> pa.Table:
    rows = _rows_of(last)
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
    return last.slice(0, len(rows))
