"""Predicting a class. A target is its class's code, and a prediction is a probability for each class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..aliases import Label, State, Vector
from ..arguments import number, one_of, whole_number
from ..data.labels import declared_order, read_labels
from ..errors import InputError
from ..evaluation.best import Factors, choose_factors
from ..evaluation.positive import usual_positive
from ..evaluation.scores import Evaluation
from ..evaluation.thresholds import GivenGoal, Goal, Threshold, check_goal, choose_threshold
from ..messages import listed
from ..network.final_form import Probabilities
from ..network.losses import BinaryCrossentropy, Loss, SparseCategoricalCrossentropy
from ..storage.checks import array, optional
from .calibration import calibration_rows, class_logits, fit_blends, softmax
from .classes import Classes
from .level_order import LevelOrder
from .prevalence import target_shares
from .task import Blend, Head, Outcomes, Task, TaskOptions

_NEVER = -1000.0  # Added to the logit of a class that has no rows.
_ABSENT_MASS = 0.1  # Such a class's rows, where its logarithm is needed.
# A class with no weight could not be calibrated, so it keeps this much of the heaviest one's.
_LEAST_CLASS_WEIGHT = 1e-4


@dataclass(frozen=True)
class Classification(Task[Evaluation]):
    kind = "classifier"
    loss_name = "log loss"
    target_dtype = np.int32
    prediction_dtype = np.float32

    classes: Classes
    positive: int | None = None
    class_weights: np.ndarray | None = None
    threshold: Threshold | None = None
    factors: Factors | None = None  # In place of a threshold, for a goal that is about all classes.
    shifts: np.ndarray | None = None  # Of each class's logit, towards another prevalence.
    levels: LevelOrder | None = None

    @classmethod
    def learn(cls, y: Vector, weights: np.ndarray | None, options: TaskOptions) -> tuple[Self, np.ndarray]:
        labels = read_labels(y, "y")
        classes = Classes.learn(labels)
        codes = classes.encode(labels)
        is_known = codes >= 0
        masses = np.bincount(codes[is_known], None if weights is None else weights[is_known], len(classes))
        if np.count_nonzero(masses) < 2:
            raise InputError(
                f"`y` has only one class, {listed(classes.labels[masses > 0])}. A classifier needs two."
            )
        task = cls(
            classes,
            _positive(options.positive, classes, masses),
            _class_weights(options.class_weight, classes, masses),
            levels=LevelOrder.of(classes, declared_order(y)),
        )
        if options.threshold is not None:
            task._checked(options.threshold)
        if options.prevalence is not None:
            task.factors_for(options.prevalence, masses)
        return task, codes

    def encode(self, y: Vector, argument: str = "y", unknown: int | None = None) -> np.ndarray:
        return self.classes.encode(read_labels(y, argument), unknown)

    def is_known(self, targets: np.ndarray) -> np.ndarray:
        return targets >= 0

    def strata(self, targets: np.ndarray) -> np.ndarray:
        return targets if self.classes.are_in_unit_order else self.classes.units[targets]

    @property
    def width(self) -> int:
        return len(self.classes)

    def heads(self, outcomes: Outcomes) -> list[Head]:
        prior = self._prior(outcomes)
        logits = prior.log_shares + np.log(prior.class_weights)
        if self.width == 2:
            return [Head(1, "sigmoid", BinaryCrossentropy(), np.diff(logits))]
        return [Head(self.width, "softmax", SparseCategoricalCrossentropy(), logits - logits.mean())]

    def loss_for(self, units: int) -> Loss:
        if max(units, 2) != self.width:
            raise InputError(
                f"`network` has {units} output units, but there are {self.width} classes. "
                "End it with a unit for each class."
            )
        loss = BinaryCrossentropy if units == 1 else SparseCategoricalCrossentropy
        return loss(from_logits=True)

    def training_labels(self, targets: np.ndarray, loss: Loss, units: int) -> np.ndarray:
        codes = self.strata(targets)[:, None]
        takes_codes = units == 1 or isinstance(loss, SparseCategoricalCrossentropy)
        return (codes if takes_codes else codes == np.arange(units)).astype(np.float32)

    def training_weights(self, outcomes: Outcomes) -> np.ndarray | None:
        if outcomes.weights is None and self.class_weights is None:
            return None
        return (
            outcomes.relative_weights() * self._prior(outcomes).class_weights[self.strata(outcomes.targets)]
        )

    def constant(self, outcomes: Outcomes) -> np.ndarray:
        prior = self._prior(outcomes)
        return prior.log_shares + prior.absence

    def blend_rows(
        self, outcomes: Outcomes, folds: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        return calibration_rows(self.strata(outcomes.targets), outcomes.relative_weights(), folds, rng)

    def fit_blends(
        self, outputs: np.ndarray, sample: Outcomes, everything: Outcomes, weightings: list[np.ndarray]
    ) -> list[Blend]:
        prior = self._prior(everything)
        codes = self.strata(sample.targets)
        log_weights = np.log(prior.class_weights)
        blends = fit_blends(class_logits(outputs), codes, weightings, prior.log_shares, log_weights)
        return [Blend(shares, offsets + prior.absence) for shares, offsets in blends]

    @property
    def form(self) -> Probabilities:
        return Probabilities()

    def predictions(self, blended: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        by_unit = softmax(class_logits(blended) + self.final_offsets(offsets))
        return by_unit if self.classes.are_in_unit_order else by_unit[:, self.classes.units]

    def final_offsets(self, offsets: np.ndarray) -> np.ndarray:
        return offsets if self.shifts is None else offsets + self.shifts[self.classes.by_unit]

    def factors_for(self, prevalence: float | Mapping[Label, float], masses: np.ndarray) -> np.ndarray:
        """On each class's probability, to get from these summed weights to that prevalence."""
        shares = target_shares(prevalence, self.classes, self.positive, masses)
        return np.divide(shares * masses.sum(), masses, out=np.ones(len(masses)), where=masses > 0)

    def moved_by(self, factors: np.ndarray) -> Self:
        """Class weights move the other way, so that they call the same rows."""
        return replace(
            self,
            shifts=np.log(factors) + (0 if self.shifts is None else self.shifts),
            class_weights=None if self.class_weights is None else self.class_weights / factors,
        )

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        """Class codes: by the threshold if there is one, else the likeliest after any weights."""
        if self.threshold and self.positive is not None:
            is_called = probabilities[:, self.positive] >= self.threshold.value
            if self.width == 2:
                return np.where(is_called, self.positive, 1 - self.positive)
            others = np.where(np.arange(self.width) == self.positive, -1, probabilities)
            return np.where(is_called, self.positive, self._likeliest(others))
        return self._likeliest(probabilities)

    def _likeliest(self, probabilities: np.ndarray) -> np.ndarray:
        factors = self.factors.values if self.factors else self.class_weights
        weighted = probabilities if factors is None else probabilities * factors
        if self.classes.are_in_unit_order:
            return weighted.argmax(axis=1)
        return self.classes.by_unit[weighted[:, self.classes.by_unit].argmax(axis=1)]

    def answers(self, predictions: np.ndarray) -> np.ndarray:
        return self.classes.originals[self.decide(predictions)]

    def row_losses(self, targets: np.ndarray, predictions: np.ndarray) -> np.ndarray:
        return -np.log(predictions[np.arange(len(targets)), targets].clip(np.finfo(float).eps))

    def evaluate(
        self,
        outcomes: Outcomes,
        predictions: np.ndarray,
        rows: str,
        scope: str = "",
        others: Sequence[Evaluation] = (),
    ) -> Evaluation:
        return Evaluation(
            outcomes.targets,
            predictions,
            self.decide(predictions),
            self.classes.labels,
            self.positive,
            rows,
            self.threshold.value if self.threshold else None,
            weights=outcomes.weights,
            groups=outcomes.groups,
            scope=scope,
            others=others,
            ranks=self._ranks,
        )

    @property
    def order(self) -> list[int]:
        """The codes, as the user's levels have them."""
        return list(range(self.width)) if self.levels is None else self.levels.places.argsort().tolist()

    @property
    def _ranks(self) -> np.ndarray | None:
        """Of more than two classes that are declared ordered, or are numerals."""
        if self.width == 2:
            return None
        if self.levels and self.levels.is_ordered:
            return self.levels.places
        return self.classes.units if self.classes.are_numerals else None

    @property
    def rule(self) -> Threshold | Factors | None:
        """What a goal has put in the place of the likeliest class."""
        return self.threshold or self.factors

    @property
    def positive_class(self) -> Label | None:
        return None if self.positive is None else self.classes.originals.tolist()[self.positive]

    def with_threshold(
        self,
        goal: GivenGoal,
        outcomes: Outcomes,
        predictions: np.ndarray,
        ties: np.ndarray | None,
        is_recent: np.ndarray | None = None,
    ) -> Self:
        """Chosen on held-out predictions. Identical rows have equal `ties`."""
        if self._is_about_all(checked := self._checked(goal)):
            factors = choose_factors(outcomes.targets, predictions, outcomes.relative_weights(), checked.name)
            return replace(self, threshold=None, factors=factors)
        is_positive = outcomes.targets == self.positive
        threshold = choose_threshold(
            is_positive, predictions[:, self.positive], goal, ties, outcomes.sampling, is_recent
        )
        return replace(self, threshold=threshold, factors=None)

    def _is_about_all(self, goal: Goal) -> bool:
        return self.width > 2 and goal.name in ("macro_f1", "balanced_accuracy")

    def _checked(self, given: GivenGoal) -> Goal:
        goal = check_goal(given)
        if self.positive is None and not self._is_about_all(goal):
            raise InputError(
                f"This `threshold` needs two classes, not {self.width}, or one named as `positive`. "
                'For all classes at once, ask for the `best` "macro_f1" or "balanced_accuracy".'
            )
        return goal

    def accepts(self, targets: np.ndarray, units: int | None) -> bool:
        fits = units is None or max(units, 2) == self.width
        return fits and bool(((targets >= 0) & (targets < self.width)).all())

    def to_dict(self) -> State:
        return {
            "classes": self.classes.to_dict(),
            "positive": self.positive,
            "class_weights": self.class_weights,
            "threshold": self.threshold and self.threshold.to_dict(),
            "factors": self.factors and self.factors.to_dict(),
            "shifts": self.shifts,
            "levels": self.levels and self.levels.to_dict(),
        }

    @classmethod
    def from_dict(cls, stored: State) -> Self:
        task = cls(Classes.from_dict(stored["classes"]))
        if stored["positive"] is not None or task.width == 2:
            task = replace(task, positive=whole_number(stored["positive"], "positive", 0, task.width - 1))
        if stored["class_weights"] is not None:
            task = replace(task, class_weights=array(stored["class_weights"], np.float64, (task.width,)))
        task = replace(
            task,
            threshold=optional(stored["threshold"], Threshold.from_dict),
            factors=optional(stored["factors"], Factors.from_dict),
            shifts=optional(stored["shifts"], lambda each: array(each, np.float64, (task.width,))),
            levels=optional(stored["levels"], lambda each: LevelOrder.from_dict(each, task.width)),
        )
        if (task.threshold and task.positive is None) or (
            task.factors and len(task.factors.values) != task.width
        ):
            raise ValueError("its threshold does not suit its classes")
        return task

    def _prior(self, outcomes: Outcomes) -> "_Prior":
        masses = np.bincount(self.strata(outcomes.targets), outcomes.relative_weights(), self.width)
        given = None if self.class_weights is None else self.class_weights[self.classes.by_unit]
        return _Prior(masses, len(outcomes.targets), given)


