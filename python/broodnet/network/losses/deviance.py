"""The loss for amounts that are never negative. Keras has no counterpart, and it is not public."""

from dataclasses import dataclass
from types import ModuleType
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ...arguments import number
from ...errors import InputError
from .regression import RegressionLoss

if TYPE_CHECKING:
    import tensorflow as tf

# Beyond this an exponential goes on along its tangent, so that float32 still holds a gradient's square.
LARGEST_EXPONENT = 30.0
POISSON, GAMMA = 1.0, 2.0

Array = TypeVar("Array", np.ndarray, "tf.Tensor")


@dataclass
class LogLinkDeviance(RegressionLoss):
    """The Tweedie deviance of the mean `exp(output)`, for targets of at least 0.

    The gamma deviance of a zero is infinite, by a term that is the same for every mean. That term is left
    out, so the gradient stays right and the loss may be negative.
    """

    name = "log_link_deviance"
    power: float

    def __post_init__(self) -> None:
        self.power = number(self.power, "power")
        if not POISSON <= self.power <= GAMMA:
            raise InputError(f"`power` must be from 1 (Poisson) to 2 (gamma), not {self.power:g}.")

    def check_output(self, units: int, activation: str) -> None:
        if activation != "linear":
            raise InputError(f'The network must end without an `activation`, not with "{activation}".')

    def row_losses(self, targets: np.ndarray, outputs: np.ndarray) -> np.ndarray:
        return self.deviances(np, targets.astype(float), outputs.astype(float)).mean(axis=-1)

    def deviances(self, library: ModuleType, targets: Array, outputs: Array) -> Array:
        """One for each cell, in float64, through NumPy or a `library` with its functions."""

        def grown(exponent: Array) -> Array:
            bounded = library.minimum(exponent, LARGEST_EXPONENT)
            return library.exp(bounded) * (1 + exponent - bounded)

        # Half the deviance is the integral of m^rising - target * m^falling over log(m), up to the mean.
        rising, falling = GAMMA - self.power, POISSON - self.power
        is_positive = library.sign(targets)
        log_targets = library.log(targets + (1 - is_positive))
        log_ratios = outputs - log_targets
        start = is_positive * grown(rising * log_targets)
        first = (grown(rising * outputs) - start) / rising if rising else log_ratios
        end = is_positive * grown(log_targets + falling * outputs)
        second = (end - start) / falling if falling else targets * log_ratios
        return 2 * (first - second)
