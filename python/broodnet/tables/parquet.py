"""Parquet files, whose columns already have types."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from ..data.names import find_columns
from .streams import check_size
from .survey import frame_of, tidy_text

# Each column has a buffer of its own.
_BUFFER_BYTES = 2**16


class Parquet:
    def __init__(self, path: Path, text: Sequence[str], most_bytes: float) -> None:
        self._path = path
        with pa.parquet.ParquetFile(path) as file:
            metadata, stored = file.metadata, file.schema_arrow.names
        groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
        check_size(metadata.num_rows * metadata.num_columns * 4, most_bytes)
        check_size(sum(group.total_byte_size for group in groups), most_bytes)
        self.names = [name for name in stored if not name.startswith("__index_level_")]
        self.n_rows, self.width = metadata.num_rows, len(self.names)
        # Whole numbers with a gap anywhere are floats in every block, not just in the blocks with gaps.
        chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
        self._gappy = {
            c.path_in_schema for c in chunks if c.statistics is None or c.statistics.null_count != 0
        }
        self._as_text = {self.names[position] for position in find_columns(text, self.names)}
        self._as_text |= self._gappy & {chunk.path_in_schema for chunk in chunks if _has_long_codes(chunk)}

    def whole(self) -> pd.DataFrame:
        with pa.parquet.ParquetFile(self._path) as file, ThreadPoolExecutor(pa.cpu_count()) as pool:
            return frame_of(
                list(pool.map(self._tidied, self.names, file.read(self.names).columns)), self.names
            )

    def frames(self, rows: int) -> Iterator[pd.DataFrame]:
        if not self.n_rows:
            yield self.whole()
        with pa.parquet.ParquetFile(self._path, buffer_size=_BUFFER_BYTES, pre_buffer=False) as file:
            for batch in file.iter_batches(rows, columns=self.names, use_threads=False):
                yield frame_of(list(map(self._tidied, self.names, batch.columns)), self.names)

    def _tidied(self, name: str, cells: pa.Array) -> pa.Array:
        kind, types = cells.type, pa.types
        if name in self._as_text or types.is_string(kind) or types.is_large_string(kind):
            return tidy_text(cells.cast(pa.large_string()))
        if types.is_decimal(kind) or (
            name in self._gappy and (types.is_integer(kind) or types.is_boolean(kind))
        ):
            return cells.cast(pa.float64(), safe=False)
        return cells


def _has_long_codes(chunk: pa.parquet.ColumnChunkMetaData) -> bool:
    """Whether whole numbers would lose digits as floats."""
    most = chunk.statistics.max if chunk.statistics is not None and chunk.statistics.has_min_max else None
    return isinstance(most, int) and most > 2**53