class _Prior:
    """What is known of the classes without any input, by output unit."""

    def __init__(self, masses: np.ndarray, n_rows: int, class_weights: np.ndarray | None) -> None:
        occurs = masses > 0
        self.log_shares = np.log(np.where(occurs, masses, _ABSENT_MASS) / n_rows)
        self.absence = np.where(occurs, 0, _NEVER)
        self.class_weights = np.ones(len(masses))
        if class_weights is not None:
            # The mean row keeps a weight of 1, and penalties their strength.
            relative = np.maximum(class_weights / class_weights[occurs].max(), _LEAST_CLASS_WEIGHT)
            self.class_weights = relative / np.average(relative, weights=masses)


def _positive(given: Label | None, classes: Classes, masses: np.ndarray) -> int | None:
    if given is not None:
        return classes.code_of(given, "positive")
    if len(classes) != 2:
        return None
    codes = classes.by_unit
    return int(codes[usual_positive(classes.labels[codes].tolist(), masses[codes].tolist())])


def _class_weights(
    given: Mapping[Label, float] | str | None, classes: Classes, masses: np.ndarray
) -> np.ndarray | None:
    if given is None:
        return None
    if not isinstance(given, Mapping):
        one_of(given, "class_weight", ["balanced"])
        return np.divide(masses.mean(), masses, out=np.ones(len(masses)), where=masses > 0)
    weights = np.ones(len(masses))
    for label, weight in given.items():
        weights[classes.code_of(label, "class_weight")] = number(weight, "class_weight")
    if not (weights * masses).any():
        raise InputError("Every `class_weight` is zero. Give some class a weight above zero.")
    return weights
