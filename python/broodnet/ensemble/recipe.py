"""What one kind of member trains: a network for the one training loop, or trees."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol, Self, TypeAlias, TypeVar

import numpy as np

from ..engines.protocol import Block, Objective
from ..network.kinds import Network
from ..network.losses import Loss
from ..tasks.task import Head
from ..trees.forest import Forest
from .input_layer import InputProfile
from .options import TrainingOptions

T = TypeVar("T")


@dataclass(frozen=True)
class Recipe:
    """Made to measure for a table. Each split trains it once."""

    kind: str
    network: Network
    objective: Objective
    initial_weights: Callable[..., list[np.ndarray]]  # From a generator.
    epochs: int
    batch_size: int
    ceiling: float | None = None  # Its head's.
    is_guided: bool = False  # Whether it starts from what the split's other members rely on.

    @property
    def units(self) -> int:
        return self.network.units

    @property
    def loss(self) -> Loss:
        return self.objective.loss

    def guided_by(self, reliance: np.ndarray) -> Self:
        return replace(self, initial_weights=partial(self.initial_weights, reliance=reliance))


@dataclass(frozen=True)
class TreeRecipe:
    kind: str
    head: Head
    grow: Callable[[Block, np.random.Generator], tuple[Forest, list[np.ndarray]]]
    ceiling = None

    @property
    def units(self) -> int:
        return self.head.units

    @property
    def loss(self) -> Loss:
        return self.head.loss


AnyRecipe: TypeAlias = Recipe | TreeRecipe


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

    @property
    def is_additive(self) -> bool:
        """Whether the user asked for no hidden layer, and so for no interactions."""
        return self.options.hidden == ()


class MemberKind(Protocol):
    @property
    def name(self) -> str: ...

    def recipe(self, problem: Problem, rng: np.random.Generator) -> AnyRecipe | None:
        """None if this kind has nothing to add on such a table."""


def chosen(option: T | None, default: T) -> T:
    return default if option is None else option


def schedule(progress: np.ndarray) -> np.ndarray:
    """A straight climb over the first tenth of the steps, and a straight fall over the rest."""
    return np.minimum(progress * 10, (1.001 - progress) / 0.901)
