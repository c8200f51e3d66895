"""What the formats share whose columns already have types."""

from collections.abc import Collection, Sequence

import pyarrow as pa

from .table_file import TableFile
from .text_column import tidy_text

LARGEST_EXACT = 2**53  # Whole numbers beyond it would lose digits as floats.
_NO_WORDS = ("",)  # These formats have nulls of their own, so their NA is text.


def is_text(kind: pa.DataType) -> bool:
    return pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_string_view(kind)


def has_pandas_types(schema: pa.Schema) -> bool:
    return any(b"pandas." in (field.metadata or {}).get(b"ARROW:extension:name", b"") for field in schema)


def register_pandas_types() -> None:
    """Until pandas has once handed Arrow a period, Arrow reads one as its bare number."""
    import pandas as pd

    pa.array(pd.PeriodIndex([], freq="D").array)


class TypedFile(TableFile):
    _long_codes: Collection[str] = ()  # Columns with gaps, and whole numbers that no float holds.

    def _describe(self, schema: pa.Schema) -> None:
        self.names = [name for name in schema.names if not name.startswith("__index_level_")]
        described = (schema.pandas_metadata or {}).get("columns", [])
        self._categories = {each["field_name"] for each in described if each["pandas_type"] == "categorical"}

    def _batch_of(self, stored: pa.Table, copied: Sequence[str]) -> pa.Table:
        columns = [self._tidied(name, stored.column(name)) for name in self.names]
        return pa.table([*columns, *map(stored.column, copied)], [*self.names, *copied])

    def _tidied(self, name: str, cells: pa.ChunkedArray) -> pa.ChunkedArray:
        kind = cells.type
        if is_text(kind) or name in self.declared or name in self._long_codes:
            cells = tidy_text(cells.cast(pa.large_string()), _NO_WORDS)
        elif pa.types.is_decimal(kind):
            cells = cells.cast(pa.float64(), safe=False)
        # Parquet gives back only a categorical of text as one.
        is_plain = not (pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType))
        is_lost_category = name in self._categories and is_plain
        return cells.dictionary_encode() if is_lost_category and name not in self.declared else cells
