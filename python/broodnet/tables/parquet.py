"""Parquet files, whose columns already have types."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from .names import find_columns
from .streams import check_size
from .survey import frame_of, tidy_text


def parquet_frames(
    path: Path, text: Sequence[str], rows: int | None, most_bytes: float
) -> Iterator[pd.DataFrame]:
    """Frames of `rows` rows, or one frame of all."""
    with pa.parquet.ParquetFile(path, buffer_size=2**20, pre_buffer=False) as file:
        groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
        check_size(file.metadata.num_rows * file.metadata.num_columns * 4, most_bytes)
        check_size(sum(group.total_byte_size for group in groups), most_bytes)
        # Whole numbers with a gap anywhere are floats in every block, not just in the blocks with gaps.
        chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
        gappy = {c.path_in_schema for c in chunks if c.statistics is None or c.statistics.null_count != 0}
        stored = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
        as_text = {stored[position] for position in find_columns(text, stored)}
        as_text |= gappy & {chunk.path_in_schema for chunk in chunks if _has_long_codes(chunk)}
        whole = rows is None or file.metadata.num_rows == 0
        for batch in [file.read(stored)] if whole else file.iter_batches(rows, columns=stored):
            columns = [
                _tidied(cells, name in as_text, name in gappy)
                for name, cells in zip(stored, batch.columns, strict=True)
            ]
            yield frame_of(columns, stored)


def _has_long_codes(chunk: pa.parquet.ColumnChunkMetaData) -> bool:
    """Whether whole numbers would lose digits as floats."""
    most = chunk.statistics.max if chunk.statistics is not None and chunk.statistics.has_min_max else None
    return isinstance(most, int) and most > 2**53


def _tidied(cells: pa.Array, as_text: bool, gappy: bool) -> pa.Array:
    kind = cells.type
    if as_text or pa.types.is_string(kind) or pa.types.is_large_string(kind):
        return tidy_text(cells.cast(pa.large_string()))
    if pa.types.is_decimal(kind) or (gappy and (pa.types.is_integer(kind) or pa.types.is_boolean(kind))):
        return cells.cast(pa.float64(), safe=False)
    return cells
