"""Measurements and logicals."""

import datetime
import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ..aliases import State
from ..arguments import one_of
from ..data.cells import Coded, Column
from ..data.inference import Evidence, mark_among
from ..data.sampling import sample
from ..data.tags import tag_of
from ..data.values.durations import have_minutes_first, is_sure_duration, parse_duration
from ..data.values.keys import LOGICALS, ZERO_PADDED
from ..data.values.numbers import parse_numbers
from ..data.values.units import LONGEST_UNIT, shared_unit, without_unit
from ..errors import InputError
from ..messages import listed
from ..storage.checks import finite, typed
from .findings import Findings
from .identifiers import is_number_identifier
from .ignored import set_aside
from .kind import Candidate, Input, Learned
from .measure import CHECKED_ROWS, Measure, are_understood, by_row, scale_and_missing, without_values
from .scaling import Scale

_MOST_AMOUNTS_AS_CATEGORIES = 10  # A few, such as 36 months and 60 months, serve well as categories.
_MIXED_SHARE = 0.2  # With up to this share of words, a category may have been meant as numbers.
_DIGITS_SHARE, _PADDED_SHARE = 0.8, 0.02
_DURATION_SHARE = 0.3  # Of the different cells: the others may be such as 45m.
_TREND_REACH = 5  # A line goes on for this many times the training range.
_MARKS = ("", ".", ".,", ",", ",.")


class _Notation(NamedTuple):
    """The last fields of a `Number`."""

    marks: str = ""
    unit: str = ""
    seconds_per_unit: float = 0.0
    minutes_first: bool = False


@dataclass(frozen=True)
class Number(Measure):
    role = "number"
    marks: str = ""  # As `Evidence.marks` gives them, for text that reads both ways, such as 1,234.
    unit: str = ""  # What stands beside each number.
    seconds_per_unit: float = 0.0  # For durations and times of day: what a plain 1 means.
    minutes_first: bool = False  # Whether 06:20 is 380 seconds.
    slope: float = 0.0  # Of a numeric target, if that is straight. Both are taken as scaled.

    @classmethod
    def learn(cls, candidate: Candidate) -> Learned | None:
        name = candidate.name
        if isinstance(candidate.column, Coded):
            notation = _as_durations(candidate) or _notation(candidate)
        elif candidate.column.dtype.kind != "M":
            tag = tag_of(candidate.column)
            notation = _Notation(candidate.marks, tag.unit, tag.seconds_per_unit)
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
        is_bare = candidate.role is None and not notation.seconds_per_unit
        if is_bare and is_number_identifier(name, values, candidate.other_names):
            return set_aside(candidate, "identifier")
        scale, missing = scale_and_missing(values)
        return Learned(cls(name, scale, missing, *notation), values)

    def parse(self, column: Column, findings: Findings) -> np.ndarray:
        if isinstance(column, Coded):
            return by_row(self.name, column, self.numbers_of(column), findings)
        if column.dtype.kind != "M":
            return self._in_own_unit(column) if self.unit or self.seconds_per_unit else column
        if not np.isnat(column).all():
            raise InputError(f"Column {self.name!r} holds dates, but the model expects numbers there.")
        return np.full(len(column), np.nan)

    def numbers_of(self, coded: Coded) -> np.ndarray:
        """Each value's number, with logicals as 0 and 1."""
        cells = without_unit(coded.values, self.unit)
        parsed = parse_numbers(cells, coded.context.decimal or mark_among(cells, self.marks))
        if self.seconds_per_unit:
            parsed *= self.seconds_per_unit
        for index in np.flatnonzero(np.isnan(parsed)).tolist():
            cell = cells[index]
            if self.seconds_per_unit or isinstance(cell, datetime.timedelta):
                parsed[index] = parse_duration(cell, self.minutes_first)
            else:
                parsed[index] = LOGICALS.get(str(cell).strip().lower(), math.nan)
        return parsed

    def _in_own_unit(self, numbers: np.ndarray) -> np.ndarray:
        tag = tag_of(numbers)
        if self.unit and tag.unit not in ("", self.unit):
            raise InputError(f"Column {self.name!r} is in {tag.unit}, but was in {self.unit}. Convert it.")
        return (
            numbers * self.seconds_per_unit if self.seconds_per_unit and not tag.seconds_per_unit else numbers
        )

    @property
    def reach(self) -> tuple[float, float]:
        """Values beyond these are likelier mistyped than on the line."""
        assert self.scale is not None
        margin = _TREND_REACH * (self.scale.most - self.scale.least)
        return self.scale.least - margin, self.scale.most + margin

    def is_beyond_reach(self, values: np.ndarray) -> np.ndarray:
        low, high = self.reach
        return (values < low) | (values > high)

    def _derived_inputs(self) -> list[Input]:
        return [Input(self.name, "trend")] if self.slope else []

    def _derived(self, values: np.ndarray) -> list[np.ndarray]:
        if not (self.slope and self.scale):
            return []
        scale = self.scale
        values = values.astype(np.float64)
        is_slip = self.is_beyond_reach(values)
        within = np.where(is_slip, values.clip(scale.least, scale.most), values)
        return [np.nan_to_num(within - scale.centre) * (self.slope / scale.spread)]

    def grid(self, column: Column, points: int) -> np.ndarray:
        return super().grid(column, points) / (self.seconds_per_unit or 1)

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
        unit = "seconds" if self.seconds_per_unit else self.unit
        parts = [f"A number of {unit}" if unit else "A number"]
        if scale.centre != 0:
            parts.append(f"centred on {scale.centre:.4g}")
        if scale.spread != 1:
            parts.append(f"divided by {scale.spread:.4g}")
        if self.slope:
            parts.append("with a straight effect that goes on beyond its training values")
        return ", ".join(parts) + "."

    def to_dict(self) -> State:
        return super().to_dict() | {field: getattr(self, field) for field in (*_Notation._fields, "slope")}

    @classmethod
    def from_dict(cls, stored: State) -> Self:
        if len(typed(stored["unit"], str)) > LONGEST_UNIT:
            raise ValueError("a column's unit is not valid")
        return cls(
            *cls._shared_fields(stored),
            one_of(stored["marks"], "marks", _MARKS),
            stored["unit"],
            finite(stored["seconds_per_unit"]),
            typed(stored["minutes_first"], bool),
            finite(stored["slope"]),
        )


