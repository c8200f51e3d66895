"""The scikit-learn estimator."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import DataConversionWarning, NotFittedError

from ..errors import BroodnetError
from .model import Model


class UnfittedError(BroodnetError, NotFittedError):
    pass


class Classifier(Model, ClassifierMixin, BaseEstimator):
    """An ensemble of small networks that learns from a raw table and gives calibrated probabilities.

    Args:
        hidden: The units of each hidden layer. This and the next six adapt to the table when left out.
        epochs, dropout, learning_rate, weight_decay, batch_size: How each network is trained.
        folds: Each network trains without one fold, and so gives out-of-fold predictions for it.
        repeats: Trains it all this many times, on other folds: slower, and a little more accurate.
        roles: Maps a column's name to "number", "category", "date" or "ignore".
        positive: The class that sensitivity, curves and thresholds are about. By default the rarer of two.
        class_weight: "balanced", or a weight by label. It moves `predict`; probabilities stay calibrated.
        threshold: A goal for two classes, as keywords of `choose_threshold`: `{"sensitivity": 0.9}`.
        network: A `Sequential`, or a function that builds a Keras model, to train in each fold.
        engine: "auto", "numba" or "tensorflow".
        n_jobs: How many threads; by default one for each core. It never changes the result.
        random_state: The seed.
        verbose: Whether to show a progress bar. "auto" shows one on a terminal.
    """

    _unfitted = UnfittedError

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, *, reading: Any = None
    ) -> Self:
        if isinstance(y, np.ndarray) and y.shape[1:] == (1,):
            message = "A column-vector y was passed when a 1d array was expected."
            warnings.warn(message, DataConversionWarning, stacklevel=2)
        return super().fit(X, y, sample_weight, groups, reading=reading)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        return tags
