"""A shortcut for large, clean CSV files: Arrow reads the numbers directly, on every core.

It gives up on any sign that reading cell by cell as text would give another table.
"""

import math
import re
from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from .cells import MISSING
from .delimited import Delimited, has_line_breaks
from .numerals import parse_number
from .rows import has_footer

FEWEST_BYTES = 2**20
_WHOLE = re.compile(r"-?(0|[1-9][0-9]{0,14})")
_FRACTION = re.compile(r"-?(0|[1-9][0-9]*)?\.[0-9]+([eE][+-]?[0-9]+)?|-?[1-9][eE][+-]?[0-9]+")


def read_plain(source: Delimited, as_text: Collection[int]) -> pa.Table | None:
    """The data rows, with plain columns as numbers and the others as text; or None."""
    body = source.layout.body
    if source.careful or not source.is_plain_utf8 or source.path.stat().st_size < FEWEST_BYTES:
        return None
    if any("," in cell and not math.isnan(parse_number(cell)) for row in body for cell in row):
        return None  # What 1,234 and 1.234 mean depends on how the other columns are written.
    types = {
        str(position): pa.large_string() if position in as_text else _type_of(cells)
        for position, cells in enumerate(zip(*body, strict=True))
    }
    with pa.memory_map(str(source.path)) as file:
        padded, quoted = _scan(np.frombuffer(file.read_buffer(), np.uint8), source.separator)
        file.seek(0)
        try:
            table = pa.csv.read_csv(
                file,
                pa.csv.ReadOptions(column_names=list(types), skip_rows=source.lines_above),
                pa.csv.ParseOptions(delimiter=source.separator, newlines_in_values=quoted),
                pa.csv.ConvertOptions(column_types=types, null_values=sorted(MISSING)),
            )
        except pa.ArrowInvalid:
            return None
    texts = [column for column in table.columns if column.type == pa.large_string()]
    numbers = [column for column in table.columns if column.type != pa.large_string()]
    # Rows that are not data have no number beyond their first cell.
    if all(column.null_count for column in numbers[1:]) or has_footer(table, source.layout):
        return None
    if quoted and any(has_line_breaks(chunk) for column in texts for chunk in column.chunks):
        return None
    if padded and padded != sum(pc.sum(pc.match_substring_regex(x, "^0[0-9xX]")).as_py() for x in texts):
        return None  # A code with leading zeros was read as a number.
    # Long codes lose digits as numbers.
    extremes = (x for column in numbers for x in pc.min_max(column).as_py().values())
    return None if any(abs(value or 0) >= 1e15 for value in extremes) else table


def _type_of(cells: tuple[str, ...]) -> pa.DataType:
    present = set(cells) - MISSING
    if not present or not all(_WHOLE.fullmatch(cell) or _FRACTION.fullmatch(cell) for cell in present):
        return pa.large_string()
    return pa.int64() if all(map(_WHOLE.fullmatch, present)) else pa.float64()


def _scan(content: np.ndarray, separator: str) -> tuple[int, bool]:
    """How many cells start with a padding zero, and whether there is any quote."""
    padded, quoted, step = 0, False, 2**17
    for start in range(0, len(content), step):
        piece = content[start : start + step + 2]
        quoted = quoted or bool((piece == ord('"')).any())
        before, after = piece[:-2], piece[2:]
        found = before <= ord('"') if quoted else before < ord(" ")
        found |= before == ord(separator)
        found &= piece[1:-1] == ord("0")
        found &= after >= ord("0")
        if found.any():
            found &= (before != ord(" ")) & ((after <= ord("9")) | (after | 32 == ord("x")))
            padded += int(np.count_nonzero(found))
    return padded, quoted
