"""Writing CSV that is safe to open in a spreadsheet."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
# A plain number, or signs alone such as + and +/-, computes nothing.
_HARMLESS = r"^([+-]?(\d+[.,]?\d*|\.\d+)([eE][+-]?\d+)?%?|[+\-/]+|[=@])$"


def csv_text(frame: pd.DataFrame, header: bool = True) -> str:
    """A frame's lines, without its index. Text that a spreadsheet would run gets an apostrophe before it."""
    names = (
        ",".join(_guarded(pa.array(map(str, frame.columns), pa.string())).to_pylist()) + "\n"
        if header
        else ""
    )
    if not len(frame):
        return names
    columns = [_cells(series) for _, series in frame.items()]
    lines = pc.binary_join_element_wise(*columns, ",", null_handling="replace")
    return names + pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")[0].as_py() + "\n"


def _cells(series: pd.Series) -> pa.Array:
    if series.dtype.kind in "fiu":
        return pa.array(series.to_numpy(), from_pandas=True).cast(pa.string())
    codes, values = pd.factorize(series)
    return _guarded(pa.array(map(str, values.tolist()), pa.string())).take(pa.array(codes, mask=codes < 0))


def count_guarded(cells: pa.ChunkedArray) -> int:
    """How many of these texts `csv_text` changes."""
    texts = cells.cast(pa.string())
    return pc.sum(pc.not_equal(_disarmed(texts), texts), min_count=0).as_py()


def _disarmed(cells: pa.Array) -> pa.Array:
    live = pc.and_not(pc.match_substring_regex(cells, _FORMULA), pc.match_substring_regex(cells, _HARMLESS))
    cells = pc.if_else(live, pc.binary_join_element_wise("'", cells, ""), cells)
    # Some spreadsheets cut lines at semicolons and tabs instead, which would start a new cell.
    return pc.replace_substring_regex(cells, r"([;\t] *)([=@]|[+-]+[A-Za-z(])", r"\1'\2")


def _guarded(cells: pa.Array) -> pa.Array:
    cells = _disarmed(cells)
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(cells, r'[",;\t\r\n]|^$'), quoted, cells)
