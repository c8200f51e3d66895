"""The fitted model."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from ..aliases import PathLike, State
from ..arguments import whole_number
from ..columns.schema import Schema
from ..engines import tensorflow_engine
from ..ensemble.ensemble import Ensemble
from ..errors import InputError, InputTypeError
from ..evaluation.thresholds import GivenGoal, Threshold
from ..export import require_onnx, saves_as_onnx
from ..keras_api.sequential import Sequential
from ..storage import container
from ..storage.checks import optional, typed
from ..tasks import TASKS, Classification, Regression, Task
from ..tasks.intervals import Calibration, Intervals
from ..tasks.regression import SPREAD
from ..tasks.task import Scores
from ..trees.forest import Forest
from ..writing import writable_path
from .held_out import HeldOut, Validation
from .importance import Importance, Unmeasured
from .own_network import OneHot
from .reference import Reference
from .settings import Runtime, Settings
from .training_data import VectorNames

if TYPE_CHECKING:
    import keras


@dataclass(frozen=True)
class Model:
    settings: Settings
    schema: Schema
    task: Task
    ensemble: Ensemble
    held_out: HeldOut
    one_hot: OneHot | None  # For the user's own network.
    names: VectorNames
    seed: int
    runtime: Runtime
    # Files before format 4 have neither.
    reference: Reference | None = None
    importance: Importance | None = None

    @property
    def file_kind(self) -> str:
        return self.task.kind

    @property
    def target_name(self) -> str | None:
        return self.names.target

    @property
    def threshold(self) -> Threshold | None:
        return self.task.threshold if isinstance(self.task, Classification) else None

    @property
    def classification(self) -> Classification:
        """The task, for what only classes have."""
        if not isinstance(self.task, Classification):
            raise InputError(
                "This model predicts a number, so it has no classes, and takes no threshold or prevalence."
            )
        return self.task

    @property
    def held_out_importance(self) -> Importance:
        if self.importance is None:
            raise Unmeasured(
                "This model was fitted before broodnet 0.4, which did not measure importance. "
                "Give labelled rows to `permutation_importance`, or fit it again."
            )
        return self.importance

    def network_inputs(self, matrix: np.ndarray) -> np.ndarray:
        return self.one_hot(matrix) if self.one_hot else matrix

    def predict_matrix(
        self, matrix: np.ndarray, threads: int, ensemble: Ensemble | None = None
    ) -> np.ndarray:
        """From the schema's matrix; by the whole ensemble, or by some of its members."""
        ensemble = ensemble or self.ensemble
        return ensemble.predict(self.network_inputs(matrix), self.task, self.runtime.engine, threads)

    def with_intervals(self, level: float) -> Callable[[np.ndarray, int], np.ndarray]:
        """Like `predict_matrix`, with two more columns: the ends of each amount's interval."""
        if (by_route := self._intervals_by_level.get(level)) is None:
            validations = [each for each in self.held_out.validations if each.route is not None]
            by_route = {each.route: self._calibration(each).at(level) for each in validations}
            self._intervals_by_level[level] = by_route

        def predict(matrix: np.ndarray, threads: int) -> np.ndarray:
            means = self.predict_matrix(matrix, threads)
            x = self.network_inputs(matrix)
            spreads = self.ensemble.spreads.predict(x, SPREAD, self.runtime.engine, threads)
            routes = self.ensemble.routes(x)
            ends = np.full((len(x), 2), np.nan)
            for route, intervals in by_route.items():
                rows = routes == route
                ends[rows] = intervals.around(means[rows, 0], spreads[rows, 0])
            return np.hstack([means, ends])

        return predict

    @cached_property
    def _intervals_by_level(self) -> dict[float, dict[int | None, Intervals]]:
        """Calibrating sorts all held-out rows, which a single new row should not wait for twice."""
        return {}

    @cached_property
    def bounds_by_level(self) -> dict[float, np.ndarray]:
        """Likewise for the sets of classes."""
        return {}

    def _calibration(self, validation: Validation) -> Calibration:
        if not isinstance(self.task, Regression):
            raise InputError("This model predicts classes, so it has no intervals. Ask for sets of classes.")
        assert validation.spreads is not None
        outcomes = self.held_out.outcomes(validation)
        means = validation.predictions[validation.scored, 0]
        bound = self.task.form.lower_bound
        lower_bound = -math.inf if bound is None else bound
        return Calibration(
            outcomes.targets,
            means,
            validation.spreads[validation.scored],
            outcomes.relative_weights(),
            lower_bound,
        )

    def out_of_fold(self) -> Scores:
        leading, *others = self.held_out.validations
        return self._scores(leading, list(map(self._scores, others)))

    def _scores(self, validation: Validation, others: Sequence[Scores] = ()) -> Scores:
        predictions = validation.predictions[validation.scored].astype(np.float64)
        outcomes = self.held_out.outcomes(validation)
        return self.task.evaluate(
            outcomes, predictions, "training rows, out of fold", validation.scope, others
        )

    def with_threshold(self, goal: GivenGoal) -> Self:
        """The goal also becomes a setting, so that a new fit pursues it too."""
        held_out = self.held_out
        leading = held_out.leading
        rows = leading.scored
        ties = None if held_out.ties is None else held_out.ties[rows]
        if held_out.ties_are_copies:
            ties = rows
        task = self.classification.with_threshold(
            goal, held_out.outcomes(leading), leading.predictions[rows], ties, leading.is_recent
        )
        return replace(self, task=task, settings=replace(self.settings, threshold=goal))

    def to_keras(self) -> "keras.Model":
        branches = [(*branch[:3], self._blend_to_keras(branch.ensemble)) for branch in self.ensemble.branches]
        blend = self._blend_to_keras(self.ensemble)
        return tensorflow_engine().with_branches(blend, branches) if branches else blend

    def _blend_to_keras(self, ensemble: Ensemble) -> "keras.Model":
        members = []
        for member in ensemble.voters:
            if isinstance(member.network, Forest):
                raise InputError(
                    'Keras has no trees. Save this model as .onnx, or fit it with `effort` "normal".'
                )
            members.append((member.network, member.weights))
        shares = [member.share for member in ensemble.voters]
        ceilings = [member.ceiling for member in ensemble.voters]
        engine = tensorflow_engine()
        offsets = self.task.final_offsets(ensemble.offsets)
        blend = engine.blend_to_keras(members, shares, offsets, self.task.form, ceilings)
        if isinstance(self.task, Classification):
            return engine.with_classes_in(self.task.classes.units, blend)
        return blend

    def save(self, path: PathLike, extras: State | None = None) -> None:
        """`extras` go into the file beside the model, which has no use for them."""
        writable_path(path)
        if Sequential.saves_as_keras(path):
            tensorflow_engine().save_keras(self.to_keras(), path)
        elif saves_as_onnx(path):
            require_onnx()
            from ..export.models import save_model

            save_model(self, path)
        else:
            container.write(path, container.pack(self.file_kind, self.to_dict() | (extras or {})))

    def to_dict(self) -> State:
        return {
            "settings": self.settings.to_dict(self.seed),
            "schema": self.schema.to_dict(),
            "task": self.task.to_dict(),
            "ensemble": self.ensemble.to_dict(),
            "held_out": self.held_out.to_dict(),
            "own_network": self.one_hot is not None,
            "names": self.names._asdict(),
            "seed": self.seed,
            "reference": self.reference and self.reference.to_dict(),
            "importance": self.importance and self.importance.to_dict(),
        }

    @classmethod
    def from_dict(cls, stored: State, kind: str) -> Self:
        schema = Schema.from_dict(stored["schema"])
        task = TASKS[kind].from_dict(stored["task"])
        held_out = HeldOut.from_dict(stored["held_out"], task, len(schema.inputs) - schema.n_fixed_inputs)
        ensemble = Ensemble.from_dict(stored["ensemble"], len(held_out.targets), len(schema.inputs))
        one_hot = OneHot.of(schema) if typed(stored["own_network"], bool) else None
        network = next((member.network for member in ensemble.all_members), None)

        units = network.units if network else None
        n_inputs = one_hot.width if one_hot else len(schema.inputs)
        if (
            (network and math.prod(network.input_shape) != n_inputs)
            or len(ensemble.offsets) != task.width
            or not all(task.accepts(held_out.outcomes(each).targets, units) for each in held_out.validations)
        ):
            raise ValueError("its parts disagree on the number of inputs, classes or rows")
        if isinstance(task, Regression) and not _has_spreads(ensemble, held_out):
            raise ValueError("it lacks what intervals need")
        settings = Settings.from_dict(
            stored["settings"], network if one_hot and not isinstance(network, Forest) else None
        )
        names = VectorNames(
            **{key: optional(name, lambda text: typed(text, str)) for key, name in stored["names"].items()}
        )
        seed = whole_number(stored["seed"], "seed", 0, 2**32 - 1)
        model = cls(settings, schema, task, ensemble, held_out, one_hot, names, seed, settings.runtime)
        return replace(
            model,
            reference=optional(stored["reference"], lambda each: Reference.from_dict(each, schema)),
            importance=optional(stored["importance"], lambda each: Importance.from_dict(each, schema)),
        )


def _has_spreads(ensemble: Ensemble, held_out: HeldOut) -> bool:
    ensembles = [ensemble, *(branch.ensemble for branch in ensemble.branches)]
    routes = {each.route for each in held_out.validations if each.spreads is not None}
    return all(each.spread for each in ensembles) and routes >= set(range(len(ensembles)))


def model_of(given: object) -> Model:
    """The model that an estimator holds. R and the command line give the model itself."""
    model = given if isinstance(given, Model) else getattr(given, "_model", None)
    if not isinstance(model, Model):
        raise InputTypeError("`model` must be a `Classifier` or `Regressor` that has been fitted.")
    return model
