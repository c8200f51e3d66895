"""Finding the character between a text file's cells."""

import math
from collections import Counter

from ..values.numbers import parse_number
from .header import is_value
from .parsing import parse

_SEPARATORS = "\t;|, "  # In order of preference: commas and spaces also occur inside cells.
_LAST_ROWS, _FIRST_COLUMNS = 20, 50
_LEAST_REGULAR_SHARE = 0.25
# Spaces part words too, so they must cut nearly all lines alike, and count for less.
_LEAST_SHARE_FOR_SPACES, _SPACE_DISCOUNT = 0.9, 0.5
_UNCUT_PENALTY = 0.9
_ONE_COLUMN = 0.01  # A tab gets this for a single column, since no cell is likely to hold one.


def find_separator(lines: list[str]) -> str:
    lines = [line for line in lines if line.strip()]
    lines = [line for line in lines if not line.startswith("#")] or lines
    fitness = {each: _fitness(lines, each) for each in _SEPARATORS.rstrip()}
    if max(fitness.values()) < _SPACE_DISCOUNT:  # Else spaces, which are slow to try, can't win.
        fitness[" "] = _fitness(lines, " ")
    return max(fitness, key=fitness.__getitem__)


def _fitness(lines: list[str], separator: str) -> float:
    """How well a separator cuts lines into equal rows, with no other separator left in the cells."""
    text = "".join(lines)
    rows = parse(text, separator, 1).rows() if separator in text else []
    lengths = Counter(len(row) for row in rows if len(row) > 1)
    share = max(lengths.values()) / len(rows) if lengths else 0
    if share <= _LEAST_REGULAR_SHARE:
        return _ONE_COLUMN if separator == "\t" else 0.0
    cells = [cell for row in rows[-_LAST_ROWS:] for cell in row[:_FIRST_COLUMNS]]
    if separator == " " and (share < _LEAST_SHARE_FOR_SPACES or not any(map(is_value, cells))):
        return 0.0
    if separator == "," and len(rows[0]) == 1 and not any(math.isnan(parse_number(x)) for x in lines[1:]):
        return 0.0  # One column with decimal commas.
    others = set(_SEPARATORS) - {separator, " "}
    n_uncut = sum(not others.isdisjoint(cell) and not is_value(cell) for cell in cells)
    fitness = share * (1 - _UNCUT_PENALTY * n_uncut / len(cells))
    return fitness * _SPACE_DISCOUNT if separator == " " else fitness
