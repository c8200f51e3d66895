"""The scikit-learn estimator."""

import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import DataConversionWarning, NotFittedError

from .. import archive
from ..arguments import one_of
from ..engines import ENGINES, tensorflow_engine
from ..ensemble import Brood, Effort
from ..errors import BroodnetError, InputError
from ..evaluation.scores import Evaluation
from ..evaluation.thresholds import Threshold, check_goal
from ..files import PathLike, writable_path
from ..preprocessing.labels import check_same_order
from ..schema import Schema, Target, as_table
from ..schema.findings import Findings
from ..seeds import resolve_seed
from ..sequential import Sequential
from ..training.examples import checked_weights
from ..training.forward import thread_count
from .description import describe
from .fitted import Fitted
from .labels import label_codes, labelled, one_a_row
from .learning import learn
from .options import options_from_dict, options_to_dict
from .sources import flat_table, is_path


class UnfittedError(BroodnetError, NotFittedError):
    pass


class Classifier(ClassifierMixin, BaseEstimator):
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

    file_kind = "classifier"

    def __init__(
        self,
        *,
        hidden: Iterable[int] | int | None = None,
        epochs: int | None = None,
        dropout: float | None = None,
        learning_rate: float | None = None,
        weight_decay: float | None = None,
        batch_size: int | None = None,
        folds: int | None = None,
        repeats: int = 1,
        roles: Mapping[Any, str] | None = None,
        positive: Any = None,
        class_weight: Mapping[Any, float] | str | None = None,
        threshold: Mapping[str, Any] | None = None,
        network: Any = None,
        engine: str = "auto",
        n_jobs: int | None = None,
        random_state: Any = None,
        verbose: bool | int | str = "auto",
    ) -> None:
        self.hidden = hidden
        self.epochs = epochs
        self.dropout = dropout
        self.learning_rate = learning_rate
        self.weight_decay = weight_decay
        self.batch_size = batch_size
        self.folds = folds
        self.repeats = repeats
        self.roles = roles
        self.positive = positive
        self.class_weight = class_weight
        self.threshold = threshold
        self.network = network
        self.engine = engine
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, *, reading: Any = None
    ) -> Self:
        """Learn from a table, or from the file at the path `X`, which may be larger than memory.

        `y`, `sample_weight` and `groups` each hold a value for every row, or name a column of `X`.
        The rows of a group stay in one fold. `reading` holds options of `read_table` for a path.
        """
        effort = Effort(**{option.name: getattr(self, option.name) for option in fields(Effort)})
        goal = _checked_goal(self.threshold)
        if self.network is not None and (effort.hidden is not None or effort.dropout is not None):
            raise InputError(
                "`hidden` and `dropout` shape the default networks. Leave them out with `network`."
            )
        if isinstance(y, np.ndarray) and y.shape[1:] == (1,):
            message = "A column-vector y was passed when a 1d array was expected."
            warnings.warn(message, DataConversionWarning, stacklevel=2)
        fitted = learn(
            X,
            {"y": y, "sample_weight": sample_weight, "groups": groups},
            effort,
            roles=self.roles,
            positive=self.positive,
            class_weight=self.class_weight,
            wants_threshold=bool(goal),
            network=self.network,
            reading=_reading(X, reading),
            engine=one_of(self.engine, "engine", ENGINES),
            threads=thread_count(self.n_jobs),
            seed=resolve_seed(self.random_state),
            verbose=sys.stderr.isatty() if self.verbose == "auto" else bool(self.verbose),
        )
        self._adopt(fitted)
        if goal:
            # A goal out of reach raises, but leaves the model fitted for another try.
            fitted.choose_threshold(goal)
        return self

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
            raise UnfittedError("This Classifier is not fitted yet. Call `fit` first.")
        return self.fitted_

    def choose_threshold(
        self, *, sensitivity: float | None = None, precision: float | None = None, costs: Any = None
    ) -> Self:
        """Make `predict` meet one goal, by a threshold chosen on the out-of-fold predictions.

        `sensitivity` and `precision` are least rates. `costs` has "false_positive" and "false_negative".
        """
        goal = {"sensitivity": sensitivity, "precision": precision, "costs": costs}
        self._learned.choose_threshold(goal)
        self.threshold = {name: value for name, value in goal.items() if value is not None}
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """A column for each of `classes_`. `X` is a table, a file's path or a list of paths."""
        probabilities, order = self._probabilities(X), self._learned.order
        return probabilities if (order[1:] > order[:-1]).all() else probabilities[:, order]

    def predict(self, X: Any) -> np.ndarray:
        """A label for each row. Columns are found by name, and others are ignored."""
        return self._learned.target.classes[self._learned.decide(self._probabilities(X))]

    def _probabilities(self, X: Any) -> np.ndarray:
        fitted, threads, findings = self._learned, thread_count(self.n_jobs), Findings()
        if isinstance(X, list) and X and all(map(is_path, X)):
            from joblib import Parallel, delayed

            pool = Parallel(threads, prefer="threads")
            parts = pool(delayed(_predicted)(fitted, path, self.engine, 1) for path in X)
        else:
            parts = [_predicted(fitted, X, self.engine, threads)]
        for _, noticed in parts:
            findings.include(noticed)
        findings.warn()
        return _joined([found for found, _ in parts])

    def predict_blocks(
        self, path: PathLike, text: Iterable[str] = (), **options: Any
    ) -> Iterator[tuple[Any, np.ndarray, np.ndarray]]:
        """Yield a file's rows, labels and probabilities a block at a time. `options` are `read_table`'s."""
        fitted, findings = self._learned, Findings()
        for frame in fitted.frames(path, text, **options):
            found = fitted.probabilities(as_table(frame), self.engine, thread_count(self.n_jobs), findings)
            yield frame, fitted.target.classes[fitted.decide(found)], found[:, fitted.order]
        findings.warn()

    def read(self, path: PathLike, text: Iterable[str] = (), **options: Any) -> Any:
        """`read_table`, with the model's categories kept as text."""
        import pandas as pd

        return pd.concat(self._learned.frames(path, text, **options))

    def evaluate(self, X: Any, y: Any = None, *, reading: Any = None) -> Evaluation:
        """Scores on labelled rows. `y` holds the labels or names their column, by default as in `fit`."""
        codes, found = self._codes_and_probabilities(X, y, _reading(X, reading))
        used = labelled(codes)
        return self._learned.evaluation(codes[used], found[used], "rows")

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """The accuracy. `y` is as for `evaluate`, but an unknown label counts as a mistake."""
        codes, found = self._codes_and_probabilities(X, y, {}, unknown=len(self._learned.target.classes))
        weights = checked_weights(sample_weight, len(codes))
        counted = labelled(codes) * (weights if len(weights) else 1.0)
        return float(np.average(codes == self._learned.decide(found), weights=counted))

    def _codes_and_probabilities(
        self, X: Any, y: Any, reading: dict[str, Any], unknown: int | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        fitted, threads, findings = self._learned, thread_count(self.n_jobs), Findings()
        if y is not None and not isinstance(y, str):
            check_same_order(X, y, "y")
            codes = fitted.target.encode(y, unknown)
            found = self._probabilities(self.read(X, **reading) if reading else X)
            return one_a_row(codes, len(found)), found
        labels, probabilities = [], []
        for table in fitted.tables(X, **reading):
            labels.append(label_codes(fitted, table, y, unknown=unknown))
            probabilities.append(fitted.probabilities(table, self.engine, threads, findings))
        findings.warn()
        return _joined(labels), _joined(probabilities)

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

    def network_inputs(self, X: Any) -> np.ndarray:
        """The numbers that the networks read for these rows, and so does the model of `to_keras`."""
        return self._learned.network_inputs(self.schema_.transform(flat_table(X)))

    def to_keras(self) -> Any:
        """The ensemble as one Keras model, from `network_inputs` to a probability for each of `classes_`."""
        return tensorflow_engine().with_classes_in(self._learned.order, self.brood_.to_keras())

    def save(self, path: PathLike) -> None:
        """Write a `.brood` file, which `load`, R and the command line open."""
        writable_path(path)
        if Sequential.saves_as_keras(path):
            tensorflow_engine().save_keras(self.to_keras(), path)
        else:
            archive.write(path, archive.pack(self.file_kind, self.to_dict()))

    def to_dict(self) -> dict[str, Any]:
        options = options_to_dict(self.get_params(deep=False), self._learned)
        return {"options": options, "fitted": self._learned.to_dict()}

    @classmethod
    def from_dict(cls, state: dict[str, Any]) -> Self:
        fitted = Fitted.from_dict(state["fitted"])
        return cls(**options_from_dict(state["options"], fitted))._adopt(fitted)

    def __str__(self) -> str:
        return describe(self.fitted_, self.oof_) if "fitted_" in vars(self) else repr(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        return tags


def _reading(X: Any, options: Any) -> dict[str, Any]:
    if options and not is_path(X):
        raise InputError("`reading` applies only where `X` is a file's path. Leave it out.")
    return dict(options or {})


def _checked_goal(threshold: Any) -> dict[str, Any]:
    if threshold is None:
        return {}
    if not isinstance(threshold, Mapping) or not set(threshold) <= {"sensitivity", "precision", "costs"}:
        raise InputError(
            f'`threshold` must name a goal: "sensitivity", "precision" or "costs", not {threshold!r}.'
        )
    check_goal(**threshold)
    return dict(threshold)


def _predicted(fitted: Fitted, X: Any, engine: str, threads: int) -> tuple[np.ndarray, Findings]:
    findings = Findings()
    return _joined(
        [fitted.probabilities(table, engine, threads, findings) for table in fitted.tables(X)]
    ), findings


def _joined(parts: list[np.ndarray]) -> np.ndarray:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)
