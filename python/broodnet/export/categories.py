"""From a category's cells to its codes. The model's own parser says which code each spelling has."""

import math
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import reduce
from typing import TypeVar

import numpy as np
from onnx import numpy_helper

from ..columns.category import Category
from ..columns.code import Code
from ..columns.findings import Findings
from ..data.cells import Coded
from ..data.levels import Levels, as_read, spelling_in
from ..data.values.keys import MISSING, ZERO_PADDED
from ..data.values.numbers import parse_number
from ..errors import InputError
from .graph import ML, Value
from .patterns import any_of, key_pattern, spelling_pattern

Cell = TypeVar("Cell", str, float)

_UNSEEN = -1
_LONGEST_PATTERN = 10_000  # In characters. At about three times this, RE2 has no room for its fast automaton.
# Cells that can stand for a level of another name: the missing, and the letters F and T.
_STAND_INS = ("none", "0", "1", "f", "t")


def codes_of_texts(cells: Value, column: Category | Code) -> Value:
    """The likely spellings are looked up. Patterns, which are far slower, see only the other cells."""
    spellings = map(spelling_in, _levels_of(column).known_entries)
    likely = {""} | {form for x in spellings for form in (x, x.upper(), x.title(), x.capitalize())}
    code_by_text = _parsed(column, likely)
    codes = cells.apply(
        f"{ML}.LabelEncoder",
        gives=np.int64,
        keys_strings=list(code_by_text),
        values_int64s=list(code_by_text.values()),
        default_int64=_UNSEEN,
    ).cast(np.float64)
    others = cells.unless(codes > _UNSEEN, np.array(""))
    return codes.unless(codes <= _UNSEEN, _codes_by_pattern(others, column))


def _codes_by_pattern(cells: Value, column: Category | Code) -> Value:
    """A spelling that tells its level comes first, and then the key that all spellings share."""
    entries = _levels_of(column).known_entries
    keys = {entry for entry in entries if entry and spelling_in(entry) == entry}
    padded = set(filter(ZERO_PADDED.fullmatch, keys))
    spellings = {spelling_in(entry) for entry in entries if entry not in keys} | padded | MISSING
    exact = {spelling_pattern(text): code for text, code in _parsed(column, spellings).items()}
    loose = {
        key_pattern(key, takes_zeros=key in keys): code
        for key, code in _parsed(column, {*keys, *map(as_read, padded), *_STAND_INS} - padded).items()
        if code != _UNSEEN
    }
    distinct, _, places = cells.graph.node("Unique", [cells], [object, np.int64, np.int64], {"sorted": 0})
    codes = distinct.zeros_like(np.float64) + _UNSEEN
    for code_by_pattern in filter(None, (loose, exact)):
        codes = _matched(distinct, code_by_pattern, otherwise=codes)
    return codes.take(places)


def codes_of_numbers(numbers: Value, column: Code) -> Value:
    values = {parse_number(spelling_in(entry)) for entry in _levels_of(column).known_entries}
    code_by_value = _parsed(column, {value for value in values if not math.isnan(value)} | {0.0})
    codes = numbers.apply(
        f"{ML}.LabelEncoder",
        gives=np.int64,
        keys_tensor=numpy_helper.from_array(np.array(list(code_by_value), np.float64)),
        values_tensor=numpy_helper.from_array(np.array(list(code_by_value.values()), np.int64)),
        default_tensor=numpy_helper.from_array(np.array([_UNSEEN], np.int64)),
    )
    return codes.cast(np.float64)


def _levels_of(column: Category | Code) -> Levels:
    return (column.category if isinstance(column, Code) else column).levels


def _parsed(column: Category | Code, cells: Iterable[Cell]) -> dict[Cell, int]:
    """A cell that the model refuses as ambiguous is left out, since a graph can refuse nothing."""
    codes = {}
    for cell in sorted(cells):
        with suppress(InputError):
            parsed = column.parse(Coded([cell], np.zeros(1, np.intp)), Findings(are_wanted=False))
            codes[cell] = int(parsed.ravel()[-1])
    return codes


def _matched(cells: Value, code_by_pattern: dict[str, int], otherwise: Value) -> Value:
    """The codes lie in a square. A test for each row and each column of it finds a cell's place."""
    by_code = defaultdict(list)
    for pattern, code in code_by_pattern.items():
        by_code[code].append(pattern)
    patterns = ["|".join(each) for each in by_code.values()]
    side = math.ceil(math.sqrt(len(patterns)))

    def step(some: list[str], size: int) -> Value:
        count = max(1, _LONGEST_PATTERN // max(1, *map(len, some)))
        tests = (cells.matches(any_of(some[first : first + count])) for first in range(0, len(some), count))
        return reduce(Value.__or__, tests).cast(np.int64) * size

    steps = [step(patterns[first : first + side], 1 + first) for first in range(0, len(patterns), side)]
    steps += [step(patterns[offset::side], offset) for offset in range(1, side)]
    places = reduce(Value.__add__, steps)  # From 1, with 0 for no match.
    return otherwise.unless(places > 0, otherwise.alike(np.array([_UNSEEN, *by_code])).take(places))
