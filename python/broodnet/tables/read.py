"""Reading a table from a file as people save it."""

import codecs
import math
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from ..arguments import flag, one_of, suggestion, whole_number
from ..errors import InputError, InputTypeError, warn
from ..files import PathLike
from ..messages import listed, tell
from .delimited import Delimited, Irregular
from .names import find_columns
from .parquet import parquet_frames
from .plain import read_plain
from .rows import data_rows
from .streams import DAMAGE, format_of
from .survey import Survey, frame_of
from .workbook import Sheet

MOST_BYTES = 8 * 2**30
_APPLIES_TO = {
    "header": ("text", "workbook"),
    "decimal": ("text", "workbook"),
    "separator": ("text",),
    "encoding": ("text",),
    "sheet": ("workbook",),
}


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
    options = _Options(_names_in(text), header, separator, decimal, encoding, sheet)
    with _reading(path, options) as (file, kind):
        if kind == "parquet":
            (frame,) = parquet_frames(file, options.text, None, MOST_BYTES)
            return frame
        reading = _Reading(file, kind, options, keep=True)
        return reading.frame(reading.kept)


def read_blocks(
    path: PathLike, rows: int = 65_536, *, text: Iterable[str] = (), **options: Any
) -> Iterator[pd.DataFrame]:
    """Yield the frame of `read_table` in blocks of `rows` rows, in bounded memory for CSV and Parquet.

    A text file is first read once through to settle the columns' types. That is remembered while the
    file stays unchanged, so later passes are quicker and repeat no message. There is at least one block.
    """
    rows, chosen = whole_number(rows, "rows"), _Options(_names_in(text), **options)
    with _reading(path, chosen) as (file, kind):
        if kind == "parquet":
            frames = parquet_frames(file, chosen.text, rows, math.inf)
        else:
            status = file.stat()
            remember = _remembered if kind == "text" else _remembered.__wrapped__  # A sheet holds its cells.
            frames = remember(file.resolve(), kind, chosen, (status.st_size, status.st_mtime_ns)).frames(rows)
        start = 0
        for frame in frames:
            frame.index = pd.RangeIndex(start, start := start + len(frame))
            yield frame


@dataclass(frozen=True)
class _Options:
    text: tuple[str, ...]
    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | int | None = None

    def __post_init__(self) -> None:
        if self.header is not None:
            flag(self.header, "header")
        if self.decimal is not None:
            one_of(self.decimal, "decimal", (".", ","))
        mark = self.separator
        if mark is not None and not (
            isinstance(mark, str) and len(mark.encode()) == 1 and mark not in '"\r\n'
        ):
            raise InputError(f"`separator` must be one character, such as ';', not {mark!r}.")
        try:
            "".encode(codecs.lookup(self.encoding or "utf-8").name)
        except (LookupError, TypeError):
            raise InputError(f"`encoding` must be a name such as 'cp949', not {self.encoding!r}.") from None


def _names_in(text: Any) -> tuple[str, ...]:
    names = tuple(text) if isinstance(text, Iterable) and not isinstance(text, str) else (text,)
    if not all(isinstance(name, str) for name in names):
        raise InputTypeError(f"`text` must hold names of columns, not {text!r}.")
    return names


@contextmanager
def _reading(path: PathLike, options: _Options) -> Iterator[tuple[Path, str]]:
    """Yield the file and its format, and put its name in any error."""
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"`path` must be the name of a file, not a {type(path).__name__}.")
    file = Path(path).expanduser()
    try:
        if not file.exists():
            beside = (each.name for each in file.parent.glob("*"))
            raise InputError(f"There is no such file.{suggestion(file.name, beside)}")
        if not file.is_file():
            raise InputError("It is a folder or a pipe. Name a file.")
        kind = format_of(file)
        for name, kinds in _APPLIES_TO.items():
            if getattr(options, name) is not None and kind not in kinds:
                raise InputError(f"`{name}` does not apply to a {kind} file. Leave it out.")
        yield file, kind
    except InputError as error:
        raise InputError(f"Can't read {path}. {error}") from None
    except DAMAGE as error:
        raise InputError(f"Can't read {path}. It is damaged, cut short or locked ({error}).") from error


@lru_cache(maxsize=64)
def _remembered(file: Path, kind: str, options: _Options, version: tuple[int, int]) -> "_Reading":
    return _Reading(file, kind, options, keep=False)


