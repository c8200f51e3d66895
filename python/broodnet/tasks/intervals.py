"""Intervals around predicted amounts, from the errors of held-out rows with like predictions."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arguments import number
from ..errors import InputError
from ..evaluation.effective import kish_count

# Rows are binned by their prediction. A bin has enough for so many to fall outside its interval.
_MISSES_IN_A_BIN, _MOST_BINS = 50, 10
_TAIL_SPLITS = np.linspace(0, 1, 11)  # The shares of the misses that may lie below the interval.
_LEAST_SPREAD = 0.02  # Of the mean one.
_LEAST_GAIN = 0.05  # An interval leaves its even tails, or its prediction, only to be this much shorter.


class _Bounds(NamedTuple):
    """In spreads from the prediction; or amounts themselves, as when nearly all are zero."""

    low: float
    high: float
    are_relative: bool


class Intervals(NamedTuple):
    edges: np.ndarray  # Between the bins.
    bounds: np.ndarray  # A row of `_Bounds` for each.
    lower_bound: float

    def around(self, means: np.ndarray, spreads: np.ndarray) -> np.ndarray:
        own = self.bounds[self.edges.searchsorted(means)]
        relative = means[:, None] + np.maximum(spreads, _LEAST_SPREAD)[:, None] * own[:, :2]
        return np.maximum(np.where(own[:, 2:], relative, own[:, :2]), self.lower_bound)


@dataclass(frozen=True)
class Calibration:
    """Held-out rows. `spreads` are the sizes that were expected of their errors."""

    targets: np.ndarray
    means: np.ndarray
    spreads: np.ndarray
    weights: np.ndarray
    lower_bound: float

    def at(self, level: float) -> Intervals:
        n_rows = kish_count(self.weights)
        n_needed = math.ceil(round(level / (1 - check_level(level)), 6))
        if n_rows + 0.5 < n_needed:
            raise InputError(
                f"A `level` of {level:g} needs {n_needed:,} held-out rows, and the model has {n_rows:,.0f}. "
                "Ask for less, or train on more rows."
            )
        n_bins = int(np.clip(n_rows * (1 - level) / _MISSES_IN_A_BIN, 1, _MOST_BINS))
        edges = np.unique(np.quantile(self.means, np.arange(1, n_bins) / n_bins, method="lower"))
        edges = edges[edges < self.means.max()]
        bin_of_row = edges.searchsorted(self.means)
        bounds = np.array([self._bounds(bin_of_row == each, level) for each in range(len(edges) + 1)])
        return Intervals(edges, bounds, self.lower_bound)

    def _bounds(self, rows: np.ndarray, level: float) -> _Bounds:
        targets, means, spreads, weights = (
            x[rows] for x in (self.targets, self.means, self.spreads, self.weights)
        )
        spreads = np.maximum(spreads, _LEAST_SPREAD)
        n_rows = kish_count(weights)
        # A new row may also fall beyond all of these, as in conformal prediction.
        miss = max(0.0, 1 - level * (n_rows + 1) / n_rows)
        shares = np.column_stack([_TAIL_SPLITS * miss, 1 - (1 - _TAIL_SPLITS) * miss])

        relative = _quantiles((targets - means) / spreads, weights, shares)
        ends = np.maximum(means[:, None, None] + spreads[:, None, None] * relative, self.lower_bound)
        widths = np.average(ends[..., 1] - ends[..., 0], axis=0, weights=weights)
        best = (
            widths.argmin()
            if widths.min() < (1 - _LEAST_GAIN) * widths[len(widths) // 2]
            else len(widths) // 2
        )

        fixed = _quantiles(targets, weights, shares)
        shortest = fixed[np.diff(fixed).argmin()]
        if shortest[1] - shortest[0] < (1 - _LEAST_GAIN) * widths[best]:
            return _Bounds(shortest[0], shortest[1], are_relative=False)
        return _Bounds(relative[best, 0], relative[best, 1], are_relative=True)


def check_level(level: float) -> float:
    if not 0 < number(level, "level") < 1:
        raise InputError(f"`level` must be above 0 and below 1, such as 0.9 for 90%, not {level:g}.")
    return float(level)


def _quantiles(values: np.ndarray, weights: np.ndarray, shares: np.ndarray) -> np.ndarray:
    return np.quantile(values, shares.clip(0, 1), weights=weights, method="inverted_cdf")
