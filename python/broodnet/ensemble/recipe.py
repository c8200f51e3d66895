"""What to train on a table, as data for the one training loop. docs/accuracy.md gives the reasons."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from ..engines.protocol import Objective
from ..network.dense import DenseNetwork
from ..network.encoding import Encoding
from ..network.layers import Dense, Dropout, Layer
from ..network.losses import BinaryCrossentropy, SparseCategoricalCrossentropy
from ..network.optimizers import Adam
from ..network.regularizers import L1L2
from ..schema import Input
from .effort import Effort
from .features import Survey, View

T = TypeVar("T")

# Sizes below are for two classes and this many rows.
_USUAL_ROWS = 1700
_LEARNING_RATE = 0.014


@dataclass(frozen=True)
class Kind:
    """One way to learn. Penalties are for the whole table, so they matter less as rows grow."""

    view: View
    units: int
    epochs: int
    dropout: float
    term_rate: float  # The first layer's learning rate, against that of a kernel with 64 inputs.
    decay: float  # Weight decay, times the number of steps.
    term_l1: float = 0
    term_l2: float = 0
    kernel_l1: float = 0  # This and the next are for the first kernel only.
    kernel_l2: float = 0
    activation: str = "relu"
    beta_2: float = 0.95


# The slowest come first, so that threads finish together.
KINDS = {
    "flexible": Kind(
        View(bins=24, curves=5, rise=0.65),
        units=56, epochs=40, dropout=0.03, term_rate=12, decay=25, term_l1=0.06, kernel_l1=0.04,
    ),
    "smooth": Kind(
        View(whitened=True),
        units=48, epochs=36, dropout=0.08, term_rate=18, decay=40, kernel_l1=0.15, kernel_l2=1,
        activation="gelu",
    ),
    "sparse": Kind(
        View(bins=32),
        units=32, epochs=18, dropout=0.09, term_rate=16, decay=10, term_l1=0.8, kernel_l1=0.4,
    ),
    "cautious": Kind(
        View(),
        units=32, epochs=8, dropout=0.2, term_rate=8, decay=10, kernel_l1=0.3, kernel_l2=2,
        activation="gelu",
    ),
}  # fmt: skip
# Decay, L1 and a short memory in Adam would each wipe out a rare level before it comes up again.
RARE_LEVELS = Kind(
    View(bins=8, rare_levels=True),
    units=32, epochs=8, dropout=0.1, term_rate=4, decay=0, term_l2=4, kernel_l2=1, beta_2=0.999,
)  # fmt: skip


@dataclass(frozen=True)
class Design:
    """One kind of member, made to measure. Each fold trains it once."""

    network: Any
    objective: Objective
    initial_weights: Callable[[np.random.Generator], list[np.ndarray]]
    epochs: int
    batch_size: int


def default_designs(
    x: Any, inputs: Sequence[Input], log_shares: np.ndarray, effort: Effort, rng: np.random.Generator
) -> list[Design]:
    """`log_shares` are the logits that every member starts from."""
    survey = Survey(x, inputs)
    kinds = [*KINDS.values(), *[RARE_LEVELS] * survey.has_rare_levels()]
    return [_design(kind, survey, len(x), log_shares, effort, rng) for kind in kinds]


def _design(
    kind: Kind, survey: Survey, rows: int, log_shares: np.ndarray, effort: Effort, rng: np.random.Generator
) -> Design:
    size, binary = rows / _USUAL_ROWS, len(log_shares) == 2
    units = _in_sixteens(kind.units * min(size, 30) ** 0.22 * min(len(log_shares) / 2, 25) ** 0.22)
    batch = _given(effort.batch_size, min(256, _in_sixteens(64 * size**0.4)))
    epochs = _given(effort.epochs, math.ceil(kind.epochs * _epoch_factor(rows)))

    # Finer bins are cheap for a single curve, and more rows can fill them.
    finer = min(4, max(1, size) ** 0.45) if kind.view.curves == 1 else 1
    terms, first_terms = survey.encoding(replace(kind.view, bins=round(kind.view.bins * finer)), rng)
    layers: list[Layer] = [Encoding(terms, _penalty(kind.term_l1, kind.term_l2, rows))]
    penalty = _penalty(kind.kernel_l1, kind.kernel_l2, rows)
    for width in _given(effort.hidden, (units, units)):
        layers.append(Dense(width, kind.activation, True, "he_uniform", kernel_regularizer=penalty))
        layers.append(Dropout(_given(effort.dropout, kind.dropout)))
        penalty = None
    last = (1, "sigmoid") if binary else (len(log_shares), "softmax")
    layers.append(Dense(*last, kernel_initializer="zeros", kernel_regularizer=penalty))
    network = DenseNetwork((len(survey.inputs),), layers)

    factors = {"terms": kind.term_rate, "bias": 0.8}
    rates = tuple(factors.get(each.name, 8 / math.sqrt(each.shape[0])) for each in network.weights)
    decay = _given(effort.weight_decay, kind.decay / max(300, 0.8 * rows * epochs / batch))
    optimizer = Adam(_given(effort.learning_rate, _LEARNING_RATE), 0.9, kind.beta_2, weight_decay=decay)
    loss = BinaryCrossentropy() if binary else SparseCategoricalCrossentropy()
    last_bias = np.diff(log_shares) if binary else log_shares - log_shares.mean()
    draw = partial(_initial_weights, network, first_terms, last_bias.astype(np.float32))
    return Design(network, Objective(loss, optimizer, rates), draw, epochs, batch)


def _epoch_factor(rows: int) -> float:
    """Small tables get more passes, large ones fewer, and the largest a bounded number of rows in all."""
    large = min(0.6, math.sqrt(15_000 / rows), 100_000 / rows)
    return min(2, max((_USUAL_ROWS / rows) ** 0.37, large))


def _initial_weights(
    network: DenseNetwork, first: np.ndarray, last: np.ndarray, rng: np.random.Generator
) -> list[np.ndarray]:
    return [first, *(1.2 * array for array in network.initial_weights(rng)[1:-1]), last]


def _penalty(l1: float, l2: float, rows: int) -> L1L2 | None:
    return L1L2(l1 / max(rows, 100), l2 / max(rows, 100)) if l1 or l2 else None


def _in_sixteens(value: float) -> int:
    """The engine works on 16 numbers at a time."""
    return 16 * max(1, round(value / 16))


def _given(choice: T | None, default: T) -> T:
    return default if choice is None else choice


def users_design(network: Any, objective: Objective, draw: Any, effort: Effort) -> Design:
    """A network of the user's own, with Keras' batch size."""
    usual = objective.optimizer
    optimizer = replace(
        usual,
        lr=None,
        learning_rate=_given(effort.learning_rate, usual.learning_rate),
        weight_decay=_given(effort.weight_decay, usual.weight_decay),
    )
    objective = replace(objective, optimizer=optimizer)
    return Design(network, objective, draw, _given(effort.epochs, 20), _given(effort.batch_size, 32))


def schedule(progress: np.ndarray) -> np.ndarray:
    """A straight climb over the first tenth of the steps, and a straight fall over the rest."""
    return np.minimum(progress * 10, (1.001 - progress) / 0.901)
