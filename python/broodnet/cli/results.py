"""Writing predictions, in the format that the file's name asks for."""

import io
import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import NamedTuple, TextIO, TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from ..data.files.typed_file import is_text
from ..errors import InputError, warn
from ..messages import listed, plural
from ..tables.read import frame_of
from ..tables.write import count_guarded, csv_text
from ..writing import replacing

_PACKING = re.compile(r"\.(gz|bz2|zst|lz4)$")
_OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".tsv", ".zip", ".xz", ".brood", ".onnx", ".feather", ".arrow")


class Block(NamedTuple):
    kept: pa.Table  # As they came.
    results: pd.DataFrame


Writer: TypeAlias = Callable[[Iterator[Block], str | None], None]


def writer_for(out: str | None, wants_json: bool) -> Writer:
    name = (out or "").lower()
    if name.endswith(".parquet"):
        if wants_json:
            raise InputError(f"--out {out} asks for Parquet. Leave out --json.")
        return _write_parquet
    unpacked = _PACKING.sub("", name)
    if unpacked.endswith((*_OTHER_FORMATS, ".parquet")):
        raise InputError(f"Predictions are written as Parquet, CSV or JSON, so --out can't be {out}.")
    if unpacked.endswith((".jsonl", ".ndjson")):
        return _write_json_lines
    return _write_json if wants_json or unpacked.endswith(".json") else _write_csv


def _write_csv(blocks: Iterator[Block], out: str | None) -> None:
    guarded: Counter[str] = Counter()
    with _opened(out) as stream:
        for count, block in enumerate(blocks):
            stream.write(csv_text(_with_kept_text(block), header=not count))
            for name, cells in zip(block.kept.column_names, block.kept.columns, strict=True):
                guarded[name] += count_guarded(cells.cast(pa.large_string()))
    if total := guarded.total():
        warn(
            f"Put an apostrophe into {total:,} kept {plural('cell', total)} of {listed(+guarded)}, which a "
            "spreadsheet would run as a formula. To keep them as they are, end --out in .parquet or .jsonl."
        )


def _write_json(blocks: Iterator[Block], out: str | None) -> None:
    is_empty = True
    with _opened(out) as stream:
        for frame in filter(len, map(_with_kept_text, blocks)):
            records = frame.to_json(orient="records", lines=True, force_ascii=False, double_precision=15)
            stream.write(("[\n" if is_empty else ",\n") + records.rstrip("\n").replace("\n", ",\n"))
            is_empty = False
        stream.write("[]\n" if is_empty else "\n]\n")


def _write_json_lines(blocks: Iterator[Block], out: str | None) -> None:
    # pandas would round a kept number.
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    with _opened(out) as stream:
        for table in map(_as_table, blocks):
            rows = pa.table(list(map(_for_json, table.columns)), table.column_names).to_pylist()
            stream.writelines(f"{encode(row)}\n" for row in rows)


def _write_parquet(blocks: Iterator[Block], out: str | None) -> None:
    assert out is not None
    tables = map(_as_table, blocks)
    first = next(tables)
    with replacing(out) as draft, pa.parquet.ParquetWriter(draft, first.schema) as writer:
        for table in chain([first], tables):
            if odd := [field.name for field in table.schema if field not in first.schema]:
                raise InputError(
                    f"The tables have different types for {listed(odd)}, and a Parquet column has one. "
                    "Predict each table on its own."
                )
            writer.write_table(table)


def _with_kept_text(block: Block) -> pd.DataFrame:
    names = block.kept.column_names
    if not names:
        return block.results
    kept = pa.table([cells.cast(pa.large_string()) for cells in block.kept.columns], names)
    return pd.concat([frame_of(kept), block.results], axis=1)


def _as_table(block: Block) -> pa.Table:
    results = pa.Table.from_pandas(block.results, preserve_index=False)
    columns = map(_plain, [*block.kept.columns, *results.columns])
    return pa.table(list(columns), [*block.kept.column_names, *results.column_names])


def _plain(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """One type for text, however it was stored, so that all blocks agree."""
    kind = cells.type.value_type if pa.types.is_dictionary(cells.type) else cells.type
    return cells.cast(pa.large_string() if is_text(kind) or pa.types.is_null(kind) else kind)


def _for_json(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if not pa.types.is_floating(cells.type):
        return cells
    if cells.type != pa.float64():
        cells = cells.cast(pa.string()).cast(pa.float64())  # So that a float32 0.1 is 0.1.
    return pc.if_else(pc.is_finite(cells), cells, None)


@contextmanager
def _opened(path: str | None) -> Iterator[TextIO]:
    if path is None:
        yield sys.stdout
        return
    with replacing(path) as draft, io.TextIOWrapper(pa.output_stream(draft), "utf-8", newline="\n") as stream:
        yield stream
