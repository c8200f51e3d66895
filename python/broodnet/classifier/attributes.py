"""What a fit leaves for users to read, under names that end in an underscore as in scikit-learn."""

from typing import Any, Self

import numpy as np

from ..ensemble import Brood
from ..errors import BroodnetError
from ..evaluation.scores import Evaluation
from ..evaluation.thresholds import Threshold
from ..schema import Schema, Target
from .fitted import Fitted


class Attributes:
    _unfitted = BroodnetError

    def _adopt(self, fitted: Fitted) -> Self:
        self.fitted_ = fitted
        self.classes_ = fitted.target.classes[fitted.order]
        self.n_features_in_ = len(fitted.schema.names)
        self.__dict__.pop("feature_names_in_", None)
        if fitted.schema.has_names:
            self.feature_names_in_ = np.array(fitted.schema.names, dtype=object)
        return self

    @property
    def _learned(self) -> Fitted:
        if "fitted_" not in vars(self):
            raise self._unfitted("This Classifier is not fitted yet. Call `fit` first.")
        return self.fitted_

    @property
    def oof_(self) -> Evaluation:
        """Scores on the training rows, each predicted by networks that did not train on it."""
        fitted = self._learned
        used = fitted.folds >= 0
        found = fitted.out_of_fold[used].astype(np.float64)
        return fitted.evaluation(fitted.codes[used], found, "training rows, out of fold")

    @property
    def oof_proba_(self) -> np.ndarray:
        """Those predictions: a row for each row given to `fit`, with NaN for one that was left out."""
        return self._learned.out_of_fold[:, self._learned.order].astype(np.float64)

    @property
    def fold_(self) -> np.ndarray:
        """Each training row's fold, from 0; -1 for a row that was left out."""
        return self._learned.folds

    @property
    def positive_class_(self) -> Any:
        """The class that sensitivity, curves and thresholds are about, if there is one."""
        fitted = self._learned
        return None if fitted.positive is None else fitted.target.classes.tolist()[fitted.positive]

    @property
    def threshold_(self) -> Threshold | None:
        """The threshold that `predict` applies, with the rates that it had out of fold."""
        return self._learned.threshold

    @property
    def target_name_(self) -> str | None:
        """The name of the label's column, if it had one."""
        return self._learned.target_name

    @property
    def seed_(self) -> int:
        """The `random_state` that repeats this fit."""
        return self._learned.seed

    @property
    def schema_(self) -> Schema:
        """What was learned about the columns; see its `describe()`."""
        return self._learned.schema

    @property
    def target_(self) -> Target:
        return self._learned.target

    @property
    def brood_(self) -> Brood:
        return self._learned.brood
