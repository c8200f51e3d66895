"""What dense networks and Keras networks share: a list of weights."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..errors import InputError
from .layers import Weight

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

MAX_PARAMETERS = 250_000_000


class Weighted:
    def __init__(self, weights: list[Weight]) -> None:
        self.weights = weights
        self.size = sum(math.prod(weight.shape) for weight in weights)
        if self.size > MAX_PARAMETERS:
            raise InputError(
                f"The network has {self.size:,} parameters; the limit is {MAX_PARAMETERS:,}. "
                "Use fewer `units`."
            )

    @property
    def work(self) -> int:
        """About how many multiply-adds a row takes."""
        return self.size

    def checked_weights(self, arrays: "Sequence[ArrayLike]", partial: bool = False) -> list[np.ndarray]:
        """Float32 copies of `arrays`, if they fit this network; with `partial`, its first layers."""
        if len(arrays) > len(self.weights) or (len(arrays) < len(self.weights) and not partial):
            raise InputError(f"`weights` has {len(arrays)} arrays, but the network has {len(self.weights)}.")
        try:
            with np.errstate(over="ignore", invalid="ignore"):  # What float32 can't hold is refused below.
                copies = [
                    np.atleast_1d(array).astype(np.float32, "C", "same_kind", subok=False) for array in arrays
                ]
        except (TypeError, ValueError) as error:
            raise InputError(f"`weights` must hold arrays of real numbers, but: {error}") from None
        for place, (array, weight) in enumerate(zip(copies, self.weights, strict=False), 1):
            which = f"Array {place} of {len(copies)} in `weights`, a {weight.name},"
            if array.shape != weight.shape:
                raise InputError(f"{which} must have shape {weight.shape}, not {array.shape}.")
            if not np.isfinite(array).all():
                raise InputError(f"{which} holds a value that is not finite.")
        return copies
