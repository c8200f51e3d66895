"""One form for a cell, whichever program read it and however it was typed."""

import datetime
import math
import re
import unicodedata
from decimal import Decimal
from typing import TypeVar

import numpy as np

T = TypeVar("T")

# Exact spellings: "Na" is sodium and "none" is an answer.
MISSING = frozenset(
    {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "NaT", "\\N"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
)
# These mean "no value" only among numbers or dates.
_PLACEHOLDERS = frozenset(
    {"-", "--", "\u2013", "\u2014", ".", "..", "na", "n.a", "n/a", "nan", "none", "null", "missing"}
)
LOGICALS = {"true": 1, "false": 0, "t": 1, "f": 0}
ZERO_PADDED = re.compile(r"0[0-9]+")
_DECIMAL = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[+-]?[0-9]{1,3})?")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\ufeff"))
# Full-width letters and digits, and a word processor's quotes.
ASCII_FORMS = {0xFF01 + n: 0x21 + n for n in range(94)} | str.maketrans(
    "\u2018\u2019\u201c\u201d\u2212", "''\"\"-"
)


def tidy(text: str) -> str:
    """Drop stray spaces and invisible marks, and compose letters that macOS takes apart."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return " ".join(text.strip("\0").split())


def key_of(cell: object) -> str:
    """The text that all spellings of a value share: 1, 1.0, "1" and TRUE give "1". Missing gives ""."""
    if isinstance(cell, str):
        return _key_of_text(cell)
    if cell is None:
        return ""
    if isinstance(cell, int | np.integer | np.bool_):
        return str(int(cell))
    if isinstance(cell, float | np.floating | Decimal):
        return _key_of_number(float(str(cell)))  # By way of text, so that a float32 0.1 is 0.1.
    if isinstance(cell, datetime.datetime):
        return _key_of_text(str(cell).removesuffix(" 00:00:00"))
    return _key_of_text(cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell))


def spelling_of(cell: object) -> str:
    """A cell as it was written, but for stray spaces. What is not text has only its key."""
    if isinstance(cell, bytes):
        cell = cell.decode(errors="replace")
    return tidy(cell) if isinstance(cell, str) else key_of(cell)


def _key_of_text(text: str) -> str:
    text = tidy(text)
    if text in MISSING:
        return ""
    text = (text if text.isascii() else text.translate(ASCII_FORMS)).casefold()
    if text[-1] == "." and text[-2:-1].isalpha():
        text = text[:-1]
    if text in ("true", "false"):
        return str(LOGICALS[text])
    # Plain digits stay as typed, which keeps leading zeros and codes too long for a float.
    if not text.isdigit() and _DECIMAL.fullmatch(text) and abs(float(text)) < 2**53:
        return _key_of_number(float(text))
    return text


def _key_of_number(number: float) -> str:
    if math.isnan(number):
        return ""
    return str(int(number)) if number.is_integer() else f"{number:.15g}"  # R writes 15 digits.


def is_blank(cell: object) -> bool:
    """Whether a cell among numbers or dates says that it has no value."""
    key = key_of(cell)
    return not key or key in _PLACEHOLDERS


def is_missing(value: object) -> bool:
    """Whether a value is None, NaN, NaT or pandas' NA, which has no truth value."""
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def python_value(value: T) -> T:
    """A NumPy scalar as Python's own, and anything else as it is."""
    return value.item() if isinstance(value, np.generic) else value
