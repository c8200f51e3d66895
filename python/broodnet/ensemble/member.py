"""One trained network of an ensemble."""

import math
from dataclasses import dataclass

import numpy as np

from ..network.kinds import Network
from ..validation.split import Split


@dataclass(frozen=True, eq=False)
class Member:
    kind: str  # Of its recipe.
    network: Network
    split: Split
    weights: list[np.ndarray]
    share: float  # The factor on its outputs.
    ceiling: float | None = None  # As a `Head` has it.


def linked(outputs: np.ndarray, ceiling: float | None) -> np.ndarray:
    """A network's outputs as the blend takes them."""
    return outputs if ceiling is None else np.exp(np.minimum(outputs, math.log(ceiling), dtype=np.float64))
