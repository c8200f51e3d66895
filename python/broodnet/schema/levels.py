"""Finding a value among the categories or classes that training saw."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..data.values.keys import ZERO_PADDED, key_of
from ..errors import InputError
from ..messages import listed

_LETTERS = {"f": "0", "t": "1"}


def _as_read(key: str) -> str:
    """What a reader that guesses types makes of a code: 007 becomes 7, and F becomes FALSE."""
    return (key.lstrip("0") or "0") if ZERO_PADDED.fullmatch(key) else _LETTERS.get(key, key)


class Levels:
    """Keys in the order of their codes. `owner` says in messages whose they are."""

    def __init__(self, keys: Sequence[str], owner: str) -> None:
        self.keys, self._owner = list(keys), owner
        self.codes = {key: code for code, key in enumerate(keys)}
        self._originals: dict[str, list[str]] = defaultdict(list)
        for key in keys:
            if (changed := _as_read(key)) != key:
                self._originals[changed].append(key)

    def find(self, cells: Sequence[Any]) -> list[int]:
        """The code of each of a column's values, or -1."""
        # A reader guesses the type of a whole column: beside any text, every cell is as it was written.
        as_written = any(isinstance(cell, str) for cell in cells)
        return [self._find(cell, as_written) for cell in cells]

    def _find(self, cell: Any, as_written: bool) -> int:
        key = key_of(cell)
        code = self.codes.get(key, -1)
        if code >= 0 and as_written:
            return code
        if key not in self._originals:
            return code if code >= 0 else self.codes.get(_as_read(key), -1)
        candidates = self._originals[key] + [key] * (code >= 0)
        if len(candidates) > 1 and not isinstance(cell, bool | np.bool_):
            candidates = [each for each in candidates if each not in _LETTERS]
        if len(candidates) > 1:
            raise InputError(
                f"The value {listed([cell])} in {self._owner} could be any of {listed(candidates)}. "
                "Read that column as text, so that it keeps its spelling."
            )
        return self.codes[candidates[0]]