class _Reading:
    """A file of text cells, surveyed from top to bottom."""

    def __init__(self, file: Path, kind: str, options: _Options, keep: bool) -> None:
        self._source: Any
        if kind == "workbook":
            self._source = Sheet(file, options.header, options.sheet)
        else:
            most = MOST_BYTES if keep else math.inf
            self._source = Delimited(file, options.header, options.separator, options.encoding, most)
        layout = self._source.layout
        self._names = [name or f"V{position + 1}" for position, name in enumerate(layout.names)]
        as_text = set(find_columns(options.text, self._names))
        plain = read_plain(self._source, as_text) if keep and kind == "text" and not options.decimal else None
        try:
            dropped = self._survey(as_text, keep, plain)
        except Irregular:
            self._source.careful = True
            dropped = self._survey(as_text, keep, None)
        self._used = [p for p, survey in enumerate(self._surveys) if layout.names[p] or not survey.is_empty]
        if layout.has_row_numbers and 0 in self._used and 0 not in as_text:
            self._used.remove(0)
        elif layout.header and not layout.names[0] and 0 not in as_text:
            self._names[0] = "row_names"
        for position in self._used:
            self._surveys[position].settle(self._decimal(position, options.decimal))
        if not layout.header and options.header is None:
            tell(f"{file.name} has no row of names, so its columns are V1 to {self._names[-1]}.")
        if layout.header_rows > 1:
            tell(f"Took {layout.header_rows} rows of {file.name} as its header.")
        if dropped:
            tell(f"Left out the rows of {file.name} that are not data, starting {listed(dropped)}.")
        self._warn(file.name)

    def _survey(self, as_text: set[int], keep: bool, plain: pa.Table | None) -> list[str]:
        self._surveys = [Survey(position in as_text) for position in range(len(self._names))]
        self.kept: list[Any] = []
        dropped: list[str] = []
        for batch in [plain] if plain else data_rows(self._source.batches(), self._source.layout, dropped):
            numbers = [survey.add(cells) for survey, cells in zip(self._surveys, batch.columns, strict=True)]
            if keep:
                self.kept.append((batch, numbers))
        return dropped

    def _decimal(self, position: int, given: str | None) -> str:
        """A column's decimal mark: as given, or as its cells show, or as the file suggests."""
        survey = self._surveys[position]
        if given or not survey.is_numeric or not survey.two_way:
            return given or "."
        if survey.lead:
            return "." if survey.lead > 0 else ","
        lead = sum(each.lead for each in self._surveys if each.is_numeric)
        separator = getattr(self._source, "separator", None)
        if "." in survey.two_way:
            return "," if lead < 0 and separator != "," else "."
        if lead == 0 and separator != ",":
            raise InputError(
                f"In column {self._names[position]!r}, the comma of {survey.two_way!r} could mark decimals "
                'or thousands. Set `decimal` to "," or ".".'
            )
        return "," if lead < 0 else "."

    def _warn(self, file: str) -> None:
        columns = [(self._names[position], self._surveys[position]) for position in self._used]
        if lines := getattr(self._source, "short_lines", None):
            warn(
                f"In {file}, line {listed(lines)} has too few cells. The last columns count as missing there."
            )
        if found := [
            f"{name!r} ({listed(s.strays, 3)})" for name, s in columns if s.kind == "number" and s.strays
        ]:
            warn(
                f"In {file}, some cells among numbers are not numbers, and count as missing: "
                f"{', '.join(found[:8])}. Mend them, or name the column in `text`."
            )
        if found := [f"{name!r} ({listed(s.respelled, 3)})" for name, s in columns if s.respelled]:
            warn(
                f"In {file}, some values differ from a commoner one only in spaces or letter case, and are "
                f"spelled like it: {', '.join(found[:8])}. To keep them, name the column in `text`."
            )

    def frame(self, batches: list[Any]) -> pd.DataFrame:
        """From pairs of a batch and whichever of its columns are already read as numbers."""
        columns = []
        for p in self._used:
            parts = [self._surveys[p].convert(batch.column(p), numbers[p]) for batch, numbers in batches]
            columns.append(
                pa.chunked_array([chunk for part in parts for chunk in part.chunks], parts[0].type)
            )
        return frame_of(columns, [self._names[position] for position in self._used])

    def frames(self, rows: int) -> Iterator[pd.DataFrame]:
        unread, waiting = [None] * len(self._names), None
        for batch in data_rows(self._source.batches(), self._source.layout, []):
            waiting = batch if waiting is None else pa.concat_tables([waiting, batch])
            while len(waiting) > rows:
                yield self.frame([(waiting.slice(0, rows), unread)])
                waiting = waiting.slice(rows)
        yield self.frame([(waiting, unread)])
