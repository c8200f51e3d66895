"""Learning rates that change with the optimiser's step, with Keras' names, options and defaults."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..arguments import flag, number
from ..errors import InputError
from ..public import public_in
from .settings import Setting, strict

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass
class LearningRateSchedule(Setting):
    initial_learning_rate: float
    decay_steps: float

    def __post_init__(self) -> None:
        self.initial_learning_rate = number(self.initial_learning_rate, "initial_learning_rate")
        self.decay_steps = number(self.decay_steps, "decay_steps")
        if not self.decay_steps:
            raise InputError("`decay_steps` must be above 0. A step is one batch.")

    def __call__(self, step: "ArrayLike") -> np.ndarray:
        """The rate of each `step`, counting from 0."""
        raise NotImplementedError


@public_in("optimizers.schedules")
@strict
@dataclass
class ExponentialDecay(LearningRateSchedule):
    """A learning rate that is multiplied by `decay_rate` over every `decay_steps` batches.

    Parameters
    ----------
    initial_learning_rate : float
        The rate of the first step.
    decay_steps : float
        The number of steps in which the rate changes by `decay_rate`.
    decay_rate : float
        The factor.
    staircase : bool, default=False
        Whether the rate changes all at once after those steps, and not a little in each.
    name : str, default="ExponentialDecay"
        Accepted as in Keras.

    Examples
    --------
    >>> import broodnet as bn
    >>> schedule = bn.optimizers.schedules.ExponentialDecay(0.1, decay_steps=100, decay_rate=0.5)
    >>> schedule([0, 100, 200]).tolist()
    [0.1, 0.05, 0.025]
    >>> bn.Adam(schedule).learning_rate
    0.1
    """

    decay_rate: float
    staircase: bool = False
    name: str = "ExponentialDecay"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.decay_rate = number(self.decay_rate, "decay_rate")
        self.staircase = flag(self.staircase, "staircase")

    def __call__(self, step: "ArrayLike") -> np.ndarray:
        periods = np.asarray(step) / self.decay_steps
        return self.initial_learning_rate * self.decay_rate ** (
            np.floor(periods) if self.staircase else periods
        )


@public_in("optimizers.schedules")
@strict
@dataclass
class CosineDecay(LearningRateSchedule):
    """A learning rate that falls along half a cosine wave, after a straight warm-up if asked.

    Parameters
    ----------
    initial_learning_rate : float
        The rate of the first step.
    decay_steps : float
        The number of steps, or batches, in which the rate falls. It then stays.
    alpha : float, default=0.0
        The last rate, as a share of the one from which it fell.
    name : str, default="CosineDecay"
        Accepted as in Keras.
    warmup_target : float, default=None
        The rate that the warm-up reaches. None is no warm-up.
    warmup_steps : float, default=0
        The number of steps in the warm-up.

    Examples
    --------
    >>> import broodnet as bn
    >>> schedule = bn.optimizers.schedules.CosineDecay(0, 100, warmup_target=0.1, warmup_steps=10)
    >>> schedule([5, 10, 60, 500]).round(3).tolist()
    [0.05, 0.1, 0.05, 0.0]
    """

    alpha: float = 0.0
    name: str = "CosineDecay"
    warmup_target: float | None = None
    warmup_steps: float = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.alpha = number(self.alpha, "alpha")
        self.warmup_steps = number(self.warmup_steps, "warmup_steps")
        if self.warmup_target is not None:
            self.warmup_target = number(self.warmup_target, "warmup_target")
        elif self.warmup_steps:
            raise InputError("`warmup_steps` needs a `warmup_target`: the rate that the warm-up reaches.")

    def __call__(self, step: "ArrayLike") -> np.ndarray:
        steps = np.asarray(step, float)
        peak = self.initial_learning_rate if self.warmup_target is None else self.warmup_target
        rising = np.interp(steps, [0, self.warmup_steps], [self.initial_learning_rate, peak])
        fallen = np.clip((steps - self.warmup_steps) / self.decay_steps, 0, 1)
        wave = (1 + np.cos(np.pi * fallen)) / 2
        return rising * (self.alpha + (1 - self.alpha) * wave)


SCHEDULES = ExponentialDecay, CosineDecay
