"""Regular expressions, in RE2's syntax, for the cells that `tidy` and `key_of` take to a given text.

ONNX can't tidy a string, and its one way to lower case needs a locale that many servers lack.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from functools import cache

from ..data.values.keys import ASCII_FORMS, LOGICALS, key_of

_SPACE = r"[\s\pZ\x0b\x1c-\x1f\x85]"
_PADDING = r"[\s\pZ\x0b\x1c-\x1f\x85\x00\x{200b}\x{feff}]*"
_NUMERAL = re.compile(r"(-?)(0|[1-9][0-9]*)(\.[0-9]+)?(e[+-][0-9]+)?")
_LOGICAL_WORDS = {str(LOGICALS[word]): word for word in ("true", "false")}
_LAST_CASED_LIGATURE = 0xFB17


def any_of(patterns: Iterable[str]) -> str:
    """For a whole cell, which may have stray spaces at its ends."""
    return f"{_PADDING}(?:{'|'.join(patterns)}){_PADDING}"


def spelling_pattern(spelling: str) -> str:
    return "".join(map(_as_written, spelling))


def key_pattern(key: str, takes_zeros: bool) -> str:
    """No cell matches the patterns of two keys. With `takes_zeros`, 007 is a spelling of 7."""
    forms = [_in_any_form(key)]
    if key in _LOGICAL_WORDS:
        forms.append(_in_any_form(_LOGICAL_WORDS[key]))
    # Digits that a float can't hold are a key of their own.
    if _NUMERAL.fullmatch(key) and key_of(float(key)) == key and abs(float(key)) < 2**53:
        forms += _numerals(Decimal(key), takes_zeros)
    return f"(?i:{'|'.join(forms)})"


def _numerals(number: Decimal, takes_zeros: bool) -> list[str]:
    sign = "[+-]?" if number == 0 else "[-\u2212]" if number < 0 else r"\+?"
    whole, _, fraction = f"{abs(number):f}".partition(".")
    mantissa, _, exponent = f"{abs(number).normalize():e}".partition("e")
    first, _, rest = mantissa.partition(".")
    power = ("-" if int(exponent) < 0 else r"\+?") + f"0*{abs(int(exponent))}"
    scientific = sign + first + (rf"\.{rest}0*" if rest else r"(?:\.0*)?") + f"e{power}"
    if fraction:
        return [rf"{sign}0*{whole.lstrip('0')}\.{fraction}0*", scientific]
    signed = sign.removesuffix("?") + f"0*{whole}"
    padded = [f"0+{whole}"] if takes_zeros and number >= 0 else []
    return [rf"{sign}0*{whole}\.0*", signed, *padded, scientific]


def _in_any_form(key: str) -> str:
    pattern = "".join(map(_folded_piece, _pieces().findall(key)))
    return f"{pattern}{_folded_piece('.')}?" if key[-1].isalpha() else pattern


@cache
def _folded_piece(piece: str) -> str:
    plain = _as_written(piece) if len(piece) == 1 else "".join(map(_folded_piece, piece))
    others = _originals().get(piece)
    return f"(?:{'|'.join([plain, *others])})" if others else plain


@cache
def _as_written(character: str) -> str:
    if character == " ":
        return f"{_SPACE}+"
    apart = unicodedata.normalize("NFD", character)
    return _escaped(character) if apart == character else f"(?:{_escaped(character)}|{_escaped(apart)})"


def _escaped(text: str) -> str:
    return "".join(each if each.isalnum() else rf"\x{{{ord(each):x}}}" for each in text)


@cache
def _originals() -> dict[str, list[str]]:
    """For a piece of a key, the characters that become it by more than their case, as ß becomes ss."""
    found = defaultdict(list)
    for code in sorted({*range(_LAST_CASED_LIGATURE + 1), *ASCII_FORMS}):
        piece = chr(code).translate(ASCII_FORMS)
        if len(piece.casefold()) > 1 or (code in ASCII_FORMS and not piece.isupper()):
            found[piece.casefold()].append(_escaped(chr(code)))
    return found


@cache
def _pieces() -> re.Pattern[str]:
    longest_first = sorted(_originals(), key=len, reverse=True)
    return re.compile("|".join([*map(re.escape, longest_first), "."]), re.DOTALL)
