"""Intervals around predicted amounts, from the errors of held-out rows with like predictions."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arguments import number
from ..errors import InputError
from ..evaluation.effective import kish_count

# Rows are binned by their prediction. A bin has enough for so many to fall outside its interval.
_MISSES_IN_A_BIN, _MOST_BINS = 40, 10
_TAIL_SPLITS = np.linspace(0, 1, 11)  # The shares of the misses that may lie below the interval.
_LEAST_SPREAD = 0.02  # Of the mean one.
_MISSES_FOR_TWO_TAILS, _MISSES_FOR_UNEVEN_TAILS = 5, 20
_LEAST_GAIN = 0.05  # An interval leaves its even tails only to be this much shorter.


class Intervals(NamedTuple):
    edges: np.ndarray  # Between the bins.
    bounds: np.ndarray  # For each, the low and the high end in spreads from the prediction.
    lower_bound: float

    def around(self, means: np.ndarray, spreads: np.ndarray) -> np.ndarray:
        own = self.bounds[self.edges.searchsorted(means)]
        return np.maximum(
            means[:, None] + np.maximum(spreads, _LEAST_SPREAD)[:, None] * own, self.lower_bound
        )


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
        n_needed = rows_needed(check_level(level))
        if n_rows + 0.5 < n_needed:
            raise InputError(
                f"A `level` of {level:g} needs {n_needed:,} held-out rows, and the model has {n_rows:,.0f}. "
                "Ask for less, or train on more rows."
            )
        edges = _edges(np.sort(self.means), n_rows * (1 - level), 2 * n_needed)
        bin_of_row = edges.searchsorted(self.means)
        bounds = np.array([self._bounds(bin_of_row == each, level) for each in range(len(edges) + 1)])
        return Intervals(edges, bounds, self.lower_bound)

    def _bounds(self, rows: np.ndarray, level: float) -> np.ndarray:
        targets, means, spreads, weights = (
            x[rows] for x in (self.targets, self.means, self.spreads, self.weights)
        )
        spreads = np.maximum(spreads, _LEAST_SPREAD)
        n_rows = kish_count(weights)
        errors = (targets - means) / spreads
        # A new row may also fall beyond all of these, as in conformal prediction.
        covered = level * (n_rows + 1) / n_rows
        n_misses = n_rows * (1 - level)
        if n_misses < _MISSES_FOR_TWO_TAILS:
            return np.array([-1, 1]) * _quantiles(np.abs(errors), weights, np.array(covered))
        miss = 1 - covered - 0.5 / n_rows
        splits = _TAIL_SPLITS if n_misses >= _MISSES_FOR_UNEVEN_TAILS else np.array([0.5])
        options = _quantiles(errors, weights, np.column_stack([splits * miss, 1 - (1 - splits) * miss]))
        options = options.clip([-np.inf, 0], [0, np.inf])  # An interval holds its prediction.
        ends = np.maximum(means[:, None, None] + spreads[:, None, None] * options, self.lower_bound)
        widths = np.average(ends[..., 1] - ends[..., 0], axis=0, weights=weights)
        even = len(options) // 2
        return options[widths.argmin() if widths.min() < (1 - _LEAST_GAIN) * widths[even] else even]


def _edges(means: np.ndarray, n_misses: float, fewest_rows: int) -> np.ndarray:
    """Between bins of equal size; and in a wide gap, beyond which rows are of another kind."""
    n_bins = int(np.clip(n_misses / _MISSES_IN_A_BIN, 1, _MOST_BINS))
    edges = np.quantile(means, np.arange(1, n_bins) / n_bins, method="lower")
    gaps = np.diff(means[fewest_rows:-fewest_rows])
    if len(gaps) and gaps.max() > means.std():
        at = fewest_rows + gaps.argmax()
        is_clear = np.abs(means.searchsorted(edges) - at) > fewest_rows
        edges = np.append(edges[is_clear], means[at] + gaps.max() / 2)
    edges = np.unique(edges[edges < means[-1]])
    # Where predictions tie, a bin may have come out short.
    sizes = np.diff(means.searchsorted(edges, "right"), append=len(means))
    return edges[sizes >= fewest_rows]


def rows_needed(level: float) -> int:
    """With fewer, a new row falls beyond all of them too often."""
    return math.ceil(round(level / (1 - level), 6))


def check_level(level: float) -> float:
    if not 0 < number(level, "level") < 1:
        raise InputError(f"`level` must be above 0 and below 1, such as 0.9 for 90%, not {level:g}.")
    return float(level)


def _quantiles(values: np.ndarray, weights: np.ndarray, shares: np.ndarray) -> np.ndarray:
    return np.quantile(values, shares.clip(0, 1), weights=weights, method="inverted_cdf")
