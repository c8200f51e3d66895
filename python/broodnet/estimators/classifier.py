"""The estimator for classes."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from sklearn.base import ClassifierMixin

from ..aliases import Label, Vector
from ..data.dataset import Reading, Source
from ..evaluation.best import Factors
from ..evaluation.thresholds import GivenGoal, Threshold
from ..model import prediction
from ..model.prevalence import with_prevalence
from ..model.training_data import ByRow
from ..public import public
from ..tasks.intervals import check_level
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
    threshold : float, str or dict, default=None
        A probability such as 0.3; a score to make the best of, such as "macro_f1"; or a goal, as keywords of
        `choose_threshold`: ``{"sensitivity": 0.9}``.
    prevalence : float or dict, default=None
        The classes' shares where the model will be used, as for `set_prevalence`.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    positive_class_ : label or None
        The class that sensitivity, curves and thresholds are about.
    threshold_ : Threshold, Factors or None
        The threshold that `predict` applies, with the rates that it had out of fold. For a goal about more
        than two classes, the factors on their probabilities.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Each column's share of the rise in log loss when it is shuffled, on held-out rows.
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
    threshold: GivenGoal | None = None
    prevalence: float | Mapping[Label, float] | None = None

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

    def predict_sets(self, X: Source, level: float = 0.9, *, reading: Reading = None) -> np.ndarray:
        """Give each row the classes that can't be ruled out. They hold its true one with the chance `level`.

        That holds for the rows of each class, however rare. A set is empty if the row is typical of no
        class. A class with too few rows to tell is in every set.

        Parameters
        ----------
        X : table, path or list of paths
            The rows.
        level : float, default=0.9
            Above 0 and below 1.
        reading : dict, default=None
            Options of `read_table`, for files.

        Returns
        -------
        ndarray of bool, of shape (n_rows, n_classes)
            A column for each of `classes_`.

        Examples
        --------
        >>> import broodnet as bn
        >>> train, test = bn.simulate_chicks()
        >>> model = bn.Classifier(random_state=1).fit(train, "breeds")
        >>> "a" in model.classes_[model.predict_sets(test, 0.95)[0]]
        True
        """
        model = self._model
        return prediction.predict(model, X, reading, check_level(level))[:, model.task.width :] > 0

    def set_prevalence(self, prevalence: float | Mapping[Label, float]) -> Self:
        """Move the probabilities to a population in which the classes have other shares than in training.

        Out-of-fold scores and a threshold's goal are then for that population too. The shares also become the
        option `prevalence`.

        Parameters
        ----------
        prevalence : float or dict
            The positive class's share, or shares by label. Classes that are left out share the rest.

        Returns
        -------
        self
            The estimator.

        Examples
        --------
        >>> import broodnet as bn
        >>> train, test = bn.simulate_chicks()
        >>> model = bn.Classifier(random_state=1).fit(train, "breeds")
        >>> before = model.predict_proba(test)
        >>> bool((model.set_prevalence({"a": 0.02}).predict_proba(test) < before)[:, 0].all())
        True
        """
        self.model_ = with_prevalence(self._fitted, prevalence)
        self.prevalence = prevalence
        return self

    def choose_threshold(
        self,
        value: float | None = None,
        *,
        sensitivity: float | None = None,
        precision: float | None = None,
        costs: Mapping[str, float] | None = None,
        best: str | None = None,
    ) -> Self:
        """Make `predict` meet one goal, by a threshold chosen on the out-of-fold predictions.

        The goal also becomes the option `threshold`, so that a clone or a new fit pursues it too.

        Parameters
        ----------
        value : float, default=None
            A plain threshold, such as 0.3.
        sensitivity : float, default=None
            The least share of the positive rows to find, with 95% confidence.
        precision : float, default=None
            The least share of the positive calls to be right, with 95% confidence.
        costs : dict, default=None
            The costs of a "false_positive" and of a "false_negative".
        best : {"f1", "macro_f1", "balanced_accuracy"}, default=None
            The score to make the best of. The last two serve any number of classes. All other goals are about
            the positive class.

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
        goals = {
            "value": value,
            "sensitivity": sensitivity,
            "precision": precision,
            "costs": costs,
            "best": best,
        }
        goal = {name: given for name, given in goals.items() if given is not None}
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
    def threshold_(self) -> Threshold | Factors | None:
        return self._fitted.classification.rule

    @property
    def oof_proba_(self) -> np.ndarray:
        return self._fitted.held_out.leading.predictions.astype(np.float64)
