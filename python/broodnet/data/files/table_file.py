"""What every kind of file gives: named columns with types, in batches."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Self

import pyarrow as pa

from ...aliases import PathLike
from ...errors import InputError
from ...messages import Message
from ..names import find_columns
from .streams import blaming

_BATCH_CELLS, _FEWEST_BATCH_ROWS = 1_000_000, 256


class TableFile(ABC):
    """Its rows can be gone through many times, and every batch has the same types."""

    path: PathLike
    names: list[str]
    n_rows: int
    n_bytes = 0  # Of its parsed cells, roughly.
    kept_bytes = 0  # Of those that stay in memory.
    with_gaps: frozenset[str] = frozenset()  # Columns that are empty in some row, if not in each batch.
    declared: frozenset[str] = frozenset()  # Columns that the user called text.
    _as_written: frozenset[str] = frozenset()
    _trained_marks: Mapping[str, str] = {}

    def with_text(self, names: Iterable[str]) -> Self:
        """The same file, with no type guessed for these columns either. It is not parsed again for that."""
        other = copy.copy(self)
        other._as_written |= set(self._own_names(names))
        return other

    def declaring(self, names: Iterable[str]) -> Self:
        other = self.with_text(names)
        other.declared |= set(self._own_names(names))
        return other

    def with_marks(self, marks: Mapping[str, str]) -> Self:
        """The same file, for a model that has these columns as numbers, with their `Evidence.marks`."""
        other = copy.copy(self)
        other._trained_marks = dict(zip(self._own_names(marks), marks.values(), strict=True))
        return other

    def _own_names(self, names: Iterable[str]) -> list[str]:
        with blaming(self.path):
            return [self.names[place] for place in find_columns(list(names), self.names)]

    def marks(self) -> dict[str, str]:
        """The `Evidence.marks` of the columns whose numbers were written as text."""
        return {}

    def messages(self, for_prediction: bool = False) -> list[Message]:
        return []

    def whole(self) -> pa.Table:
        with blaming(self.path):
            return pa.concat_tables(self._batches())

    def batches(self, rows: int | None = None, copied: Sequence[str] = ()) -> Iterator[pa.Table]:
        """At least one, of `rows` rows but for the last; by default, of about a million cells.

        The `copied` columns follow the others once more, as they were written.
        """
        rows = rows or self._usual_rows
        waiting = None
        n_read = 0
        with blaming(self.path):
            for batch in self._batches(copied):
                n_read += len(batch)
                if n_read > self.n_rows:
                    break
                waiting = batch if waiting is None else pa.concat_tables([waiting, batch])
                while len(waiting) > rows:
                    yield waiting.slice(0, rows)
                    waiting = waiting.slice(rows)
            if n_read != self.n_rows:
                raise InputError("It changed while it was read. Try again once it is complete.")
        yield waiting

    @property
    def _usual_rows(self) -> int:
        return max(_FEWEST_BATCH_ROWS, _BATCH_CELLS // max(1, len(self.names)))

    @abstractmethod
    def _batches(self, copied: Sequence[str] = ()) -> Iterator[pa.Table]:
        """At least one, of any length."""
