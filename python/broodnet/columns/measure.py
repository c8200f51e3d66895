"""What numbers and dates share: a scale, and a flag for the missing."""

import math
from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from ..aliases import State
from ..data.cells import Coded, Column
from ..data.inference import are_slips
from ..data.sampling import sample
from ..data.values.keys import is_blank
from ..errors import InputError
from ..messages import listed
from ..storage.checks import finite, typed
from .findings import Findings
from .ignored import set_aside
from .kind import Candidate, ColumnKind, Input, Learned
from .scaling import Scale

CHECKED_ROWS = 1000
_FEWEST_FOR_EMPTY, _USUALLY_FILLED = 20, 0.2
_GRID_TAIL = 0.02


@dataclass(frozen=True)
class Measure(ColumnKind):
    is_ordered = True
    name: str
    scale: Scale | None  # None if the values did not vary.
    missing: float  # The share of training rows without a value.

    def inputs(self) -> list[Input]:
        inputs = [Input(self.name, "number", scale=self.scale)] if self.scale else []
        inputs += self._derived_inputs()
        return [*inputs, Input(self.name, "flag", empty=1)] if self.missing else inputs

    def encode(self, values: np.ndarray) -> list[np.ndarray]:
        arrays = [values] if self.scale else []
        arrays += self._derived(values)
        return [*arrays, np.isnan(values)] if self.missing else arrays

    def _derived_inputs(self) -> list[Input]:
        return []

    def _derived(self, values: np.ndarray) -> list[np.ndarray]:
        return []

    def empty_rows(self, candidate: Candidate, values: np.ndarray) -> np.ndarray:
        return np.flatnonzero(np.isnan(values)) if self.missing else super().empty_rows(candidate, values)

    def check(self, values: np.ndarray, findings: Findings) -> None:
        could_tell = len(values) >= _FEWEST_FOR_EMPTY and self.missing < _USUALLY_FILLED
        if could_tell and np.isnan(sample(values, CHECKED_ROWS)).all():
            findings.add("shift", self.name, "empty")

    def grid(self, column: Column, points: int) -> np.ndarray:
        values = self.parse(column, Findings())
        values = values[np.isfinite(values)].astype(float)
        distinct = np.unique(values)
        if len(distinct) <= points:
            return distinct
        shares = np.linspace(_GRID_TAIL, 1 - _GRID_TAIL, points)
        quantiles = np.unique(np.quantile(values, shares, method="nearest"))
        return quantiles if len(quantiles) > 1 else np.quantile(distinct, shares, method="nearest")

    def describe(self, with_values: bool = True) -> str:
        if not self.scale:
            return "Has one value or none; only whether it is missing is used."
        sentence = self._describe(self.scale, with_values)
        if not self.missing:
            return sentence
        if not with_values:
            return f"{sentence} Missing values are flagged."
        percent = min(float(f"{self.missing * 100:.2g}"), 99)
        return f"{sentence} Missing in {percent:g}%, with a flag."

    @abstractmethod
    def _describe(self, scale: Scale, with_values: bool) -> str: ...

    def to_dict(self) -> State:
        return {"name": self.name, "scale": self.scale and self.scale._asdict(), "missing": self.missing}

    @staticmethod
    def _shared_fields(stored: State) -> tuple[str, Scale | None, float]:
        scale = None if stored["scale"] is None else Scale.from_dict(stored["scale"])
        if not 0 <= finite(stored["missing"]) < 1:
            raise ValueError("a column's share of missing values is not valid")
        return typed(stored["name"], str), scale, stored["missing"]


def scale_and_missing(values: np.ndarray) -> tuple[Scale | None, float]:
    """From float64 values, of which at least one is not NaN."""
    is_absent = np.isnan(values)
    present = values[~is_absent] if is_absent.any() else values
    scale = Scale.learn(present) if (present != present[0]).any() else None
    return scale, 1 - len(present) / len(values)


def without_values(candidate: Candidate, advice: str = "") -> Learned:
    """For a column of which no cell was understood."""
    if candidate.role and candidate.probe:
        raise InputError(
            f'`roles` makes column {candidate.name!r} a "{candidate.role}", but its values are not: '
            f"{listed(candidate.probe, 3)}.{advice}"
        )
    return set_aside(candidate, "empty")


def strays(coded: Coded, parsed: np.ndarray) -> list[int]:
    """Which values were not understood, though they are not blank."""
    return [index for index in np.flatnonzero(np.isnan(parsed)).tolist() if not is_blank(coded.values[index])]


def are_understood(coded: Coded, parsed: np.ndarray) -> bool:
    """Whether the values that could not be parsed are few enough to count as missing."""
    stray = strays(coded, parsed)
    counts = coded.counts()
    is_read = ~np.isnan(parsed)
    return are_slips(counts[stray].sum(), counts[is_read].sum(), len(stray), len(np.unique(parsed[is_read])))


def by_row(name: str, coded: Coded, parsed: np.ndarray, findings: Findings) -> np.ndarray:
    """Spread the parsed values over the rows."""
    if stray := strays(coded, parsed):
        cells = listed(dict.fromkeys(str(coded.values[index]) for index in stray), 3)
        findings.add("stray", name, cells, coded.rows_with(stray))
    return coded.by_row(parsed, math.nan)
