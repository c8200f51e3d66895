"""Dates and times."""

import math
import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..aliases import State
from ..arguments import one_of
from ..data.cells import Coded, Column, as_coded
from ..data.inference import are_slips
from ..data.sampling import sample
from ..data.values.dates import are_months, parse_date, parse_dates, seconds_of, two_way_dates
from ..data.values.keys import key_of
from ..errors import InputError
from ..messages import listed
from ..storage.checks import texts
from .findings import Findings
from .kind import Candidate, Input, Learned
from .measure import Measure, by_row, scale_and_missing, strays, without_values
from .scaling import Scale

_HOUR = 3600.0
_DAY = 24 * _HOUR
_PERIODS = {"year": 365.2425 * _DAY, "week": 7 * _DAY, "day": _DAY}
_SHORTEST_YEARLY_SPAN = 300 * _DAY  # Over less, the time itself says as much.
_ROWS_FOR_CYCLES = 100_000
_ORDERS = ("day first", "month first", "unknown")
_SEASON = re.compile(r"(19|20)\d\d[-/](1[3-9]|[2-9]\d)")  # Beside 2012-13, 2011-12 is no month either.


@dataclass(frozen=True)
class Date(Measure):
    """Gives the time in seconds, and a sine and a cosine for each cycle."""

    role = "date"
    cycles: tuple[str, ...]
    order: str  # Of day and month, as far as the training rows showed it.

    @classmethod
    def learn(cls, candidate: Candidate) -> Learned | None:
        column = candidate.column
        if isinstance(column, np.ndarray) and column.dtype.kind == "M":
            reading: tuple[np.ndarray, str] | None = seconds_of(column), "unknown"
        else:
            reading = _read_text(candidate) if candidate.role or _may_be_dates(candidate.probe) else None
        if reading is None:
            return None
        seconds, order = reading
        if np.isnan(seconds).all():
            return without_values(candidate, " Write dates as year-month-day.")
        return Learned(cls(candidate.name, *scale_and_missing(seconds), _cycles(seconds), order), seconds)

    def parse(self, column: Column, findings: Findings) -> np.ndarray:
        if isinstance(column, np.ndarray) and column.dtype.kind == "M":
            return seconds_of(column)
        coded = as_coded(column)
        parsed = parse_dates(coded.values, day_first=self.order == "day first")
        if self.order == "unknown":
            by_day = parse_dates(coded.values, day_first=True)
            if (np.abs(parsed - by_day) > 0).any():
                raise InputError(
                    f"Column {self.name!r} has dates that could have the day or the month first: "
                    f"{listed(map(key_of, two_way_dates(coded.values)), 2)}. Write them as year-month-day."
                )
            parsed = np.fmax(parsed, by_day)
        return by_row(self.name, coded, parsed, findings)

    def _derived_inputs(self) -> list[Input]:
        return [Input(self.name, "number")] * (2 * len(self.cycles))

    def _derived(self, values: np.ndarray) -> list[np.ndarray]:
        waves = []
        for cycle in self.cycles:
            angle = values % _PERIODS[cycle] * (2 * math.pi / _PERIODS[cycle])
            waves += [np.where(np.isnan(angle), 0.0, wave(angle)) for wave in (np.sin, np.cos)]
        return waves

    def grid(self, column: Column, points: int) -> np.ndarray:
        return np.round(super().grid(column, points) * 1000).astype("datetime64[ms]")

    def _describe(self, scale: Scale, with_values: bool) -> str:
        cycles = f", and its place in the {' and the '.join(self.cycles)}" if self.cycles else ""
        return f"A date, used as a point in time{cycles}."

    def to_dict(self) -> State:
        return super().to_dict() | {"cycles": list(self.cycles), "order": self.order}

    @classmethod
    def from_dict(cls, stored: State) -> Self:
        cycles = tuple(one_of(cycle, "cycles", _PERIODS) for cycle in texts(stored["cycles"]))
        return cls(*cls._shared_fields(stored), cycles, one_of(stored["order"], "order", _ORDERS))


def _cycles(seconds: np.ndarray) -> tuple[str, ...]:
    seconds = sample(seconds[~np.isnan(seconds)], _ROWS_FOR_CYCLES)
    varies = {
        "year": np.ptp(seconds) > _SHORTEST_YEARLY_SPAN,
        "week": np.ptp(seconds // _DAY % 7) > 0 and not are_months(seconds),
        "day": np.ptp(seconds % _DAY) > _HOUR,  # Summer time moves midnight by an hour.
    }
    return tuple(cycle for cycle in _PERIODS if varies[cycle])


def _may_be_dates(probe: list[object]) -> bool:
    written = (cell for cell in probe if not str(cell).strip().isdigit())
    return any(not np.isnan([parse_date(cell, True), parse_date(cell, False)]).all() for cell in written)


def _read_text(candidate: Candidate) -> tuple[np.ndarray, str] | None:
    """Each row's seconds and the order of day and month, or None if the cells are no dates."""
    coded = candidate.coded
    by_day = parse_dates(coded.values, day_first=True)
    by_month = parse_dates(coded.values, day_first=False)
    day_lead = np.isnan(by_month).sum() - np.isnan(by_day).sum()
    if day_lead == 0 and len(np.unique(by_day[~np.isnan(by_day)])) > 12:
        day_lead = are_months(by_day) - are_months(by_month)  # Not the first days of every January.
    parsed = by_day if day_lead > 0 else by_month
    if candidate.role is None and not _are_dates(coded, parsed):
        return None
    order = "day first" if day_lead > 0 else "month first"
    if day_lead == 0 and (np.abs(by_day - by_month) > 0).any():
        candidate.findings.add("date order", candidate.name, listed(two_way_dates(coded.values), 2))
    elif day_lead == 0:
        order = "unknown"
    return by_row(candidate.name, coded, parsed, candidate.findings), order


def _are_dates(coded: Coded, parsed: np.ndarray) -> bool:
    stray = strays(coded, parsed)
    if any(_SEASON.fullmatch(str(coded.values[index])) for index in stray):
        return False
    counts = coded.counts()
    is_date = ~np.isnan(parsed)
    return are_slips(counts[stray].sum(), counts[is_date].sum(), len(stray), len(np.unique(parsed[is_date])))
