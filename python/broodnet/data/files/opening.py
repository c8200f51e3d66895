"""Opening a file with the reader for its format."""

import math
import os
from pathlib import Path

from ...aliases import PathLike
from ...arguments import suggestion
from ...errors import InputError, InputTypeError
from .csv import CsvReader
from .formats import format_of
from .options import ReadOptions
from .streams import blaming
from .table_file import TableFile
from .text_file import TextFile

# Parsed cells take at least this many times the bytes of their file.
_LEAST_GROWTH = 2


def open_file(
    path: PathLike,
    options: ReadOptions,
    *,
    kept_bytes: float = math.inf,
    most_bytes: float = math.inf,
    verbose: bool = False,
) -> TableFile:
    """A text file is parsed now, and kept up to `kept_bytes`. Past `most_bytes` a file is refused."""
    file = existing_file(path)
    opened: TableFile
    with blaming(path):
        kind = format_of(file)
        options.check_for(kind)
        if kind == "parquet":
            from .parquet import ParquetFile

            opened = ParquetFile(path, file, most_bytes)
        elif kind in ("feather", "JSON Lines"):
            from .arrow_files import FeatherFile, JsonLinesFile

            opened = (FeatherFile if kind == "feather" else JsonLinesFile)(path, file, most_bytes)
        elif kind == "workbook":
            from .excel import SheetReader

            opened = TextFile(path, SheetReader(file, options), options, math.inf, verbose)
        else:
            if file.stat().st_size * _LEAST_GROWTH > kept_bytes:
                kept_bytes = 0
            opened = TextFile(path, CsvReader(file, options, most_bytes), options, kept_bytes, verbose)
    return opened.declaring(options.text)


def existing_file(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"`path` must be the name of a file, not a {type(path).__name__}.")
    file = Path(path).expanduser()
    with blaming(path):
        if not file.exists():
            beside = (each.name for each in file.parent.glob("*"))
            raise InputError(f"There is no such file.{suggestion(file.name, beside)}")
        if not (file.is_file() or file.is_dir()):
            raise InputError("It is a device or a pipe. Name a file.")
    return file
