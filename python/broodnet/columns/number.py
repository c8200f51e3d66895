"""Measurements and logicals."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..aliases import State
from ..arguments import one_of
from ..data.cells import Coded, Column
from ..data.inference import Evidence
from ..data.sampling import sample
from ..data.values.keys import LOGICALS, ZERO_PADDED
from ..data.values.numbers import LONGEST_UNIT, parse_numbers, shared_unit, without_unit
from ..errors import InputError
from ..messages import listed
from ..storage.checks import typed
from .findings import Findings
from .identifiers import is_number_identifier
from .ignored import set_aside
from .kind import Candidate, Learned
from .measure import CHECKED_ROWS, Measure, by_row, scale_and_missing, without_values
from .scaling import Scale

_MOST_AMOUNTS_AS_CATEGORIES = 10  # A few, such as 36 months and 60 months, serve well as categories.
_MIXED_SHARE = 0.2  # With up to this share of words, a category may have been meant as numbers.
_DIGITS_SHARE, _PADDED_SHARE = 0.8, 0.02


@dataclass(frozen=True)
class Number(Measure):
    role = "number"
    decimal: str = "."  # For text that reads both ways, such as 1,234.
    unit: str = ""  # What follows each number.

    @classmethod
    def learn(cls, candidate: Candidate) -> Learned | None:
        name = candidate.name
        if isinstance(candidate.column, Coded):
            notation = _notation(candidate)
        elif candidate.column.dtype.kind != "M":
            notation = ".", ""
        elif candidate.role:
            raise InputError(f'Column {name!r} holds dates. In `roles`, make it "date", not "number".')
        else:
            notation = None
        if notation is None:
            return None
        parsed = cls(name, None, 0.0, *notation).parse(candidate.column, candidate.findings)
        values = np.ascontiguousarray(parsed, dtype=np.float64)
        if np.isnan(values).all():
            return without_values(candidate)
        if candidate.role is None and is_number_identifier(name, values, candidate.other_names):
            return set_aside(candidate, "identifier")
        return Learned(cls(name, *scale_and_missing(values), *notation), values)

    def parse(self, column: Column, findings: Findings) -> np.ndarray:
        if isinstance(column, Coded):
            cells = without_unit(column.values, self.unit)
            return by_row(self.name, column, _numbers_of(cells, self.decimal), findings)
        if column.dtype.kind != "M":
            return column
        if not np.isnat(column).all():
            raise InputError(f"Column {self.name!r} holds dates, but the model expects numbers there.")
        return np.full(len(column), np.nan)

    def check(self, values: np.ndarray, findings: Findings) -> None:
        super().check(values, findings)
        values = sample(values, CHECKED_ROWS).astype(np.float64)
        values = values[~np.isnan(values)]
        if self.scale and self.scale.is_unlike(values):
            median = np.sort(values)[len(values) // 2]
            findings.add("shift", self.name, f"median {median:.4g}, in training {self.scale.centre:.4g}")

    def _describe(self, scale: Scale, with_values: bool) -> str:
        if not with_values:
            return "A number, centred and scaled."
        parts = [f"A number of {self.unit}" if self.unit else "A number"]
        if scale.centre != 0:
            parts.append(f"centred on {scale.centre:.4g}")
        if scale.spread != 1:
            parts.append(f"divided by {scale.spread:.4g}")
        return ", ".join(parts) + "."

    def to_dict(self) -> State:
        return super().to_dict() | {"decimal": self.decimal, "unit": self.unit}

    @classmethod
    def from_dict(cls, stored: State) -> Self:
        if len(typed(stored["unit"], str)) > LONGEST_UNIT:
            raise ValueError("a column's unit is not valid")
        decimal = one_of(stored["decimal"], "decimal", (".", ","))
        return cls(*cls._shared_fields(stored), decimal, stored["unit"])


def _notation(candidate: Candidate) -> tuple[str, str] | None:
    """The decimal mark and the unit of cells that are text, or None if they are no numbers."""
    may_have_unit = candidate.role or len(candidate.probe) > _MOST_AMOUNTS_AS_CATEGORIES
    unit = shared_unit(candidate.probe) if may_have_unit else ""
    coded = candidate.coded._replace(values=without_unit(candidate.coded.values, unit))
    evidence = Evidence.of(coded)
    if candidate.role is None and not evidence.are_logicals:
        if not evidence.n_numbers or _are_codes(coded.values):
            return None
        if not evidence.are_numbers:
            if evidence.n_strays <= _MIXED_SHARE * (evidence.n_strays + evidence.n_numbers):
                candidate.findings.add("mixed", candidate.name, listed(evidence.strays, 3))
            return None
    needs_table = evidence.ambiguous and not evidence.point_lead
    return evidence.decimal_mark(candidate.table_lead() if needs_table else 0) or ".", unit


def _numbers_of(cells: list[object], decimal: str) -> np.ndarray:
    """Each cell's number, with logicals as 0 and 1."""
    parsed = parse_numbers(cells, decimal)
    for index in np.flatnonzero(np.isnan(parsed)).tolist():
        parsed[index] = LOGICALS.get(str(cells[index]).strip().lower(), math.nan)
    return parsed


def _are_codes(cells: list[object]) -> bool:
    """Leading zeros mark a code, unless they are a slip such as 07 among 5 and 12."""
    digits = [text for cell in cells if isinstance(cell, str) and (text := cell.strip()).isdigit()]
    padded_lengths = [len(text) for text in digits if ZERO_PADDED.fullmatch(text)]
    if not padded_lengths or len(digits) < _DIGITS_SHARE * len(cells):
        return False
    have_one_length = len(set(map(len, digits))) == 1
    return have_one_length or (max(padded_lengths) > 2 and len(padded_lengths) > _PADDED_SHARE * len(digits))
