"""How the values of one column recur, and whether rows that share a value are alike."""

import math
from functools import cached_property

import numpy as np

_MOST_STRATA = 20
_FILLER_FACTOR = 5  # A value that is this much commoner than any other stands for "none".
_TAIL_FACTOR = 8
_RAGGED_VARIATION = 0.75
_EVEN_DISPERSION = 0.4  # Sizes that are left to chance have 1, or more.
_IN_RUNS = 0.6  # Of the rows that could follow one with their value.
_ALWAYS, _MOSTLY, _SELDOM = 0.98, 0.9, 0.7


class Recurrence:
    """From a `fraction` of the table's rows, in their order. NaN is no value."""

    def __init__(self, values: np.ndarray, strata: np.ndarray, fraction: float) -> None:
        self._fraction = fraction
        self.rows = np.flatnonzero(~np.isnan(values))
        self._count(values)
        second, first = np.sort(np.append(self.sizes, [0, 0]))[-2:]
        if first > _FILLER_FACTOR * second > 0:
            self.rows = self.rows[self.codes != self.sizes.argmax()]
            self._count(values)
        self._strata = np.minimum(strata[self.rows], _MOST_STRATA)
        self._n_pairs = float((self.sizes * (self.sizes - 1.0)).sum() / 2)
        self.recurring_share = min(1, (len(self.rows) - len(self.sizes)) / len(values) / fraction)

    def _count(self, values: np.ndarray) -> None:
        self.values, self.codes, self.sizes = np.unique(
            values[self.rows], return_inverse=True, return_counts=True
        )

    @property
    def usual_size(self) -> float:
        """How many rows of the whole table have the value of a typical row."""
        return 1 + 2 * self._n_pairs / len(self.rows) / self._fraction

    @property
    def has_long_tail(self) -> bool:
        """Whether some values are far commoner than most, as with products and places."""
        return bool(self.sizes.max() > _TAIL_FACTOR * self.sizes.mean())

    @property
    def has_ragged_sizes(self) -> bool:
        """As with the suburbs of a city."""
        return bool(self.sizes.std() > _RAGGED_VARIATION * self.sizes.mean())

    @property
    def has_even_sizes(self) -> bool:
        return bool(self._fraction == 1 and self.sizes.var() < _EVEN_DISPERSION * (self.sizes.mean() - 1))

    @property
    def comes_in_runs(self) -> bool:
        n_followers = np.count_nonzero(np.diff(self.codes) == 0)
        return bool(n_followers >= _IN_RUNS * (len(self.codes) - len(self.sizes)))

    @property
    def returns_in_runs(self) -> bool:
        """Whether rows come in runs, and many values have several."""
        n_runs = np.count_nonzero(np.diff(self.codes)) + 1
        return bool(len(self.sizes) < _MOSTLY * n_runs and n_runs < _SELDOM * len(self.codes))

    def count_attributes(self, matrix: np.ndarray) -> int:
        """How many columns are fixed by this one's value, as a patient's sex and height are."""
        order = self.codes.argsort(kind="stable")
        ordered = matrix[self.rows[order]]
        is_pair = np.diff(self.codes[order]) == 0
        within = (ordered[1:] == ordered[:-1])[is_pair].mean(axis=0)
        by_chance = (ordered == np.random.default_rng(0).permutation(ordered)).mean(axis=0)
        return int(np.count_nonzero((within > _ALWAYS) & (by_chance < _SELDOM)))

    @cached_property
    def likeness(self) -> float:
        """How far rows with one value share their label: 0 is as by chance, and 1 is always."""
        _, spread = self._label_gaps
        if not (self._n_pairs and spread):
            return 0.0
        return float(self._agreements.sum() / spread / (2 * self._n_pairs))

    @cached_property
    def roughness(self) -> float:
        """The likeness beyond that of neighbouring values. A quantity has little, and a code has all."""
        gaps, spread = self._label_gaps
        n_pairs = (self.sizes[1:] * self.sizes[:-1].astype(float)).sum()
        if not (n_pairs and spread):
            return 0.0
        return self.likeness - max(0.0, float((gaps[1:] * gaps[:-1]).sum() / spread / n_pairs))

    @property
    def breadth(self) -> float:
        """The root of how many values the likeness rests on. Two rows of a rare class can't raise it."""
        size = math.sqrt((self._agreements**2).sum())
        return float(self._agreements.sum() / size) if size else 0.0

    @cached_property
    def _counts(self) -> np.ndarray:
        """Of each label, for each value."""
        width = self._strata.max(initial=0) + 1
        counts = np.bincount(self.codes * width + self._strata, minlength=len(self.sizes) * width)
        return counts.reshape(-1, width)

    @cached_property
    def _shares(self) -> np.ndarray:
        return self._counts.sum(axis=0) / max(1, len(self.rows))

    @cached_property
    def _label_gaps(self) -> tuple[np.ndarray, float]:
        """The counts less their due, and the chance that two rows' labels differ."""
        return self._counts - self.sizes[:, None] * self._shares, float(1 - (self._shares**2).sum())

    @cached_property
    def _agreements(self) -> np.ndarray:
        """For each value, how much more often than by chance its ordered pairs of rows agree."""
        gaps, _ = self._label_gaps
        with_itself = (self._counts * (1 - 2 * self._shares + (self._shares**2).sum())).sum(axis=1)
        return (gaps**2).sum(axis=1) - with_itself

    def standard_errors(self, likeness: float) -> float:
        """By how many a likeness lies above chance."""
        return likeness * math.sqrt(self._n_pairs)
