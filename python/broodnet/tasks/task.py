"""What the rest of the core asks of a task."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, NamedTuple, Self, TypeAlias, TypeVar

import numpy as np

from ..aliases import Label, State, Vector
from ..evaluation.effective import Sampling
from ..evaluation.regression import RegressionEvaluation
from ..evaluation.scores import Evaluation
from ..evaluation.thresholds import GivenGoal
from ..network.final_form import FinalForm
from ..network.losses import Loss

Scores: TypeAlias = Evaluation | RegressionEvaluation
S = TypeVar("S", bound=Scores)


@dataclass(frozen=True)
class TaskOptions:
    """The user's say on the target. A task refuses what does not apply to it."""

    positive: Label | None = None
    class_weight: Mapping[Label, float] | str | None = None
    threshold: GivenGoal | None = None
    prevalence: float | Mapping[Label, float] | None = None


class Outcomes(NamedTuple):
    """The encoded targets of some rows, with their weights and groups if they have any."""

    targets: np.ndarray
    weights: np.ndarray | None = None
    groups: np.ndarray | None = None  # Equal for rows that are not independent.

    @property
    def sampling(self) -> Sampling:
        return Sampling(self.weights, self.groups)

    def take(self, rows: np.ndarray) -> "Outcomes":
        return Outcomes(self.targets[rows], *self.sampling.take(rows))

    def relative_weights(self) -> np.ndarray:
        """With a mean of 1, so that penalties keep their strength."""
        if self.weights is None:
            return np.ones(len(self.targets))
        return self.weights / self.weights.mean(dtype=float)


class Head(NamedTuple):
    """The last layer of a default network, and what it is trained for."""

    units: int
    activation: str
    loss: Loss
    bias: np.ndarray  # Where training starts: the best guess that needs no input.
    ceiling: float | None = (
        None  # With one, the output is a logarithm, and counts as its exponential up to here.
    )


class Blend(NamedTuple):
    """The members' outputs become `sum(share * output) + offsets`, with a share for each kind."""

    shares: np.ndarray
    offsets: np.ndarray


class Task(ABC, Generic[S]):
    kind: ClassVar[str]  # What a model of this task is called, also in its file.
    loss_name: ClassVar[str]
    target_dtype: ClassVar[type]
    prediction_dtype: ClassVar[type]  # As a model file keeps those of held-out rows.

    # The target.

    @classmethod
    @abstractmethod
    def learn(cls, y: Vector, weights: np.ndarray | None, options: TaskOptions) -> tuple[Self, np.ndarray]:
        """The task, and the encoded target of each row."""

    @abstractmethod
    def encode(self, y: Vector, argument: str = "y") -> np.ndarray: ...

    @abstractmethod
    def is_known(self, targets: np.ndarray) -> np.ndarray:
        """Which rows have a target."""

    @abstractmethod
    def strata(self, targets: np.ndarray) -> np.ndarray:
        """Whole numbers from 0, which folds spread evenly."""

    # Training.

    @property
    @abstractmethod
    def width(self) -> int:
        """How many numbers a row's prediction has."""

    @abstractmethod
    def heads(self, outcomes: Outcomes) -> list[Head]:
        """The usual one first. They have the same units, and take the same labels."""

    @abstractmethod
    def loss_for(self, units: int) -> Loss:
        """For a user's network that has none. One with the wrong number of units is refused."""

    @abstractmethod
    def training_labels(self, targets: np.ndarray, loss: Loss, units: int) -> np.ndarray:
        """As an engine takes them."""

    @abstractmethod
    def training_weights(self, outcomes: Outcomes) -> np.ndarray | None: ...

    # The blend.

    @abstractmethod
    def constant(self, outcomes: Outcomes) -> np.ndarray:
        """The offsets of a model that has nothing to learn from."""

    @abstractmethod
    def blend_rows(
        self, outcomes: Outcomes, folds: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """A bounded number of the rows with a fold from 0, to fit the blend on, and their weights."""

    @abstractmethod
    def fit_blends(
        self, outputs: np.ndarray, sample: Outcomes, everything: Outcomes, weightings: list[np.ndarray]
    ) -> list[Blend]:
        """One for each weighting of the `sample`. `outputs` are the members', by kind, row and unit."""

    @property
    @abstractmethod
    def form(self) -> FinalForm:
        """What `predictions` does, for export."""

    @abstractmethod
    def predictions(self, blended: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """The final form of the members' summed outputs, which it may overwrite."""

    def final_offsets(self, offsets: np.ndarray) -> np.ndarray:
        """With whatever was added to the blend's after the fit."""
        return offsets

    def spread_task(self, outcomes: Outcomes, predictions: np.ndarray) -> "tuple[Task, np.ndarray] | None":
        """The task of foretelling the size of these errors, and its targets; if that is needed."""
        return None

    # Predictions.

    @abstractmethod
    def answers(self, predictions: np.ndarray) -> np.ndarray:
        """What `predict` gives, in the user's own terms."""

    @abstractmethod
    def row_losses(self, targets: np.ndarray, predictions: np.ndarray) -> np.ndarray: ...

    def mean_loss(self, outcomes: Outcomes, predictions: np.ndarray) -> float:
        losses = self.row_losses(outcomes.targets, predictions)
        return float(self.as_loss(np.average(losses, weights=outcomes.weights)))

    def as_loss(self, means: np.ndarray) -> np.ndarray:
        """What `loss_name` names, from means of `row_losses`."""
        return means

    @abstractmethod
    def evaluate(
        self,
        outcomes: Outcomes,
        predictions: np.ndarray,
        rows: str,
        scope: str = "",
        others: Sequence[S] = (),
    ) -> S:
        """`Evaluation` describes the last three."""

    # The model file.

    @abstractmethod
    def accepts(self, targets: np.ndarray, units: int | None) -> bool:
        """Whether stored targets, and networks of so many outputs, can be this task's."""

    @abstractmethod
    def to_dict(self) -> State: ...

    @classmethod
    @abstractmethod
    def from_dict(cls, stored: State) -> Self: ...
