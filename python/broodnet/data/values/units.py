"""A unit or a currency that all of a column's numbers have, as in 72 kg and USD 120."""

import re
from collections import Counter
from collections.abc import Iterable

from .keys import ASCII_FORMS, tidy

LONGEST_UNIT = 100
# Other letters before a number make a code, such as INV 1042.
_CURRENCIES = """
    AED ARS AUD BDT BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP GHS HKD HUF IDR ILS INR ISK JPY KES KRW
    KWD KZT LKR MAD MXN MYR NGN NOK NZD PEN PHP PKR PLN QAR RMB RON RSD RUB SAR SEK SGD THB TRY TWD TZS UAH
    UGX USD VND XAF XOF ZAR RM Rp Rs Rs. kr kr. Fr. Ksh zł
"""
_SIGNS = ("CR", "DR")  # Credit and debit.
_AMOUNT = r"[-+(]? ?[\d.,' ]{0,30}\d\)?"
_BEFORE = re.compile(rf"[-+(]?({'|'.join(map(re.escape, _CURRENCIES.split()))}|[A-Z]{{1,3}}\$) ?{_AMOUNT}-?")
_AFTER = re.compile(rf"{_AMOUNT} ?((?:[^\W\d_]|°)(?:[^\W\d_]|/){{0,11}})\)?")
_LEAST_SHARE = 0.8  # The other cells are bare numbers, as 0 often is.
_BARE = re.compile(_AMOUNT)


def shared_unit(cells: Iterable[object]) -> str:
    """The letters beside the numbers, if all that have any agree."""
    texts = [text for cell in cells if re.search(r"\d", text := tidy(str(cell)).translate(ASCII_FORMS))]
    matches = (
        _AFTER.fullmatch(text) or _BEFORE.fullmatch(text) for text in texts if not _BARE.fullmatch(text)
    )
    units = Counter(match[1] if match else "" for match in matches)
    is_shared = len(units) == 1 and units.total() >= _LEAST_SHARE * len(texts)
    return next(iter(units)) if is_shared and units.keys().isdisjoint(_SIGNS) else ""


def without_unit(cells: list[object], unit: str) -> list[object]:
    if not unit:
        return cells
    unit = re.escape(unit)
    beside = re.compile(rf"(?<=[\d)])\s*{unit}(?=\)?\s*$)|(?<![^-+(\s]){unit}\s*(?=[-+(\u2212]?[\d.,])")
    return [beside.sub("", cell) if isinstance(cell, str) else cell for cell in cells]
