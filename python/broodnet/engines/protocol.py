"""What the training loop asks of an engine."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from ..network.losses import Loss
from ..network.optimizers import Optimizer


class Block(NamedTuple):
    """The rows `rows` of three C-ordered float32 arrays. Naming rows saves copying them."""

    x: np.ndarray  # one flat row each
    labels: np.ndarray  # one column of codes for the sparse loss, else a column per output unit
    weights: np.ndarray  # one for each row of x, or empty
    rows: np.ndarray  # int64


class Totals(NamedTuple):
    """Sums over the rows of a block. What does not apply to the loss is 0."""

    loss: float  # With the rows' weights and with penalties, unlike the rest.
    correct: float
    # A row's errors are means over its units. `LogLinkDeviance` counts none.
    absolute_error: float
    squared_error: float


@dataclass(frozen=True)
class Objective:
    loss: Loss
    optimizer: Optimizer
    # Multiplies the learning rate, for each array of weights.
    rate_factors: tuple[float, ...] | None = None
    # Whether the trainer has `logits`, for the metrics that no total gives.
    keeps_logits: bool = False


class Moments(NamedTuple):
    """An optimiser's memory: its step count, and two running means for each array of weights."""

    steps: int
    first: list[np.ndarray]
    second: list[np.ndarray]


class Predictor(Protocol):
    def __call__(self, x: np.ndarray, activate: bool = True) -> np.ndarray:
        """The network's outputs, or its logits. Safe to call from several threads."""


class Trainer(Protocol):
    loss: Loss
    output_activation: str
    # With `keeps_logits`: what the loss saw for each row of the block that was last trained on or scored.
    logits: np.ndarray

    @property
    def steps(self) -> int:
        """The optimiser's step count."""

    def train(self, block: Block, rates: np.ndarray, seed: int) -> Totals:
        """Take one step for each batch of the block, in order, with that step's learning rate."""

    def score(self, block: Block) -> Totals: ...

    def get_weights(self) -> list[np.ndarray]: ...

    def set_weights(self, weights: list[np.ndarray]) -> None: ...

    def get_moments(self) -> Moments: ...

    def set_moments(self, moments: Moments) -> None: ...
