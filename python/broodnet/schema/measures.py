"""Columns that become numbers: measurements, logicals and dates."""

import math
import re
from dataclasses import asdict, dataclass
from typing import Any, ClassVar

import numpy as np

from ..data.cells import Coded, Column, as_coded
from ..data.values.dates import are_months, parse_dates, seconds_of, two_way_dates
from ..data.values.keys import LOGICALS, is_blank, key_of
from ..data.values.numbers import parse_numbers, without_unit
from ..errors import InputError
from ..messages import listed
from .findings import Findings
from .sampling import sample
from .scaling import Scale
from .stored import finite, texts, typed

DAY = 86_400.0
_PERIODS = {"year": 365.2425 * DAY, "week": 7 * DAY, "day": DAY}


def strays(coded: Coded, parsed: np.ndarray) -> list[int]:
    """Which values were not understood, though they are not blank."""
    return [index for index in np.flatnonzero(np.isnan(parsed)).tolist() if not is_blank(coded.values[index])]


def by_row(name: str, coded: Coded, parsed: np.ndarray, findings: Findings) -> np.ndarray:
    """Spread the parsed values over the rows."""
    if stray := strays(coded, parsed):
        findings.add("stray", name, listed(dict.fromkeys(str(coded.values[index]) for index in stray), 3))
    return np.append(parsed, np.nan)[coded.codes]


def numbers_of(cells: list[Any], decimal: str) -> np.ndarray:
    """Each cell's number, with logicals as 0 and 1."""
    parsed = parse_numbers(cells, decimal)
    for index in np.flatnonzero(np.isnan(parsed)).tolist():
        parsed[index] = LOGICALS.get(str(cells[index]).strip().lower(), math.nan)
    return parsed


@dataclass(frozen=True)
class Measure:
    """Gives a scaled number if the values varied, a sine and a cosine for each cycle, and perhaps a flag."""

    role: ClassVar[str]
    name: str
    scale: Scale | None
    cycles: tuple[str, ...]
    missing: float  # The share of training rows without a value.
    notation: str  # How to read text that has two meanings.

    @classmethod
    def learn(cls, name: str, values: np.ndarray, notation: str) -> "Measure":
        """From float64 values, of which at least one is not NaN."""
        absent = np.isnan(values)
        present = values[~absent] if absent.any() else values
        scale = Scale.learn(present) if (present != present[0]).any() else None
        return cls(name, scale, cls._cycles(present), 1 - len(present) / len(values), notation)

    @staticmethod
    def _cycles(values: np.ndarray) -> tuple[str, ...]:
        return ()

    def read(self, column: Column, findings: Findings) -> np.ndarray:
        """One number a row, with NaN for none."""
        raise NotImplementedError

    def check(self, values: np.ndarray, findings: Findings) -> None:
        """Note it if a batch is unlike the training rows."""
        if len(values) >= 20 and self.missing < 0.2 and np.isnan(sample(values, 1000)).all():
            findings.add("shift", self.name, "empty")

    def kinds(self) -> list[str]:
        return ["number"] * (bool(self.scale) + 2 * len(self.cycles)) + ["flag"] * (self.missing > 0)

    def extras(self, values: np.ndarray) -> list[np.ndarray]:
        """The inputs that follow the scaled number."""
        inputs = []
        for cycle in self.cycles:
            angle = values % _PERIODS[cycle] * (2 * math.pi / _PERIODS[cycle])
            inputs += [np.where(np.isnan(angle), 0.0, wave(angle)) for wave in (np.sin, np.cos)]
        return [*inputs, np.isnan(values)] if self.missing else inputs

    def describe(self) -> str:
        if not self.scale:
            return "Has one value or none; only whether it is missing is used."
        share = min(float(f"{self.missing * 100:.2g}"), 99)
        gaps = f" Missing in {share:g}%, with a flag." if self.missing else ""
        return self._describe(self.scale) + gaps

    def _describe(self, scale: Scale) -> str:
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"scale": self.scale and self.scale._asdict(), "cycles": list(self.cycles)}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Measure":
        scale, cycles, notation = (
            stored["scale"],
            tuple(texts(stored["cycles"])),
            typed(stored["notation"], str),
        )
        if scale is not None:
            scale = Scale(*(finite(scale[field]) for field in Scale._fields))
        known = re.fullmatch(r"[.,]\D{0,12}" if cls is Number else "day first|month first|unknown", notation)
        if (scale and scale.spread <= 0) or not set(cycles) <= set(_PERIODS) or not known:
            raise ValueError("a column's scale, cycles or notation is not valid")
        if not 0 <= finite(stored["missing"]) < 1:
            raise ValueError("a column's share of missing values is not valid")
        return cls(typed(stored["name"], str), scale, cycles, stored["missing"], notation)


class Number(Measure):
    """Its notation is the decimal mark, and then any unit that follows each number."""

    role = "number"

    def read(self, column: Column, findings: Findings) -> np.ndarray:
        if isinstance(column, Coded):
            cells = without_unit(column.values, self.notation[1:])
            return by_row(self.name, column, numbers_of(cells, self.notation[0]), findings)
        if column.dtype.kind == "M":
            if not np.isnat(column).all():
                raise InputError(f"Column {self.name!r} holds dates, but the model expects numbers there.")
            return np.full(len(column), np.nan)
        return column

    def check(self, values: np.ndarray, findings: Findings) -> None:
        super().check(values, findings)
        values = sample(values, 1000).astype(np.float64)
        values = values[~np.isnan(values)]
        if self.scale and self.scale.is_unlike(values):
            middle = np.sort(values)[len(values) // 2]
            findings.add("shift", self.name, f"median {middle:.4g}, in training {self.scale.centre:.4g}")

    def _describe(self, scale: Scale) -> str:
        unit = f" of {self.notation[1:]}" if self.notation[1:] else ""
        centred = f", centred on {scale.centre:.4g}" * (scale.centre != 0)
        return f"A number{unit}{centred}" + f", divided by {scale.spread:.4g}" * (scale.spread != 1) + "."


class Date(Measure):
    """Its notation is the order of day and month, as far as the training rows showed it."""

    role = "date"

    @staticmethod
    def _cycles(values: np.ndarray) -> tuple[str, ...]:
        seconds = sample(values, 100_000)
        varies = {
            "year": np.ptp(seconds) > 300 * DAY,  # Over less, the time itself says as much.
            "week": np.ptp(seconds // DAY % 7) > 0 and not are_months(seconds),
            "day": np.ptp(seconds % DAY) > 3600,  # Summer time moves midnight by an hour.
        }
        return tuple(cycle for cycle in _PERIODS if varies[cycle])

    def read(self, column: Column, findings: Findings) -> np.ndarray:
        if isinstance(column, np.ndarray) and column.dtype.kind == "M":
            return seconds_of(column)
        coded = as_coded(column)
        parsed = parse_dates(coded.values, self.notation == "day first")
        if self.notation == "unknown":
            other = parse_dates(coded.values, True)
            if (np.abs(parsed - other) > 0).any():
                raise InputError(
                    f"Column {self.name!r} has dates that could have the day or the month first: "
                    f"{listed(map(key_of, two_way_dates(coded.values)), 2)}. Write them as year-month-day."
                )
            parsed = np.fmax(parsed, other)
        return by_row(self.name, coded, parsed, findings)

    def _describe(self, scale: Scale) -> str:
        cycles = f", and its place in the {' and the '.join(self.cycles)}" if self.cycles else ""
        return f"A date, used as a point in time{cycles}."
