"""Cells that could be read as numbers, though their column shows that they are codes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .levels import is_slip

MOST_TWINNED = 50  # Among more different numbers, 2.5 beside 2.50 is rather a change of format.
_FEWEST_TWINS = 3
_PADDED_FRACTION = re.compile(r"(\d+\.\d*[1-9])0+")
_LETTERED_CODE = re.compile(r"[A-Z]\d+(\.\d+)?")
_LIST = re.compile(r"[1-9]\d?(?:, ?[1-9]\d?)+")
_MOST_BOXES = 30


def find_twins(cells: Sequence[object], counts: np.ndarray) -> list[str]:
    """Two common spellings of one fraction, as the diagnoses 250.1 and 250.10 are; or none."""
    padded = [cell for cell in cells if isinstance(cell, str) and cell.endswith("0") and "." in cell]
    if not padded:
        return []
    if len(cells) > MOST_TWINNED and not any(
        isinstance(x, str) and _LETTERED_CODE.fullmatch(x) for x in cells
    ):
        return []
    rows = {cell: count for cell, count in zip(cells, counts.tolist(), strict=True) if isinstance(cell, str)}
    for match in filter(None, map(_PADDED_FRACTION.fullmatch, sorted(padded))):
        fewer, more = sorted([rows[match[0]], rows.get(match[1], 0)])
        if fewer >= _FEWEST_TWINS and not is_slip(fewer, more, fewer + more):
            return [match[1], match[0]]
    return []


@dataclass
class Ticks:
    """Whether a column's commas could part the numbers of ticked boxes, as in "1,3". Batches add up."""

    example: str = ""
    n_pairs: int = 0  # Rows with two numbers.
    is_possible: bool = True
    has_longer: bool = False  # No number has two such commas.
    are_rising: bool = True
    are_halves: bool = True  # Ratings go 1, 1,5 and 2.

    def add(self, cells: Iterable[object], counts: Iterable[int]) -> None:
        for cell, count in zip(cells, counts, strict=True):
            if not self.is_possible:
                return
            if isinstance(cell, str) and "," in cell:
                self._add_list(cell.strip(), count)

    def _add_list(self, cell: str, count: int) -> None:
        boxes = list(map(int, cell.split(","))) if _LIST.fullmatch(cell) else []
        self.is_possible = bool(boxes) and max(boxes) <= _MOST_BOXES and len(set(boxes)) == len(boxes)
        if self.is_possible:
            self.example = self.example or cell
            self.n_pairs += count * (len(boxes) == 2)
            self.has_longer |= len(boxes) > 2
            self.are_rising &= all(one < other for one, other in pairwise(boxes))
            self.are_halves &= boxes[1:] == [5]

    def are_likely(self, n_numbers: int, table_lead: int) -> bool:
        """`n_numbers` counts the rows that could be numbers."""
        if not (self.is_possible and self.example):
            return False
        has_support = n_numbers > self.n_pairs or table_lead > 0
        return self.has_longer or (self.are_rising and not self.are_halves and has_support)
