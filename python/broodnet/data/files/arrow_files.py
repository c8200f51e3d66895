"""Feather and JSON Lines, as Arrow reads them."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from ...aliases import PathLike
from ...errors import InputError
from ...messages import listed
from .streams import check_size, unpacked
from .typed_file import LARGEST_EXACT, TypedFile, has_pandas_types, register_pandas_types

MOST_JSON_BYTES = 2**30
_LONGEST_LINE = 2**22


class _ArrowFile(TypedFile):
    """These formats keep no statistics, so one pass counts the rows and finds the gaps."""

    def _survey(self, most_bytes: float) -> None:
        self.n_rows = 0
        long_numbers = set()
        for table in self._tables():
            if repeated := [name for name, count in Counter(table.column_names).items() if count > 1]:
                raise InputError(f"It has several columns called {listed(repeated)}. Rename them.")
            self.n_rows += len(table)
            self.n_bytes += table.nbytes
            check_size(self.n_bytes, most_bytes)
            columns = dict(zip(table.column_names, table.columns, strict=True))
            self.with_gaps |= {name for name, cells in columns.items() if cells.null_count}
            long_numbers |= {
                x for x, cells in columns.items() if pa.types.is_integer(cells.type) and _is_long(cells)
            }
        self._describe(table.schema)
        self._long_codes = self.with_gaps & long_numbers

    @abstractmethod
    def _tables(self) -> Iterator[pa.Table]:
        """At least one."""

    def _batches(self, copied: Sequence[str] = ()) -> Iterator[pa.Table]:
        for table in self._tables():
            for start in range(0, max(1, len(table)), self._usual_rows):
                yield self._batch_of(table.slice(start, self._usual_rows), copied)


class FeatherFile(_ArrowFile):
    def __init__(self, path: PathLike, file: Path, most_bytes: float) -> None:
        self.path = path
        self._file = file
        with unpacked(file) as stream:
            if has_pandas_types(pa.ipc.open_file(stream).schema):
                register_pandas_types()
        self._survey(most_bytes)

    def _tables(self) -> Iterator[pa.Table]:
        with unpacked(self._file) as stream, pa.ipc.open_file(stream) as reader:
            if not reader.num_record_batches:
                yield _without_views(reader.read_all())
            for index in range(reader.num_record_batches):
                yield _without_views(pa.Table.from_batches([reader.get_batch(index)]))


class JsonLinesFile(_ArrowFile):
    """It is held in memory, since the last line may add a column or widen a type."""

    def __init__(self, path: PathLike, file: Path, most_bytes: float) -> None:
        self.path = path
        with unpacked(file) as stream:
            content = b"" if file.stat().st_size > MOST_JSON_BYTES else stream.read(MOST_JSON_BYTES + 1)
        if not 0 < len(content) <= MOST_JSON_BYTES:
            raise InputError("It is more than 1 GB of JSON Lines. Split it, or save it as CSV or Parquet.")
        table = _parsed(content)
        if nested := [field.name for field in table.schema if pa.types.is_nested(field.type)]:
            raise InputError(
                f"It is JSON with lists or objects in {listed(nested)}. Give each row as one flat object."
            )
        # Arrow takes some text for times, which would lose its spelling and its zone.
        if times := [(x.name, pa.string()) for x in table.schema if pa.types.is_timestamp(x.type)]:
            table = _parsed(content, pa.schema(times)).select(table.column_names)
        self._table = table
        self._survey(most_bytes)
        self.kept_bytes = self.n_bytes

    def _tables(self) -> Iterator[pa.Table]:
        yield self._table

    def _batches(self, copied: Sequence[str] = ()) -> Iterator[pa.Table]:
        for name in copied:
            if pa.types.is_floating(self._table[name].type) and _is_long(self._table[name]):
                raise InputError(f"Column {name!r} has numbers too long to copy exactly. Put them in quotes.")
        return super()._batches(copied)


def _parsed(content: bytes, schema: pa.Schema | None = None) -> pa.Table:
    # With one thread, the row in an error counts from the top.
    reading = pa.json.ReadOptions(use_threads=False, block_size=_LONGEST_LINE)
    try:
        table = pa.json.read_json(pa.BufferReader(content), reading, pa.json.ParseOptions(schema))
        table.validate(full=True)
    except pa.ArrowInvalid as error:
        raise InputError(
            f"It is JSON that makes no table ({error}). Write UTF-8, with one object on each line, "
            "one type for each key, and null for what is missing."
        ) from None
    return table


def _is_long(numbers: pa.ChunkedArray) -> bool:
    return any(abs(end or 0) > LARGEST_EXACT for end in pc.min_max(numbers).as_py().values())


def _without_views(table: pa.Table) -> pa.Table:
    """polars writes text as views, which few of Arrow's functions take."""

    def plain(kind: pa.DataType) -> pa.DataType:
        if pa.types.is_dictionary(kind):
            return pa.dictionary(pa.int32(), plain(kind.value_type), kind.ordered)
        return pa.large_string() if pa.types.is_string_view(kind) else kind

    return table.cast(pa.schema([x.with_type(plain(x.type)) for x in table.schema], table.schema.metadata))
