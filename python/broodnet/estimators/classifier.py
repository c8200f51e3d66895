"""The estimator for classes."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from sklearn.base import ClassifierMixin

from ..aliases import Label, Vector
from ..data.dataset import Reading, Source
from ..evaluation.thresholds import Threshold
from ..model import prediction
from ..model.training_data import ByRow
from ..public import public
from .base import Estimator


@public
@dataclass(kw_only=True, eq=False, repr=False)
class Classifier(ClassifierMixin, Estimator):
    """An ensemble of small networks that learns from a raw table and gives calibrated probabilities.

    Parameters
    ----------
    effort : {"fast", "normal", "best"}, default="normal"
        Trades time for accuracy. The first two train networks alone, and "best" adds trees.
    hidden : int or list of int, default=None
        The units of each hidden layer. This and the next six adapt to the table when left out.
    epochs : int, default=None
        Passes over the rows.
    dropout : float, default=None
        The share of each hidden layer's units that a training step leaves out.
    learning_rate : float, default=None
        The peak size of the training steps.
    weight_decay : float, default=None
        Decoupled, as in `AdamW`.
    batch_size : int, default=None
        The rows of one training step.
    folds : int, splitter, array-like or str, default=None
        Each network trains without one fold, and so gives out-of-fold predictions for it. Usually five.
        Or your own: a scikit-learn splitter, pairs of row numbers, a fold for each row, or their column.
    repeats : int, default=1
        Trains it all this many times, on other folds: slower, and a little more accurate.
    roles : dict, default=None
        Maps a column's name to "number", "category", "date", "text", "code", "subject" or "ignore".
    network : Sequential or callable, default=None
        A network of your own, or a function that builds a Keras model, to train in each fold.
    engine : {"auto", "numba", "tensorflow"}, default="auto"
        "auto" is numba, unless `network` needs Keras.
    n_jobs : int, default=None
        How many threads; by default one for each core. It never changes the result.
    random_state : int or RandomState, default=None
        The seed.
    verbose : bool or "auto", default="auto"
        Whether to show a progress bar. "auto" shows one on a terminal.
    positive : label, default=None
        The class that sensitivity, curves and thresholds are about. By default 1, true or yes, and else
        the rarer of two.
    class_weight : "balanced" or dict, default=None
        A weight by label. It moves `predict`; probabilities stay calibrated.
    threshold : dict, default=None
        A goal for two classes, as keywords of `choose_threshold`: ``{"sensitivity": 0.9}``.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    positive_class_ : label or None
        The class that sensitivity, curves and thresholds are about.
    threshold_ : Threshold or None
        The threshold that `predict` applies, with the rates that it had out of fold.
    oof_ : Evaluation
        Scores on the training rows, each predicted by networks that did not train on it. Its `scope` says
        what kind of new row they are for, and its `others` has the scores for other kinds.
    oof_proba_ : ndarray of shape (n_rows, n_classes)
        Those predictions, with NaN for a row that was never held out.
    fold_ : ndarray of shape (n_rows,)
        Each training row's fold, from 0; -1 for a row that was never held out.
    schema_ : Schema
        What was learned about the columns; see its ``describe()``.
    target_name_ : str or None
        The name of the label's column, if it had one.
    seed_ : int
        The `random_state` that repeats this fit.
    n_features_in_ : int
        The number of columns in training.
    feature_names_in_ : ndarray of str
        Their names, if they had any.

    Examples
    --------
    >>> import broodnet as bn
    >>> train, test = bn.simulate_chicks()
    >>> model = bn.Classifier(random_state=1).fit(train.drop(columns="breeds"), train["breeds"])
    >>> model.predict(test[:2]).tolist()
    ['a', 'a']
    >>> model.oof_.accuracy > 0.8
    True
    """

    _mode = "classification"

    positive: Label | None = None
    class_weight: Mapping[Label, float] | str | None = None
    threshold: Mapping[str, object] | None = None

    def predict_proba(self, X: Source, *, reading: Reading = None) -> np.ndarray:
        """Give each row's calibrated probabilities.

        Parameters
        ----------
        X : table, path or list of paths
            The rows.
        reading : dict, default=None
            Options of `read_table`, for files.

        Returns
        -------
        ndarray of shape (n_rows, n_classes)
            A column for each of `classes_`.
        """
        return prediction.predict(self._model, X, reading)

    def choose_threshold(
        self,
        *,
        sensitivity: float | None = None,
        precision: float | None = None,
        costs: Mapping[str, float] | None = None,
    ) -> Self:
        """Make `predict` meet one goal, by a threshold chosen on the out-of-fold predictions.

        The goal also becomes the option `threshold`, so that a clone or a new fit pursues it too.

        Parameters
        ----------
        sensitivity : float, default=None
            The least share of the positive rows to find, with 95% confidence.
        precision : float, default=None
            The least share of the positive calls to be right, with 95% confidence.
        costs : dict, default=None
            The costs of a "false_positive" and of a "false_negative".

        Returns
        -------
        self
            The estimator, with `threshold_` set.

        Examples
        --------
        >>> import broodnet as bn
        >>> train, _ = bn.simulate_chicks()
        >>> model = bn.Classifier(random_state=1).fit(train.iloc[:, :3], train["breeds"] == "b")
        >>> model.choose_threshold(sensitivity=0.9).oof_.sensitivity > 0.9
        True
        """
        goals = {"sensitivity": sensitivity, "precision": precision, "costs": costs}
        goal = {name: value for name, value in goals.items() if value is not None}
        self.model_ = self._fitted.with_threshold(goal)
        self.threshold = goal
        return self

    def score(self, X: Source, y: ByRow = None, sample_weight: "Vector | None" = None) -> float:
        """Give the accuracy. A label that training lacked counts as a mistake.

        Parameters
        ----------
        X : table, path or list of paths
            The rows.
        y : array-like or str, default=None
            Their labels, as for `evaluate`.
        sample_weight : array-like, default=None
            How much each row counts.

        Returns
        -------
        float
            The share of the labelled rows that `predict` gets right.
        """
        task = self._model.classification
        codes, probabilities, weights = self._labelled(
            X, y, sample_weight, partial(task.encode, unknown=task.width)
        )
        return float(np.average(codes == task.decide(probabilities), weights=weights))

    @property
    def classes_(self) -> np.ndarray:
        return self._fitted.classification.classes.originals

    @property
    def positive_class_(self) -> Label | None:
        return self._fitted.classification.positive_class

    @property
    def threshold_(self) -> Threshold | None:
        return self._fitted.classification.threshold

    @property
    def oof_proba_(self) -> np.ndarray:
        return self._fitted.held_out.leading.predictions.astype(np.float64)