def _as_durations(candidate: Candidate) -> _Notation | None:
    if sum(map(is_sure_duration, candidate.probe)) <= _DURATION_SHARE * len(candidate.probe):
        return None
    coded = candidate.coded
    notation = _Notation(seconds_per_unit=1.0, minutes_first=have_minutes_first(coded.values))
    parsed = Number(candidate.name, None, 0.0, *notation).numbers_of(coded)
    return notation if candidate.role or are_understood(coded, parsed) else None


def _notation(candidate: Candidate) -> _Notation | None:
    """How cells that are text write their numbers, or None if they are no numbers."""
    may_have_unit = candidate.role or len(candidate.probe) > _MOST_AMOUNTS_AS_CATEGORIES
    unit = shared_unit(candidate.probe) if may_have_unit else ""
    coded = candidate.coded._replace(values=without_unit(candidate.coded.values, unit))
    evidence = Evidence.of(coded)
    if candidate.role is None and not evidence.are_logicals and not _are_numbers(candidate, coded, evidence):
        return None
    needs_table = evidence.ambiguous and not evidence.point_lead
    shown = evidence.decimal_mark(candidate.table_lead() if needs_table else 0, trained=candidate.marks)
    return _Notation(evidence.marks(coded.context.decimal or shown or "."), unit)


def _are_numbers(candidate: Candidate, coded: Coded, evidence: Evidence) -> bool:
    """Where they nearly are, the user is told why not."""
    if not evidence.n_numbers or _are_codes(coded.values):
        return False
    may_be_ticks = evidence.are_ticks(table_lead=1) and not coded.context.decimal
    if may_be_ticks and evidence.are_ticks(candidate.table_lead()):
        if not evidence.ticks.has_longer:
            candidate.findings.add("ticks", candidate.name, listed([evidence.ticks.example]))
        return False
    if evidence.twins:
        candidate.findings.add("twins", candidate.name, listed(evidence.twins))
    elif not evidence.are_numbers and evidence.n_strays <= _MIXED_SHARE * (
        evidence.n_strays + evidence.n_numbers
    ):
        candidate.findings.add("mixed", candidate.name, listed(evidence.strays, 3))
    return evidence.are_numbers


def _are_codes(cells: list[object]) -> bool:
    """Leading zeros mark a code, unless they are a slip such as 07 among 5 and 12."""
    digits = [text for cell in cells if isinstance(cell, str) and (text := cell.strip()).isdigit()]
    padded_lengths = [len(text) for text in digits if ZERO_PADDED.fullmatch(text)]
    if not padded_lengths or len(digits) < _DIGITS_SHARE * len(cells):
        return False
    have_one_length = len(set(map(len, digits))) == 1
    return have_one_length or (max(padded_lengths) > 2 and len(padded_lengths) > _PADDED_SHARE * len(digits))
