"""Numbers that were written as text: decimal commas, thousands marks, currencies and per cents."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from numbers import Real

import numpy as np

from .keys import ASCII_FORMS, tidy


def _pattern(mark: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} ']\d{{3}})+|[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"
    return re.compile(rf"(?:(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?", re.ASCII)


_STYLES = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_DIGITS_ONLY = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}
_CURRENCIES = "$€£¥₩₹₽₺₪₫₱₦₴฿￥￦ "
_LONGEST = 400
_FEW_CELLS = 64  # Up to here, a loop is quicker than Arrow.
# An accountant's minus: brackets, a credit, or a triangle in Japan and Korea.
_ACCOUNTED = re.compile(r"\((.*)\) ?(%?)|(.*\d) CR|[\u25b3\u25b2\u2013](.+)")


def _split(text: str) -> tuple[str, int]:
    """The digits and marks of a number, and what to divide them by for its sign and per cent."""
    text = tidy(text).translate(ASCII_FORMS).strip(_CURRENCIES)
    divisor = 1
    if match := _ACCOUNTED.fullmatch(text):
        text = "".join(match.groups("")).strip(_CURRENCIES)
        divisor = -1
    elif text.endswith(" DR"):
        text = text[:-3]
    if text[:1] in ("+", "-"):
        divisor = -1 if text[0] == "-" else divisor
        text = text[1:]
    elif text[-1:] == "-":  # As SAP exports it.
        text = text[:-1]
        divisor = -1
    if text[-1:] == "%":
        text = text[:-1]
        divisor *= 100
    return text.strip(_CURRENCIES)[:_LONGEST], divisor


def parse_number(cell: object, decimal: str = ".") -> float:
    """A cell's number, or NaN. `decimal` settles only text that reads both ways, such as 1,234."""
    if not isinstance(cell, str):
        with suppress(OverflowError):
            return float(cell) if isinstance(cell, Real | Decimal | np.bool_) else math.nan
        return math.nan
    digits, divisor = _split(cell)
    for mark in (decimal, "," if decimal == "." else "."):
        if _STYLES[mark].fullmatch(digits):
            return float(digits.translate(_DIGITS_ONLY[mark])) / divisor
    return math.inf / divisor if digits.lower() in ("inf", "infinity") else math.nan


def parse_numbers(cells: Sequence[object], decimal: str = ".") -> np.ndarray:
    if len(cells) > _FEW_CELLS and decimal == ".":
        import pyarrow as pa

        with suppress(pa.ArrowException, OverflowError):  # Clean cells need no Python loop.
            array = pa.array(cells)
            if pa.types.is_string(array.type) or pa.types.is_floating(array.type):
                return array.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)
    return np.array([parse_number(cell, decimal) for cell in cells], dtype=np.float64)


def decimal_lead(cells: Iterable[object]) -> int:
    """How many more cells can only be read with a decimal point than only with a decimal comma."""
    lead = 0
    for cell in cells:
        if isinstance(cell, str) and ("," in cell or "." in cell):
            digits = _split(cell)[0]
            lead += bool(_STYLES["."].fullmatch(digits)) - bool(_STYLES[","].fullmatch(digits))
    return lead
