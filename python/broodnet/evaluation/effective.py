"""How much evidence rows hold, when they have weights or come in groups."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError

NORMAL_95 = 1.959963984540054


class Sampling(NamedTuple):
    """How some rows were drawn. Rows of one group, such as a patient's, are not independent."""

    weights: np.ndarray | None = None
    groups: np.ndarray | None = None  # Whole numbers from 0.

    @classmethod
    def checked(cls, weights: ArrayLike | None, groups: ArrayLike | None, n_rows: int) -> "Sampling":
        if weights is not None:
            weights = np.asarray(weights, float)
            if weights.shape != (n_rows,) or not (np.isfinite(weights) & (weights > 0)).all():
                raise InputError(f"`weights` must hold {n_rows:,} numbers above zero.")
        if groups is not None and np.shape(groups) != (n_rows,):
            raise InputError(f"`groups` needs one value for each of the {n_rows:,} rows.")
        return cls(weights, None if groups is None else np.unique(groups, return_inverse=True)[1])

    @property
    def is_simple(self) -> bool:
        return self.weights is None and self.groups is None

    def take(self, rows: np.ndarray) -> "Sampling":
        return Sampling(*(None if values is None else values[rows] for values in self))

    def weights_of(self, n_rows: int) -> np.ndarray:
        return np.ones(n_rows) if self.weights is None else self.weights

    def variance(self, influences: np.ndarray) -> float:
        """Of an estimate, from each row's weighted influence on it. It is widened where groups are few."""
        if self.groups is None:
            return float((influences**2).sum())
        from scipy.special import stdtrit

        masses = np.bincount(self.groups, self.weights)
        n_groups = max(kish_count(masses), 2)
        widening = (stdtrit(n_groups - 1, 0.975) / NORMAL_95) ** 2 * n_groups / (n_groups - 1)
        return float((np.bincount(self.groups, influences) ** 2).sum() * widening)

    def standard_errors(self, values: np.ndarray) -> float:
        """By how many the mean of `values` lies above zero."""
        weights = self.weights_of(len(values))
        mean = np.average(values, weights=weights)
        variance = self.variance(weights * (values - mean) / weights.sum())
        return float(mean / np.sqrt(variance + np.finfo(float).tiny))

    def effective_count(self, is_hit: np.ndarray) -> float:
        """The number of equal, independent rows that would measure the share of hits as closely."""
        if self.is_simple or not len(is_hit):
            return len(is_hit)
        weights = self.weights_of(len(is_hit))
        if is_hit.all() or not is_hit.any():
            # Nothing shows how alike a group's rows are, so each group counts once.
            return kish_count(weights if self.groups is None else np.bincount(self.groups, weights))
        share = np.average(is_hit, weights=weights)
        variance = self.variance(weights * (is_hit - share) / weights.sum())
        most = kish_count(weights)
        return min(most, share * (1 - share) / variance) if variance else most


INDEPENDENT = Sampling()


def kish_count(weights: np.ndarray) -> float:
    """Kish's effective sample size."""
    return float(weights.sum() ** 2 / (weights**2).sum())
