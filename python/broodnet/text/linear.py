"""Fitting a linear model to the features of texts."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix

from .descent import LINKS, descend

_MOST_EPOCHS, _FEWEST_EPOCHS, _STEPS = 10, 3, 300_000
_RATES = {"softmax": 0.4, "sigmoid": 1.0, "linear": 0.1}
_RATE_GROWTH = 0.4  # An exponent on the number of classes.
# A feature's relevance is shrunk as if it had so many more rows of no interest.
_PRIOR_ROWS, _LEAST_RELEVANCE = 2, 0.1


@dataclass(frozen=True)
class SparseProblem:
    """`labels` are codes for the activation "softmax". `bias` is the best output without any feature."""

    x: csr_matrix
    labels: np.ndarray
    row_weights: np.ndarray
    activation: str
    bias: np.ndarray

    def fit(self, rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """From these rows, a weight for each feature and output."""
        n_units = len(self.bias)
        weights = np.zeros((self.x.shape[1], n_units), np.float32)
        if not (len(rows) and self.x.nnz):
            return weights
        epochs = min(_MOST_EPOCHS, max(_FEWEST_EPOCHS, math.ceil(_STEPS / len(rows))))
        # A heavy row comes more often, since a larger step could overshoot.
        dues = epochs * self.row_weights[rows] / self.row_weights[rows].mean()
        order = rng.permutation(rows.repeat((dues + rng.random(len(rows))).astype(np.intp)))
        peak = _RATES[self.activation] * n_units**_RATE_GROWTH
        rates = np.linspace(peak, 0, len(order), dtype=np.float32)
        factors = self._factors(rows)
        starts = self.x.indptr.astype(np.int64)
        longest = np.diff(starts).max()
        room = np.empty(n_units, np.float32), np.empty(longest, np.uint32), np.empty(longest, np.float32)
        features = self.x.indices.astype(np.int32, copy=False)
        link = LINKS[self.activation]
        seed = int(rng.integers(2**62))
        descend(
            starts,
            features,
            self.x.data,
            factors,
            self.labels,
            order,
            rates,
            link,
            self.bias,
            weights,
            *room,
            seed,
        )
        return weights * factors[:, None]

    @cached_property
    def _presence(self) -> csr_matrix:
        return csr_matrix((np.ones_like(self.x.data), self.x.indices, self.x.indptr), self.x.shape)

    def _factors(self, rows: np.ndarray) -> np.ndarray:
        """Features that by themselves say much about the target are scaled up, and so learn sooner."""
        is_used = np.bincount(rows, minlength=len(self.labels)).astype(np.float32)
        if self.activation == "softmax":
            one_hot = (is_used, self.labels.astype(np.intp), np.arange(len(is_used) + 1))
            targets = csr_matrix(one_hot, (len(is_used), len(self.bias)))
            sums = (targets.T.tocsr() @ self._presence).T.toarray()
            means = variances = np.bincount(one_hot[1], is_used, len(self.bias)) / len(rows)
        else:
            sums = (self._presence.T @ (self.labels * is_used))[:, None]
            means = self.labels[rows].mean(keepdims=True)
            variances = self.labels[rows].var(keepdims=True)
        counts = (self._presence.T @ is_used)[:, None]
        gaps = (sums - counts * means.astype(np.float32)) / (counts + _PRIOR_ROWS)
        chi_squares = np.einsum(
            "fu,fu,u->f", gaps, gaps, (1 / np.maximum(variances, 1e-9)).astype(np.float32)
        )
        squares = np.sqrt(np.log1p(chi_squares) / 2) + _LEAST_RELEVANCE
        mean_length = (self._squared_values * squares).sum() / len(self.labels)
        return np.sqrt(squares / mean_length).astype(np.float32)

    @cached_property
    def _squared_values(self) -> np.ndarray:
        """Each feature's, summed over the rows."""
        return np.bincount(self.x.indices, self.x.data**2, self.x.shape[1])
