"""The estimator for amounts."""

from dataclasses import dataclass

import numpy as np
from sklearn.base import RegressorMixin

from ..aliases import Vector
from ..data.dataset import Reading, Source
from ..model import prediction
from ..model.training_data import ByRow
from ..public import public
from ..tasks.intervals import check_level
from .base import Estimator


@public
@dataclass(kw_only=True, eq=False, repr=False)
class Regressor(RegressorMixin, Estimator):
    """An ensemble of small networks that learns from a raw table, and gives means with intervals.

    Parameters
    ----------
    effort : {"fast", "normal", "best"}, default="normal"
        Trades time for accuracy. The first two train networks alone, and "best" adds trees.
    hidden : int or list of int, default=None
        The units of each hidden layer. This and the next six are as in `Classifier`, and adapt to the table.
    epochs : int, default=None
        Passes over the rows.
    dropout : float, default=None
        The share of units that a step leaves out.
    learning_rate : float, default=None
        The peak size of the steps.
    weight_decay : float, default=None
        As in `AdamW`.
    batch_size : int, default=None
        The rows of one step.
    folds : int, splitter, array-like or str, default=None
        How many, or your own.
    repeats : int, default=1
        Trains it all this many times.
    roles : dict, default=None
        A role by column.
    network : Sequential or callable, default=None
        A network of your own, with one linear output. It learns the target centred and scaled.
    engine : {"auto", "numba", "tensorflow"}, default="auto"
        What trains the networks.
    n_jobs : int, default=None
        How many threads.
    random_state : int or RandomState, default=None
        The seed.
    verbose : bool or "auto", default="auto"
        Whether to show a progress bar.

    Attributes
    ----------
    oof_ : RegressionEvaluation
        Scores on the training rows, each predicted by networks that did not train on it.
    oof_prediction_ : ndarray of shape (n_rows,)
        Those predictions, with NaN for a row that was never held out.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Each column's share of the rise in RMSE when it is shuffled, on held-out rows.
    fold_, schema_, target_name_, seed_, n_features_in_, feature_names_in_ : object
        As in `Classifier`.

    Examples
    --------
    >>> import broodnet as bn
    >>> train, test = bn.simulate_chicks()
    >>> model = bn.Regressor(random_state=1).fit(train, "wing_length")
    >>> model.score(test) > 0.5
    True
    """

    _mode = "regression"

    def predict_interval(self, X: Source, level: float = 0.9, *, reading: Reading = None) -> np.ndarray:
        """Give each row a range that holds its true amount with the chance `level`.

        It is calibrated on the held-out rows, and is wide where their errors were large.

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
        ndarray of shape (n_rows, 2)
            The low and the high end.

        Examples
        --------
        >>> import broodnet as bn
        >>> train, test = bn.simulate_chicks()
        >>> bn.Regressor(random_state=1).fit(train, "wing_length").predict_interval(test).shape
        (60, 2)
        """
        return prediction.predict(self._model, X, reading, check_level(level))[:, 1:]

    def score(self, X: Source, y: ByRow = None, sample_weight: "Vector | None" = None) -> float:
        """Give the share of the variance that the predictions explain.

        Parameters
        ----------
        X : table, path or list of paths
            The rows.
        y : array-like or str, default=None
            Their amounts, as for `evaluate`.
        sample_weight : array-like, default=None
            How much each row counts.

        Returns
        -------
        float
            scikit-learn's `r2_score`.
        """
        from sklearn.metrics import r2_score

        targets, predictions, weights = self._labelled(X, y, sample_weight)
        return float(r2_score(targets, predictions, sample_weight=weights))

    @property
    def oof_prediction_(self) -> np.ndarray:
        return self._fitted.held_out.leading.predictions[:, 0].copy()
