"""Parquet files, and folders of them. Their columns already have types."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from ...aliases import PathLike
from ...errors import InputError
from ..names import name_order
from .streams import blaming, check_size
from .typed_file import LARGEST_EXACT, TypedFile, has_pandas_types, register_pandas_types

_BUFFER_BYTES = 2**16  # Each column has a buffer of its own.
_LEAST_CELL_BYTES = 4

Keys = dict[str, object]  # What the folders above a file say of all its rows, as site=3 does.


class ParquetFile(TypedFile):
    def __init__(self, path: PathLike, file: Path, most_bytes: float) -> None:
        self.path = path
        self._parts, self._schema = (
            _parts_of(file) if file.is_dir() else ({file: {}}, pa.parquet.read_schema(file))
        )
        if has_pandas_types(self._schema):
            register_pandas_types()
            self._parts, self._schema = _parts_of(file)
        self._describe(self._schema)

        metadata = list(map(pa.parquet.read_metadata, self._parts))
        self.n_rows = sum(each.num_rows for each in metadata)
        groups = [each.row_group(index) for each in metadata for index in range(each.num_row_groups)]
        check_size(self.n_rows * len(self.names) * _LEAST_CELL_BYTES, most_bytes)
        self.n_bytes = sum(group.total_byte_size for group in groups)
        check_size(self.n_bytes, most_bytes)
        chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
        gaps = {chunk.path_in_schema for chunk in chunks if _may_have_gaps(chunk)}
        gaps |= {name for keys in self._parts.values() for name, key in keys.items() if key is None}
        self.with_gaps = frozenset(gaps)
        self._long_codes = gaps & {chunk.path_in_schema for chunk in chunks if _has_long_codes(chunk)}

    def whole(self) -> pa.Table:
        with blaming(self.path), ThreadPoolExecutor(pa.cpu_count()) as pool:
            parts = []
            for file, keys in self._parts.items():
                with pa.parquet.ParquetFile(file) as opened:
                    parts.append(self._completed(opened.read(self._stored_names(opened)), keys))
            return pa.table(
                list(pool.map(self._tidied, self.names, pa.concat_tables(parts).columns)), self.names
            )

    def _batches(self, copied: Sequence[str] = ()) -> Iterator[pa.Table]:
        for file, keys in self._parts.items():
            with pa.parquet.ParquetFile(file, buffer_size=_BUFFER_BYTES, pre_buffer=False) as opened:
                names = self._stored_names(opened)
                batches = opened.iter_batches(self._usual_rows, columns=names, use_threads=False)
                for stored in batches if opened.metadata.num_rows else [opened.read(names)]:
                    yield self._batch_of(self._completed(stored, keys), copied)

    def _stored_names(self, opened: pa.parquet.ParquetFile) -> list[str]:
        stored = set(opened.schema_arrow.names)
        return [name for name in self.names if name in stored]

    def _completed(self, stored: pa.Table | pa.RecordBatch, keys: Keys) -> pa.Table:
        """With the columns that the folders give, and the types of the whole."""
        present = dict(zip(stored.column_names, stored.columns, strict=True))
        columns = []
        for field in map(self._schema.field, self.names):
            cells = present.get(field.name)
            if cells is None:
                cells = pa.repeat(pa.scalar(keys.get(field.name), field.type), len(stored))
            columns.append(cells if cells.type == field.type else cells.cast(field.type))
        return pa.table(columns, self.names)


def _parts_of(path: Path) -> tuple[dict[Path, Keys], pa.Schema]:
    """The files of a folder in the order of their names, and the columns that any of them has."""
    import pyarrow.dataset as ds

    if Path(path, "_delta_log").is_dir():
        raise InputError("It is a Delta table, whose files may hold deleted rows. Export it as Parquet.")
    try:
        folder = ds.dataset(path, format="parquet", partitioning="hive")
        fragments = sorted(folder.get_fragments(), key=lambda fragment: name_order(fragment.path))
        schemas = [fragment.physical_schema for fragment in fragments]
    except pa.ArrowInvalid:
        fragments = []
    if not fragments:
        raise InputError("It is a folder, and not one of Parquet files alone. Name a file.")
    parts = {Path(each.path): ds.get_partition_keys(each.partition_expression) for each in fragments}
    stored = {name for schema in schemas for name in schema.names}
    keys = pa.schema([field for field in folder.schema if field.name not in stored])
    unified = pa.unify_schemas([*schemas, keys], promote_options="permissive")
    return {file: dict.fromkeys(keys.names) | given for file, given in parts.items()}, unified


def _may_have_gaps(chunk: pa.parquet.ColumnChunkMetaData) -> bool:
    return chunk.statistics is None or chunk.statistics.null_count != 0


def _has_long_codes(chunk: pa.parquet.ColumnChunkMetaData) -> bool:
    """Whether whole numbers would lose digits as floats."""
    most = chunk.statistics.max if chunk.statistics is not None and chunk.statistics.has_min_max else None
    return isinstance(most, int) and most > LARGEST_EXACT
