"""Parquet files, whose columns already have types."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from ...aliases import PathLike
from .streams import blaming, check_size
from .table_file import TableFile
from .text_column import tidy_text

_BUFFER_BYTES = 2**16  # Each column has a buffer of its own.
_LEAST_CELL_BYTES = 4


class ParquetFile(TableFile):
    def __init__(self, path: PathLike, file: Path, most_bytes: float) -> None:
        self.path = path
        self._file = file
        with pa.parquet.ParquetFile(file) as opened:
            metadata = opened.metadata
            self.names = [name for name in opened.schema_arrow.names if not name.startswith("__index_level_")]
        self.n_rows = metadata.num_rows
        groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
        check_size(metadata.num_rows * metadata.num_columns * _LEAST_CELL_BYTES, most_bytes)
        check_size(sum(group.total_byte_size for group in groups), most_bytes)
        # Whole numbers with a gap anywhere are floats in every batch, not just in the batches with gaps.
        chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
        self._with_gaps = {chunk.path_in_schema for chunk in chunks if _may_have_gaps(chunk)}
        with_long_codes = {chunk.path_in_schema for chunk in chunks if _has_long_codes(chunk)}
        self._as_text = frozenset(self._with_gaps & with_long_codes)

    def whole(self) -> pa.Table:
        with blaming(self.path), pa.parquet.ParquetFile(self._file) as file:
            columns = file.read(self.names).columns
            with ThreadPoolExecutor(pa.cpu_count()) as pool:
                return pa.table(list(pool.map(self._tidied, self.names, columns)), self.names)

    def _batches(self, copied: Sequence[str] = ()) -> Iterator[pa.Table]:
        with pa.parquet.ParquetFile(self._file, buffer_size=_BUFFER_BYTES, pre_buffer=False) as file:
            batches = file.iter_batches(self._usual_rows, columns=self.names, use_threads=False)
            for batch in batches if self.n_rows else [file.read(self.names)]:
                columns = list(map(self._tidied, self.names, batch.columns))
                columns += [batch.column(name).cast(pa.large_string()) for name in copied]
                yield pa.table(columns, [*self.names, *copied])

    def _tidied(self, name: str, cells: pa.Array) -> pa.Array:
        kind = cells.type
        types = pa.types
        if name in self._as_text or types.is_string(kind) or types.is_large_string(kind):
            return tidy_text(cells.cast(pa.large_string()))
        has_gaps = name in self._with_gaps and (types.is_integer(kind) or types.is_boolean(kind))
        return cells.cast(pa.float64(), safe=False) if has_gaps or types.is_decimal(kind) else cells


def _may_have_gaps(chunk: pa.parquet.ColumnChunkMetaData) -> bool:
    return chunk.statistics is None or chunk.statistics.null_count != 0


def _has_long_codes(chunk: pa.parquet.ColumnChunkMetaData) -> bool:
    """Whether whole numbers would lose digits as floats."""
    most = chunk.statistics.max if chunk.statistics is not None and chunk.statistics.has_min_max else None
    return isinstance(most, int) and most > 2**53
