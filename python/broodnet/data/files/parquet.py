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
from .table_file import TableFile
from .text_column import tidy_text

_BUFFER_BYTES = 2**16  # Each column has a buffer of its own.
_LEAST_CELL_BYTES = 4
_NO_WORDS = ("",)  # Parquet has nulls of its own, so its NA is text.

Keys = dict[str, object]  # What the folders above a file say of all its rows, as site=3 does.


class ParquetFile(TableFile):
    def __init__(self, path: PathLike, file: Path, most_bytes: float) -> None:
        self.path = path
        self._parts, self._schema = (
            _parts_of(file) if file.is_dir() else ({file: {}}, pa.parquet.read_schema(file))
        )
        if any(
            b"pandas." in (field.metadata or {}).get(b"ARROW:extension:name", b"") for field in self._schema
        ):
            _register_pandas_types()
            self._parts, self._schema = _parts_of(file)
        self.names = [name for name in self._schema.names if not name.startswith("__index_level_")]
        described = (self._schema.pandas_metadata or {}).get("columns", [])
        self._categories = {each["field_name"] for each in described if each["pandas_type"] == "categorical"}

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
                    batch = self._completed(stored, keys)
                    columns = list(map(self._tidied, self.names, batch.columns))
                    columns += [batch.column(name).cast(pa.large_string()) for name in copied]
                    yield pa.table(columns, [*self.names, *copied])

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

    def _tidied(self, name: str, cells: pa.ChunkedArray) -> pa.ChunkedArray:
        kind = cells.type
        types = pa.types
        is_text = types.is_string(kind) or types.is_large_string(kind)
        if is_text or name in self.declared or name in self._long_codes:
            cells = tidy_text(cells.cast(pa.large_string()), _NO_WORDS)
        elif types.is_decimal(kind):
            cells = cells.cast(pa.float64(), safe=False)
        # Arrow gives back only a categorical of text as one.
        is_lost_category = name in self._categories and not (types.is_nested(kind) or _is_extension(kind))
        return cells.dictionary_encode() if is_lost_category and name not in self.declared else cells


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


def _is_extension(kind: pa.DataType) -> bool:
    return isinstance(kind, pa.BaseExtensionType)


def _register_pandas_types() -> None:
    """Until pandas has once handed Arrow a period, Arrow reads one as its bare number."""
    import pandas as pd

    pa.array(pd.PeriodIndex([], freq="D").array)


def _may_have_gaps(chunk: pa.parquet.ColumnChunkMetaData) -> bool:
    return chunk.statistics is None or chunk.statistics.null_count != 0


def _has_long_codes(chunk: pa.parquet.ColumnChunkMetaData) -> bool:
    """Whether whole numbers would lose digits as floats."""
    most = chunk.statistics.max if chunk.statistics is not None and chunk.statistics.has_min_max else None
    return isinstance(most, int) and most > 2**53
