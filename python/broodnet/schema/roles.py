"""Deciding what a training column is."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from ..data.cells import Coded, Column, as_coded
from ..data.values.dates import are_months, parse_date, parse_dates, seconds_of, two_way_dates
from ..data.values.keys import LOGICALS, ZERO_PADDED, are_few, is_blank
from ..data.values.numbers import decimal_lead, parse_number, parse_numbers, shared_unit, without_unit
from ..errors import InputError
from ..messages import listed
from .categories import Category, count_keys
from .findings import Findings
from .measures import Date, Measure, Number, by_row, numbers_of, strays
from .sampling import sample
from .stored import typed
from .suspects import is_number_identifier, is_text_identifier

ROLES = ("number", "category", "date", "ignore")
_SEASON = re.compile(r"(19|20)\d\d[-/](1[3-9]|[2-9]\d)")  # Beside 2012-13, 2011-12 is no month either.
_REASONS = {
    "identifier": "Set aside: it looks like an identifier.",
    "constant": "Set aside: it has only one value.",
    "empty": "Set aside: it has no values.",
    "asked": "Set aside, as asked.",
}


class Unused(NamedTuple):
    name: str
    reason: str

    @property
    def role(self) -> str:
        return "ignore"

    def describe(self) -> str:
        return _REASONS[self.reason]

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Unused":
        if stored["reason"] not in _REASONS:
            raise ValueError("a column is set aside for no known reason")
        return cls(typed(stored["name"], str), stored["reason"])


Plan = Measure | Category | Unused


class _Reading(NamedTuple):
    """A column understood as a measure."""

    kind: type[Measure]
    values: np.ndarray
    notation: str


def learn_column(
    name: str, column: Column, role: str | None, names: Collection[str], findings: Findings
) -> tuple[Plan, np.ndarray | None]:
    """A column's plan, and for a used column one comparable value a row. `role` is the user's choice."""
    noticed = Findings()  # Dropped if the column is set aside.
    reading = None if role == "category" else _as_measure(name, column, role, noticed)
    if reading is None:
        coded = as_coded(column)
        if role is None and _is_identifier(name, coded):
            return Unused(name, "identifier"), None
        counts = count_keys(coded)
        if len(counts) == 1:
            return Unused(name, "empty" if "" in counts else "constant"), None
        findings.include(noticed)
        return Category.learn(name, counts), coded.codes
    kind, values, notation = reading
    if np.isnan(values).all():
        return Unused(name, "empty"), None
    if role is None and kind is Number and is_number_identifier(name, values, names):
        return Unused(name, "identifier"), None
    findings.include(noticed)
    plan = kind.learn(name, values, notation)
    return (plan, values) if plan.kinds() else (Unused(name, "constant"), None)


def _is_identifier(name: str, coded: Coded) -> bool:
    counts = coded.counts()
    # Repeated blanks, such as R's "", are missing values and no sign of a category.
    blanks = [index for index in np.flatnonzero(counts > 1)[:1000] if is_blank(coded.values[index])]
    n_distinct = len(set(map(str, coded.values))) if len(counts) < 100 else len(counts)
    return is_text_identifier(name, n_distinct - len(blanks), counts.sum() - counts[blanks].sum())


def _as_measure(name: str, column: Column, role: str | None, findings: Findings) -> _Reading | None:
    if isinstance(column, np.ndarray):
        if column.dtype.kind == "M":
            if role == "number":
                raise InputError(f'Column {name!r} holds dates. In `roles`, make it "date", not "number".')
            return _Reading(Date, seconds_of(column), "unknown")
        if role != "date":
            return _Reading(Number, np.ascontiguousarray(column, dtype=np.float64), ".")
    coded = as_coded(column)
    probe = [coded.values[index] for index in sample(np.arange(len(coded.values)), 50)]
    probe = [cell for cell in probe if not is_blank(cell)]
    reading = None
    # A few amounts, such as 36 months and 60 months, serve well as categories.
    unit = shared_unit(probe) if role or len(probe) > 10 else ""
    if role == "number" or (role is None and (unit or _may_be_numbers(probe))):
        reading = _as_numbers(name, coded, unit, role is not None, findings)
    if role == "date" or (role is None and reading is None and _may_be_dates(probe)):
        reading = _as_dates(name, coded, role is not None, findings)
    if role and probe and reading and np.isnan(reading.values).all():
        raise InputError(
            f'`roles` makes column {name!r} a "{role}", but its values are not: {listed(probe, 3)}.'
            + " Write dates as year-month-day." * (role == "date")
        )
    return reading


def _are_logicals(cells: list[Any]) -> bool:
    return all(str(cell).strip().lower() in LOGICALS or is_blank(cell) for cell in cells)


def _may_be_numbers(probe: list[Any]) -> bool:
    return bool(probe) and (_are_logicals(probe) or any(not np.isnan(parse_number(cell)) for cell in probe))


def _may_be_dates(probe: list[Any]) -> bool:
    written = (cell for cell in probe if not str(cell).strip().isdigit())
    return any(not np.isnan([parse_date(cell, True), parse_date(cell, False)]).all() for cell in written)


def _are_codes(cells: list[Any]) -> bool:
    """Leading zeros mark a code, unless they are a slip such as 07 among 5 and 12."""
    digits = [text for cell in cells if isinstance(cell, str) and (text := cell.strip()).isdigit()]
    padded = [len(text) for text in digits if ZERO_PADDED.fullmatch(text)]
    if not padded or len(digits) < 0.8 * len(cells):
        return False
    return len(set(map(len, digits))) == 1 or (max(padded) > 2 and len(padded) > 0.02 * len(digits))


def _stray_share(coded: Coded, parsed: np.ndarray) -> tuple[float, bool]:
    """The share of cells that were not understood, and whether they are few enough to count as missing."""
    stray = strays(coded, parsed)
    if not stray:
        return 0.0, True
    counts, understood = coded.counts(), ~np.isnan(parsed)
    n_stray = counts[stray].sum()
    n_understood = counts[understood].sum()
    few = are_few(n_stray, n_understood, len(stray), len(np.unique(parsed[understood])))
    return n_stray / (n_stray + n_understood), few


def _as_numbers(name: str, coded: Coded, unit: str, asked: bool, findings: Findings) -> _Reading | None:
    cells = without_unit(coded.values, unit)
    if not asked and _are_codes(cells):
        return None
    commas = any(isinstance(cell, str) and "," in cell for cell in cells)
    decimal = "," if commas and decimal_lead(cells) < 0 else "."
    if not asked and not _are_logicals(cells):
        share, few = _stray_share(coded, parsed := parse_numbers(cells, decimal))
        if not few:
            if share <= 0.2:
                findings.add("mixed", name, listed((cells[index] for index in strays(coded, parsed)), 3))
            return None
        if share == 0:
            return _Reading(Number, by_row(name, coded, parsed, findings), decimal + unit)
    return _Reading(Number, by_row(name, coded, numbers_of(cells, decimal), findings), decimal + unit)


def _as_dates(name: str, coded: Coded, asked: bool, findings: Findings) -> _Reading | None:
    by_day, by_month = parse_dates(coded.values, True), parse_dates(coded.values, False)
    lead = np.isnan(by_month).sum() - np.isnan(by_day).sum()
    if lead == 0 and len(np.unique(by_day[~np.isnan(by_day)])) > 12:
        lead = are_months(by_day) - are_months(by_month)  # Not the first days of every January.
    parsed, notation = (by_day, "day first") if lead > 0 else (by_month, "month first")
    seasons = any(_SEASON.fullmatch(str(coded.values[at])) for at in strays(coded, parsed))
    if not asked and (seasons or not _stray_share(coded, parsed)[1]):
        return None
    if lead == 0 and (np.abs(by_day - by_month) > 0).any():
        findings.add("date order", name, listed(two_way_dates(coded.values), 2))
    elif lead == 0:
        notation = "unknown"
    return _Reading(Date, by_row(name, coded, parsed, findings), notation)
