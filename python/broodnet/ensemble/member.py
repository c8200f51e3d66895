"""One trained network or forest of an ensemble."""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ..engines import make_predictor
from ..engines.protocol import Predictor
from ..network.kinds import Network
from ..trees.forest import Forest
from ..validation.split import Split

Shape: TypeAlias = Network | Forest


@dataclass(frozen=True, eq=False)
class Member:
    kind: str  # Of its recipe.
    network: Shape
    split: Split
    weights: list[np.ndarray]
    share: float  # The factor on its outputs, if all its kind's members predict.
    ceiling: float | None = None  # As a `Head` has it.
    is_reserve: bool = False  # It only speaks for its split's held-out rows.


def predictor_of(network: Shape, weights: list[np.ndarray], engine: str) -> Predictor:
    if not isinstance(network, Forest):
        return make_predictor(engine, network, weights)
    from ..trees.walking import ForestPredictor

    return ForestPredictor(network, weights)


def linked(outputs: np.ndarray, ceiling: float | None) -> np.ndarray:
    """A network's outputs as the blend takes them."""
    return outputs if ceiling is None else np.exp(np.minimum(outputs, math.log(ceiling), dtype=np.float64))
