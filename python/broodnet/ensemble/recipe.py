"""What one kind of member trains, as data for the one training loop."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np

from ..engines.protocol import Objective
from ..network.kinds import Network
from ..tasks.task import Head
from .input_layer import InputProfile
from .options import TrainingOptions

T = TypeVar("T")


@dataclass(frozen=True)
class Recipe:
    """Made to measure for a table. Each split trains it once."""

    kind: str
    network: Network
    objective: Objective
    initial_weights: Callable[[np.random.Generator], list[np.ndarray]]
    epochs: int
    batch_size: int
    ceiling: float | None = None  # Its head's.


@dataclass(frozen=True)
class Problem:
    """All that a recipe is made from."""

    n_rows: int
    profile: InputProfile
    heads: list[Head]
    options: TrainingOptions

    @property
    def head(self) -> Head:
        return self.heads[0]


class MemberKind(Protocol):
    def recipe(self, problem: Problem, rng: np.random.Generator) -> Recipe | None:
        """None if this kind has nothing to add on such a table."""


def chosen(option: T | None, default: T) -> T:
    return default if option is None else option


def schedule(progress: np.ndarray) -> np.ndarray:
    """A straight climb over the first tenth of the steps, and a straight fall over the rest."""
    return np.minimum(progress * 10, (1.001 - progress) / 0.901)
