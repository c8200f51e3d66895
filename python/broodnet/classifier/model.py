"""All that a `Classifier` does, without scikit-learn. R and the command line use it, and start sooner."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from ..aliases import PathLike
from ..arguments import one_of
from ..data.labels import check_same_order
from ..engines import ENGINES, tensorflow_engine
from ..ensemble import Effort
from ..errors import InputError
from ..evaluation.scores import Evaluation
from ..evaluation.thresholds import check_goal
from ..keras_api.sequential import Sequential
from ..progress import is_verbose
from ..seeds import resolve_seed
from ..storage import container
from ..threads import thread_count
from ..training.examples import checked_weights
from ..writing import writable_path
from .attributes import Attributes
from .description import describe
from .files import paths_in, reading_of
from .fitted import Fitted
from .inputs import flat_table, labelled
from .learning import learn
from .new_rows import NewRows
from .options import options_from_dict, options_to_dict
from .prediction import Prediction


@dataclass(kw_only=True, eq=False, repr=False)
class Model(Attributes):
    """`Classifier` describes the options."""

    hidden: Iterable[int] | int | None = None
    epochs: int | None = None
    dropout: float | None = None
    learning_rate: float | None = None
    weight_decay: float | None = None
    batch_size: int | None = None
    folds: int | None = None
    repeats: int = 1
    roles: Mapping[Any, str] | None = None
    positive: Any = None
    class_weight: Mapping[Any, float] | str | None = None
    threshold: Mapping[str, Any] | None = None
    network: Any = None
    engine: str = "auto"
    n_jobs: int | None = None
    random_state: Any = None
    verbose: bool | int | str = "auto"

    file_kind = "classifier"

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, *, reading: Any = None
    ) -> Self:
        """Learn from a table, or from the files at the path or paths `X`, which may be larger than memory.

        `y`, `sample_weight` and `groups` each hold a value for every row, or name a column of `X`.
        The rows of a group stay in one fold. `reading` holds options of `read_table` for a path.
        """
        effort = Effort(**{option.name: getattr(self, option.name) for option in fields(Effort)})
        goal = _checked_goal(self.threshold)
        if self.network is not None and (effort.hidden is not None or effort.dropout is not None):
            raise InputError(
                "`hidden` and `dropout` shape the default networks. Leave them out with `network`."
            )
        fitted = learn(
            X,
            {"y": y, "sample_weight": sample_weight, "groups": groups},
            effort,
            roles=self.roles,
            positive=self.positive,
            class_weight=self.class_weight,
            wants_threshold=bool(goal),
            network=self.network,
            reading=reading_of(X, reading),
            engine=one_of(self.engine, "engine", ENGINES),
            threads=thread_count(self.n_jobs),
            seed=resolve_seed(self.random_state),
            verbose=self._shows_progress,
        )
        self._adopt(fitted)
        if goal:
            # A goal out of reach raises, but leaves the model fitted for another try.
            fitted.choose_threshold(goal)
        return self

    @property
    def _shows_progress(self) -> bool:
        return sys.stderr.isatty() if self.verbose == "auto" else is_verbose(self.verbose)

    def choose_threshold(
        self, *, sensitivity: float | None = None, precision: float | None = None, costs: Any = None
    ) -> Self:
        """Make `predict` meet one goal, by a threshold chosen on the out-of-fold predictions.

        `sensitivity` and `precision` are least rates. `costs` has "false_positive" and "false_negative".
        The goal also becomes the option `threshold`, so that a clone or a new fit pursues it too.
        """
        goal = {"sensitivity": sensitivity, "precision": precision, "costs": costs}
        self._learned.choose_threshold(goal)
        self.threshold = {name: value for name, value in goal.items() if value is not None}
        return self

    def predict_proba(self, X: Any, *, reading: Any = None) -> np.ndarray:
        """A column for each of `classes_`. `X` is a table, a file's path or a list of paths."""
        return self._learned.in_order(self._probabilities(X, reading))

    def predict(self, X: Any, *, reading: Any = None) -> np.ndarray:
        """A label for each row. Columns are found by name, and others are ignored."""
        return self._learned.target.classes[self._learned.decide(self._probabilities(X, reading))]

    def predict_blocks(
        self, path: Any, text: Iterable[str] = (), **options: Any
    ) -> Iterator[tuple[Any, np.ndarray, np.ndarray]]:
        """Yield a file's rows, labels and probabilities a block at a time. `options` are `read_table`'s."""
        if not paths_in(path):
            raise InputError(
                "`path` must be the name of a file, or a list of names. Give a table to `predict`."
            )
        fitted, files = self._learned, self._rows(path, options | {"text": text}).files
        assert files
        for frame, found in self._prediction.in_blocks(files):
            yield frame, fitted.target.classes[fitted.decide(found)], fitted.in_order(found)

    def evaluate(self, X: Any, y: Any = None, *, reading: Any = None) -> Evaluation:
        """Scores on labelled rows. `y` holds the labels or names their column, by default as in `fit`."""
        codes, found = self._prediction.with_labels(self._rows(X, reading), y)
        used = labelled(codes)
        return self._learned.evaluation(codes[used], found[used], "rows")

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """The accuracy. `y` is as for `evaluate`, but an unknown label counts as a mistake."""
        codes, found = self._prediction.with_labels(self._rows(X, None), y, unknown=len(self.classes_))
        check_same_order(X, sample_weight, "sample_weight")
        weights = checked_weights(sample_weight, len(codes))
        counted = labelled(codes) * (weights if len(weights) else 1.0)
        return float(np.average(codes == self._learned.decide(found), weights=counted))

    @property
    def _prediction(self) -> Prediction:
        return Prediction(self._learned, self.engine, thread_count(self.n_jobs))

    def _probabilities(self, X: Any, reading: Any) -> np.ndarray:
        return self._prediction.of(X, reading_of(X, reading), self._shows_progress)

    def _rows(self, X: Any, reading: Any) -> NewRows:
        return NewRows(self._learned, X, reading_of(X, reading), self._shows_progress)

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
            container.write(path, container.pack(self.file_kind, self.to_dict()))

    def to_dict(self) -> dict[str, Any]:
        options = {option.name: getattr(self, option.name) for option in fields(self)}
        return {"options": options_to_dict(options, self._learned), "fitted": self._learned.to_dict()}

    @classmethod
    def from_dict(cls, state: dict[str, Any]) -> Self:
        fitted = Fitted.from_dict(state["fitted"])
        return cls(**options_from_dict(state["options"], fitted))._adopt(fitted)

    def __str__(self) -> str:
        return describe(self.fitted_, self.oof_) if "fitted_" in vars(self) else repr(self)


def _checked_goal(threshold: Any) -> dict[str, Any]:
    if threshold is None:
        return {}
    if not isinstance(threshold, Mapping) or not set(threshold) <= {"sensitivity", "precision", "costs"}:
        raise InputError(
            f'`threshold` must name a goal: "sensitivity", "precision" or "costs", not {threshold!r}.'
        )
    check_goal(**threshold)
    return dict(threshold)
