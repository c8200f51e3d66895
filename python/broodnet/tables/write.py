"""Writing CSV that is safe to open in a spreadsheet."""

import os
from collections.abc import Iterator
from typing import Any, TextIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..files import PathLike, replacing

_ROWS = 65_536
_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
# A plain number, or signs alone such as + and +/-, computes nothing.
_HARMLESS = r"^([+-]?(\d+[.,]?\d*|\.\d+)([eE][+-]?\d+)?%?|[+\-/]+|[=@])$"


def write_csv(frame: pd.DataFrame, target: PathLike | TextIO, header: bool = True) -> None:
    """Write a frame without its index, to a text stream or atomically to a UTF-8 file.

    Text that a spreadsheet would run as a formula gets an apostrophe before it.
    """
    if not isinstance(target, str | os.PathLike):
        for text in _pieces(frame, header):
            target.write(text)
        return
    with replacing(target) as draft, pa.output_stream(draft) as file:  # Compresses a .gz, .bz2 or .zst.
        for text in _pieces(frame, header):
            file.write(text.encode())


def _pieces(frame: pd.DataFrame, header: bool) -> Iterator[str]:
    if header:
        yield ",".join(_guarded(pa.array(map(str, frame.columns), pa.string())).to_pylist()) + "\n"
    for start in range(0, len(frame), _ROWS):
        columns = [_cells(series) for _, series in frame.iloc[start : start + _ROWS].items()]
        # A lone empty cell is quoted, or readers would skip its line.
        empty = '""' if len(columns) == 1 else ""
        lines = pc.binary_join_element_wise(*columns, ",", null_handling="replace", null_replacement=empty)
        yield "\n".join(lines.to_pylist()) + "\n"


def _cells(series: pd.Series) -> Any:
    if series.dtype.kind in "fiu":
        return pa.array(series, from_pandas=True).cast(pa.string())
    codes, values = pd.factorize(series)
    return _guarded(pa.array(map(str, values.tolist()), pa.string())).take(pa.array(codes, mask=codes < 0))


def _guarded(cells: Any) -> Any:
    live = pc.and_not(pc.match_substring_regex(cells, _FORMULA), pc.match_substring_regex(cells, _HARMLESS))
    cells = pc.if_else(live, pc.binary_join_element_wise("'", cells, ""), cells)
    # Some spreadsheets cut lines at semicolons and tabs instead, which would start a new cell.
    cells = pc.replace_substring_regex(cells, r"([;\t] *)([=@]|[+-]+[A-Za-z(])", r"\1'\2")
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(cells, r'[",;\t\r\n]|^$'), quoted, cells)
