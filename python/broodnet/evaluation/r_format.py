"""Numbers and tables as R prints them."""

import math
import sys
import unicodedata
from collections.abc import Iterable, Sequence

from .statistics import is_na

_LINE_WIDTH = 80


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
        decimals, mantissa_decimals = max(decimals, needed - int(exponent)), max(mantissa_decimals, needed)

    def written(style: str) -> list[str]:
        texts = [("NA" if is_na(v) else "NaN") if math.isnan(v) else format(v, style) for v in values]
        return [text.rjust(max(map(len, texts))) for text in texts]

    fixed, scientific = written(f".{decimals}f"), written(f".{mantissa_decimals}e")
    return min(fixed, scientific, key=lambda texts: sum(map(len, texts)))


def format_p_values(values: Sequence[float]) -> list[str]:
    """Like R's `format.pval`: those below the precision of a double are shown as a bound."""
    epsilon = sys.float_info.epsilon
    texts: dict[float, str] = {}
    for least, below in ((epsilon, 1e-4), (1e-4, math.inf)):
        alike = [value for value in values if least <= value < below]
        texts.update(zip(alike, format_numbers(alike), strict=True))
    room = max(map(len, texts.values()), default=math.inf)
    bound = "<2e-16" if room <= 6 else "< 2e-16" if room == 7 else "< 2.2e-16"
    return ["NA" if math.isnan(value) else texts.get(value, bound) for value in values]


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
