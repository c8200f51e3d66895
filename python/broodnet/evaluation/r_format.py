"""Numbers and tables as R prints them."""

import math
import sys
import unicodedata
from collections.abc import Iterable, Sequence

from .statistics import is_na

_LINE_WIDTH = 80
_SMALL_P_VALUE = 1e-4  # R formats those below this apart from the rest.


def width(text: str) -> int:
    """Columns on a terminal, where Korean, Chinese and Japanese letters take two."""
    if text.isascii():
        return len(text)
    letters = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in letters)


def pad_left(text: str, columns: int) -> str:
    return " " * (columns - width(text)) + text


def pad_right(text: str, columns: int) -> str:
    return text + " " * (columns - width(text))


def format_numbers(values: Iterable[float], digits: int = 4) -> list[str]:
    """One width and notation for all, with the decimals that the neediest takes to show `digits` digits."""
    values = [value + 0.0 for value in values]  # no negative zero
    decimals = mantissa_decimals = 0
    for value in filter(math.isfinite, values):
        mantissa, exponent = f"{abs(value):.{digits - 1}e}".split("e")
        needed = len(mantissa[2:].rstrip("0"))
        decimals = max(decimals, needed - int(exponent))
        mantissa_decimals = max(mantissa_decimals, needed)

    def written(style: str) -> list[str]:
        texts = [_number_text(value, style) for value in values]
        return [text.rjust(max(map(len, texts))) for text in texts]

    fixed = written(f".{decimals}f")
    scientific = written(f".{mantissa_decimals}e")
    return min(fixed, scientific, key=lambda texts: sum(map(len, texts)))


def _number_text(value: float, style: str) -> str:
    if math.isnan(value):
        return "NA" if is_na(value) else "NaN"
    return format(value, style)


def format_p_values(values: Sequence[float]) -> list[str]:
    """Like R's `format.pval`: those below the precision of a double are shown as a bound."""
    epsilon = sys.float_info.epsilon
    texts: dict[float, str] = {}
    for least, below in ((epsilon, _SMALL_P_VALUE), (_SMALL_P_VALUE, math.inf)):
        alike = [value for value in values if least <= value < below]
        texts.update(zip(alike, format_numbers(alike), strict=True))
    room = max(map(len, texts.values()), default=math.inf)
    bound = _p_value_bound(room)
    return ["NA" if math.isnan(value) else texts.get(value, bound) for value in values]


def _p_value_bound(room: float) -> str:
    """R shortens the bound to suit the width of the other p-values."""
    for bound in ("<2e-16", "< 2e-16"):
        if room <= len(bound):
            return bound
    return "< 2.2e-16"


def format_matrix(stub: Sequence[str], columns: Sequence[Sequence[str]], above: str = "") -> list[str]:
    """Lines of right-aligned columns beside `stub`, cut into blocks that fit a line.

    The stub and each column begin with their heading. `above` tops each block, beyond the stub.
    """
    stub_width = max(map(width, stub))
    blocks: list[list[str]] = []
    used = _LINE_WIDTH
    for column in columns:
        needed = 1 + max(map(width, column))
        if used + needed >= _LINE_WIDTH:
            blocks.append([pad_right(text, stub_width) for text in stub])
            used = stub_width
        blocks[-1] = [line + pad_left(text, needed) for line, text in zip(blocks[-1], column, strict=True)]
        used += needed
    top = [" " * stub_width + above] if above else []
    return [line for block in blocks for line in (*top, *block)]
