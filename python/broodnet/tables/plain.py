"""A shortcut for large, clean CSV files: Arrow reads the numbers directly.

It gives up on any sign that reading cell by cell as text would give another table.
"""

import math
import re
from collections.abc import Collection, Iterator
from functools import partial, reduce
from itertools import filterfalse

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..data.values.keys import MISSING
from ..data.values.numbers import parse_number
from .delimited import Delimited
from .pieces import Irregular
from .rows import refusing_footers

FEWEST_BYTES = 2**20
_TEXT = pa.large_string()
_WHOLE = re.compile(r"-?(0|[1-9][0-9]{0,14})")
_FRACTION = re.compile(r"-?(0|[1-9][0-9]*)?\.[0-9]+([eE][+-]?[0-9]+)?|-?[1-9][eE][+-]?[0-9]+")


def plain_types(source: Delimited, as_text: Collection[int]) -> list[pa.DataType] | None:
    """Numbers for the columns that start with plain ones, and text for the others; or None."""
    body = source.layout.body
    if source.careful or source.path.stat().st_size < FEWEST_BYTES:
        return None
    if any("," in cell and not math.isnan(parse_number(cell)) for cell in set().union(*body)):
        return None  # What 1,234 and 1.234 mean depends on how the other columns are written.
    columns = enumerate(zip(*body, strict=True))
    return [_TEXT if position in as_text else _type_of(cells) for position, cells in columns]


def plain_batches(source: Delimited, types: list[pa.DataType]) -> Iterator[pa.Table]:
    return refusing_footers(source.in_pieces(partial(_read, source, types)), source.layout)


def _read(source: Delimited, types: list[pa.DataType], piece: bytearray, skipped: int) -> pa.Table:
    padded, quoted = _padded_cells(piece, source.separator), b'"' in piece
    try:
        table = source.parse(piece, skipped, types, quoted)
    except pa.ArrowInvalid:  # Perhaps fractions, among numbers that started whole.
        table = source.parse(piece, skipped, [x if x == _TEXT else pa.float64() for x in types], quoted)
    texts = [column for column in table.columns if column.type == _TEXT]
    numbers = [column for column in table.columns if column.type != _TEXT]
    if _has_empty_row(numbers[1:]):
        raise Irregular  # Rows that are not data have no number beyond their first cell.
    if padded and padded != sum(pc.sum(pc.match_substring_regex(x, "^0[0-9xX]")).as_py() or 0 for x in texts):
        raise Irregular  # A code with leading zeros was read as a number.
    if any(np.fmax.reduce(np.abs(column.to_numpy()), initial=0) >= 1e15 for column in numbers):
        raise Irregular  # Long codes lose digits as numbers.
    return table


def _has_empty_row(columns: list[pa.ChunkedArray]) -> bool:
    if not all(column.null_count for column in columns):
        return False
    return not columns or pc.any(reduce(pc.and_, map(pc.is_null, columns))).as_py()


def _type_of(cells: tuple[str, ...]) -> pa.DataType:
    present = set(cells) - MISSING
    others = list(filterfalse(_WHOLE.fullmatch, present))
    if not present or not all(map(_FRACTION.fullmatch, others)):
        return _TEXT
    return pa.float64() if others else pa.int64()


def _padded_cells(piece: bytearray, separator: str) -> int:
    """How many cells start with a padding zero."""
    content, mark, step = np.frombuffer(piece, np.uint8), ord(separator), 2**18
    count = int(bool(re.match(rb"0[0-9xX]", piece)))  # Nothing comes before the first cell.
    for start in range(0, len(content), step):
        part = content[start : start + step + 2]
        before, after = part[:-2], part[2:]
        # A rough look, in few passes, clears nearly every part.
        found = before <= ord(",")
        if mark > ord(","):
            found |= before == mark
        found &= part[1:-1] == ord("0")
        found &= after >= ord("0")
        if found.any():
            found &= (before < ord(" ")) | (before == ord('"')) | (before == mark)
            count += int(np.count_nonzero(found & ((after <= ord("9")) | (after | 32 == ord("x")))))
    return count
