"""Reading a table from a file as people save it."""

import math
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from ..aliases import PathLike
from ..arguments import suggestion, whole_number
from ..errors import InputError, InputTypeError
from .options import Options
from .parquet import Parquet
from .pieces import Irregular
from .streams import DAMAGE, format_of
from .surveyed import Surveyed, Watch

MOST_BYTES = 8 * 2**30
_BLOCK_CELLS, _FEWEST_BLOCK_ROWS = 1_000_000, 256


def read_table(
    path: PathLike,
    *,
    text: Iterable[str] = (),
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel or Parquet file, compressed or not, into a data frame.

    Titles, comments, empty rows, stray spaces, decimal commas and the like are dealt with. The options
    are for the rare file that could mean two things.

    Args:
        path: The file.
        text: Names of columns to keep as text, whatever they look like.
        header: Whether the table starts with a row of names. Without one, columns are V1, V2 and so on.
        separator: The character between cells.
        decimal: "." or ",", for numbers such as 1,234.
        encoding: The name of the text's encoding, such as "cp949".
        sheet: A sheet's name, or its position counted from 1. By default, the first that holds a table.
    """
    options = Options(text, header, separator, decimal, encoding, sheet)
    with _naming(path):
        file, kind = _found(path, options)
        if kind == "parquet":
            return Parquet(file, options.text, MOST_BYTES).whole()
        table = Surveyed(file, kind, options, MOST_BYTES)
        _say(table.remarks)
        return table.whole()


def read_blocks(path: PathLike, rows: int | None = None, **options: Any) -> Iterator[pd.DataFrame]:
    """Yield the frame of `read_table` in blocks, in bounded memory for CSV and Parquet.

    A block has `rows` rows; by default, about a million cells. There is at least one block.
    """
    file = TableFile(path, Options.of(options))
    _say(file.remarks)
    yield from file.blocks(rows)


class TableFile:
    """A file whose `names` and `n_rows` are known, and whose rows can be gone through many times.

    A text file is first read once through to settle the columns' types. That is remembered while the
    file stays unchanged, so opening it again is quick and has no `remarks` to repeat.
    """

    def __init__(self, path: PathLike, options: Options, watch: Watch = iter) -> None:
        self.path, self.remarks = path, []
        with _naming(path):
            file, kind = _found(path, options)
            # A sheet holds its cells, which is too much to remember.
            known = _memory(file.resolve(), options, _version(file)) if kind == "text" else []
            if kind == "parquet":
                known.append(Parquet(file, options.text, math.inf))
            elif not known:
                known.append(Surveyed(file, kind, options, None, watch))
                self.remarks = known[0].remarks
        self._table = known[0]
        self.names: list[str] = self._table.names
        self.n_rows: int = self._table.n_rows

    def blocks(self, rows: int | None = None) -> Iterator[pd.DataFrame]:
        usual = max(_FEWEST_BLOCK_ROWS, _BLOCK_CELLS // max(1, self._table.width))
        rows, start = usual if rows is None else whole_number(rows, "rows"), 0
        with _naming(self.path):
            for frame in self._table.frames(rows):
                frame.index = pd.RangeIndex(start, start := start + len(frame))
                if start > self.n_rows:
                    break
                yield frame
            if start != self.n_rows:
                raise Irregular


def _say(remarks: list[Any]) -> None:
    for say, remark in remarks:
        say(remark)


@lru_cache(maxsize=64)
def _memory(file: Path, options: Options, version: tuple[int, int]) -> list[Any]:
    """The same list for the same arguments."""
    return []


def _version(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_size, status.st_mtime_ns


def _found(path: PathLike, options: Options) -> tuple[Path, str]:
    """The file and its format."""
    file = Path(path).expanduser()
    if not file.exists():
        beside = (each.name for each in file.parent.glob("*"))
        raise InputError(f"There is no such file.{suggestion(file.name, beside)}")
    if not file.is_file():
        raise InputError("It is a folder or a pipe. Name a file.")
    options.check_for(kind := format_of(file))
    return file, kind


@contextmanager
def _naming(path: PathLike) -> Iterator[None]:
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"`path` must be the name of a file, not a {type(path).__name__}.")
    try:
        yield
    except InputError as error:
        raise InputError(f"Can't read {path}. {error}") from None
    except Irregular:
        raise InputError(f"{path} changed while it was read. Try again once it is complete.") from None
    except DAMAGE as error:
        raise InputError(f"Can't read {path}. It is damaged, cut short or locked ({error}).") from error
