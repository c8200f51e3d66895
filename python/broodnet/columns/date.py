"""Dates and times."""

import math
import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..aliases import State
from ..arguments import one_of
from ..data.cells import Coded, Column, as_coded
from ..data.sampling import sample
from ..data.values.dates import are_months, is_date
from ..data.values.keys import key_of
from ..storage.checks import texts
from .date_style import DateStyle, is_datetime
from .findings import Findings
from .kind import Candidate, Input, Learned
from .measure import Measure, are_understood, by_row, scale_and_missing, strays, without_values
from .scaling import Scale

_HOUR = 3600.0
_DAY = 24 * _HOUR
PERIODS = {"year": 365.2425 * _DAY, "week": 7 * _DAY, "day": _DAY}
_SHORTEST_YEARLY_SPAN = 300 * _DAY  # Over less, the time itself says as much.
_ORDINARY_LAPSE = 20 * PERIODS["year"]  # New rows come later, and that alone is not odd.
_ROWS_FOR_CYCLES = 100_000
_SEASON = re.compile(r"(19|20)\d\d[-/](1[3-9]|[2-9]\d)")  # Beside 2012-13, 2011-12 is no month either.
_PACKED = re.compile(r"(19|20)\d{6}(\d{6})?")  # As in 20240315.
_SMALLEST_PACKED = 19_000_101
_FEWEST_PACKED, _PACKED_SHARE = 3, 0.9
_PROBED_ROWS = 20


@dataclass(frozen=True)
class Date(Measure):
    """Gives the time in seconds, and a sine and a cosine for each cycle."""

    role = "date"
    keeps_text = True
    cycles: tuple[str, ...]
    style: DateStyle

    @classmethod
    def learn(cls, candidate: Candidate) -> Learned | None:
        column = candidate.column
        if isinstance(column, np.ndarray) and is_datetime(column):
            style, seconds = DateStyle.of_moments(column)
        elif candidate.role or _may_be_dates(candidate):
            findings = Findings()
            style, parsed = DateStyle.of_text(candidate.name, candidate.coded, findings)
            if candidate.role is None and not _are_dates(candidate.coded, parsed):
                return None
            candidate.findings.include(findings)
            seconds = by_row(candidate.name, candidate.coded, parsed, candidate.findings)
        else:
            return None
        if np.isnan(seconds).all():
            return without_values(candidate, " Write dates as year-month-day.")
        scale, missing = scale_and_missing(seconds)
        if scale:
            style = style.around(seconds)
            scale = scale._replace(low=scale.low - _ORDINARY_LAPSE, high=scale.high + _ORDINARY_LAPSE)
        return Learned(cls(candidate.name, scale, missing, _cycles(seconds), style), seconds)

    def parse(self, column: Column, findings: Findings) -> np.ndarray:
        if isinstance(column, np.ndarray) and is_datetime(column):
            return self.style.read_moments(self.name, column)
        coded = as_coded(column)
        return by_row(self.name, coded, self.style.read_text(self.name, coded), findings)

    def shown(self, value: float) -> str:
        return str(np.datetime64(int(value), "s").astype("datetime64[D]"))

    def _derived_inputs(self) -> list[Input]:
        return [Input(self.name, "number")] * (2 * len(self.cycles))

    def _derived(self, values: np.ndarray) -> list[np.ndarray]:
        waves = []
        for cycle in self.cycles:
            angle = values % PERIODS[cycle] * (2 * math.pi / PERIODS[cycle])
            waves += [np.where(np.isnan(angle), 0.0, wave(angle)) for wave in (np.sin, np.cos)]
        return waves

    def grid(self, column: Column, points: int) -> np.ndarray:
        return self.style.as_moments(super().grid(column, points))

    def _describe(self, scale: Scale, with_values: bool) -> str:
        cycles = f", and its place in the {' and the '.join(self.cycles)}" if self.cycles else ""
        return f"A date, used as a point in time{cycles}."

    def to_dict(self) -> State:
        return super().to_dict() | {"cycles": list(self.cycles), **self.style._asdict()}

    @classmethod
    def from_dict(cls, stored: State) -> Self:
        cycles = tuple(one_of(cycle, "cycles", PERIODS) for cycle in texts(stored["cycles"]))
        return cls(*cls._shared_fields(stored), cycles, DateStyle.from_dict(stored))


def _cycles(seconds: np.ndarray) -> tuple[str, ...]:
    seconds = sample(seconds[~np.isnan(seconds)], _ROWS_FOR_CYCLES)
    varies = {
        "year": np.ptp(seconds) > _SHORTEST_YEARLY_SPAN,
        "week": np.ptp(seconds // _DAY % 7) > 0 and not are_months(seconds),
        "day": np.ptp(seconds % _DAY) > _HOUR,  # Summer time moves midnight by an hour.
    }
    return tuple(cycle for cycle in PERIODS if varies[cycle])


def _may_be_dates(candidate: Candidate) -> bool:
    column = candidate.column
    if isinstance(column, np.ndarray):
        # Nearly every column of numbers is cleared here, at little cost.
        first = column[:_PROBED_ROWS].tolist()
        if (
            all(0 < abs(number) < _SMALLEST_PACKED for number in first)
            or not (column >= _SMALLEST_PACKED).any()
        ):
            return False
        cells = np.unique(sample(column[column > 0], _PROBED_ROWS**2)).tolist()
    else:
        cells = candidate.probe
    keys = list(map(key_of, cells))
    n_packed = sum(bool(_PACKED.fullmatch(key)) and is_date(key) for key in keys)
    if n_packed >= max(_FEWEST_PACKED, _PACKED_SHARE * len(keys)):
        return True
    return any(not key.isdigit() and is_date(cell) for cell, key in zip(cells, keys, strict=True))


def _are_dates(coded: Coded, parsed: np.ndarray) -> bool:
    has_seasons = any(_SEASON.fullmatch(str(coded.values[index])) for index in strays(coded, parsed))
    return not has_seasons and are_understood(coded, parsed)
