"""What to train on a table, as data for the one training loop."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..engines.protocol import Objective
from ..network.dense import DenseNetwork
from ..network.encoding import TERM, Encoding
from ..network.layers import Dense, Dropout
from ..network.losses import BinaryCrossentropy, SparseCategoricalCrossentropy
from ..network.optimizers import Adam
from .effort import Effort


@dataclass(frozen=True)
class Design:
    """One kind of member. Each fold trains it once."""

    network: Any
    objective: Objective
    initial_weights: Callable[[np.random.Generator], list[np.ndarray]]
    epochs: int
    batch_size: int


def default_designs(inputs: Sequence[Any], rows: int, classes: int, effort: Effort) -> list[Design]:
    terms = []
    for source, column in enumerate(inputs):
        target = terms[-1][0] + 1 if terms else 0
        if column.kind == "code":
            terms += [(target + i, source, 1, i, 0, 0, 0) for i in range(min(column.levels, 64))]
        else:
            terms.append((target, source, 0, 0, 1, -1e30, 1e30))
    layers = [Encoding(np.array(terms, TERM))]
    for units in (96, 96) if effort.hidden is None else effort.hidden:
        layers += [Dense(units, "relu", kernel_initializer="he_uniform"), Dropout(effort.dropout or 0.15)]
    binary = classes == 2
    layers.append(Dense(1 if binary else classes, "sigmoid" if binary else "softmax", True, "zeros"))
    network = DenseNetwork((len(inputs),), layers)
    factors = [{"terms": 3, "bias": 0.1}.get(w.name, w.shape[0] ** -0.5) for w in network.weights]
    optimizer = Adam(effort.learning_rate or 0.05, 0.9, 0.95, weight_decay=effort.weight_decay or 0.02)
    loss = BinaryCrossentropy() if binary else SparseCategoricalCrossentropy()
    batch = effort.batch_size or 128
    epochs = effort.epochs or max(min(24, math.ceil(4e6 / rows)), math.ceil(150 / math.ceil(rows / batch)))
    return [
        Design(network, Objective(loss, optimizer, tuple(factors)), network.initial_weights, epochs, batch)
    ]


def users_design(network: tuple[Any, ...], rows: int, effort: Effort) -> Design:
    return Design(*network, effort.epochs or 20, effort.batch_size or 32)


def schedule(progress: np.ndarray) -> np.ndarray:
    return np.minimum(progress * 10, (1.01 - progress) / 0.91)
