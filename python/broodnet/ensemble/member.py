"""One trained network of an ensemble."""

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
