"""Which cells are one value, and finding a cell among the categories or classes that training saw."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..messages import listed
from .values.keys import ZERO_PADDED, key_of, tidy

_LETTERS = {"f": "0", "t": "1"}


class Level(NamedTuple):
    """One value. `spellings` counts its rows by how they were written."""

    key: str
    spellings: Counter[object]

    @property
    def n_rows(self) -> int:
        return self.spellings.total()

    @property
    def usual(self) -> object:
        """The commonest spelling without stray spaces."""
        counts = self.spellings
        return min(counts, key=lambda cell: (str(cell) != tidy(str(cell)), -counts[cell], str(cell)))


def find_levels(cells: Iterable[object], counts: Iterable[int]) -> list[Level]:
    """The values among some cells. That of the missing cells has an empty key."""
    spellings: dict[str, Counter[object]] = defaultdict(Counter)
    for cell, count in zip(cells, counts, strict=True):
        spellings[key_of(cell)][cell if isinstance(cell, Hashable) else str(cell)] += count
    return [Level(key, each) for key, each in spellings.items()]


def _as_read(key: str) -> str:
    """What a reader that guesses types makes of a code: 007 becomes 7, and F becomes FALSE."""
    return (key.lstrip("0") or "0") if ZERO_PADDED.fullmatch(key) else _LETTERS.get(key, key)


class Levels:
    """Keys in the order of their codes. `owner` says in messages whose they are."""

    def __init__(self, keys: Sequence[str], owner: str) -> None:
        self.keys = list(keys)
        self.codes = {key: code for code, key in enumerate(keys)}
        self._owner = owner
        self._originals: dict[str, list[str]] = defaultdict(list)
        for key in keys:
            if (changed := _as_read(key)) != key:
                self._originals[changed].append(key)

    def find(self, cells: Sequence[object]) -> list[int]:
        """The code of each of a column's values, or -1."""
        # A reader guesses the type of a whole column: beside any text, every cell is as it was written.
        as_written = any(isinstance(cell, str) for cell in cells)
        return [self._find(cell, as_written) for cell in cells]

    def _find(self, cell: object, as_written: bool) -> int:
        key = key_of(cell)
        code = self.codes.get(key, -1)
        if code >= 0 and as_written:
            return code
        if key not in self._originals:
            return code if code >= 0 else self.codes.get(_as_read(key), -1)
        candidates = [*self._originals[key], key] if code >= 0 else self._originals[key]
        if len(candidates) > 1 and not isinstance(cell, bool | np.bool_):
            candidates = [each for each in candidates if each not in _LETTERS]
        if len(candidates) > 1:
            raise InputError(
                f"The value {listed([cell])} in {self._owner} could be any of {listed(candidates)}. "
                "Read that column as text, so that it keeps its spelling."
            )
        return self.codes[candidates[0]]
