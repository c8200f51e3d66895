"""Members with hidden layers, which differ in how they see the inputs and in what holds them back."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...engines.protocol import Objective
from ...network.dense import DenseNetwork
from ...network.encoding import Encoding
from ...network.layers import Dense, Dropout, Layer
from ...network.optimizers import Adam
from ...network.regularizers import L1L2
from ..input_layer import InputProfile, View
from ..recipe import Problem, Recipe, chosen

# Sizes are for two classes and this many rows. The growths are exponents on the ratio to those.
_USUAL_ROWS = 1700
_UNIT_GROWTH, _MOST_ROW_RATIO, _MOST_CLASS_RATIO = 0.22, 30, 25
_BATCH_GROWTH, _LARGEST_BATCH = 0.4, 256
_BIN_GROWTH, _MOST_BIN_FACTOR = 0.45, 4
_EPOCH_DECLINE, _MOST_EPOCH_FACTOR = 0.37, 2
# Large tables keep this share of the epochs, then fewer, and the largest see a bounded number of rows.
_LARGE_EPOCH_FACTOR, _LARGE_ROWS, _LARGEST_ROWS = 0.6, 15_000, 100_000

_USUAL_FAN_IN = 64
_BIAS_RATE = 0.8
_MOMENTUM = 0.9
_INITIAL_GAIN = 1.2
_TRAINING_SHARE = 0.8  # Of the rows, with five folds.
_FEWEST_DECAY_STEPS = 300
_FEWEST_PENALTY_ROWS = 100
_LANES = 16  # The engine works on this many numbers at a time.


@dataclass(frozen=True)
class Perceptron:
    """Penalties are for the whole table, so they matter less as rows grow."""

    name: str
    view: View
    units: int
    epochs: int
    dropout: float
    term_rate: float  # The input layer's learning rate, as a multiple of the usual.
    decay: float  # Weight decay, times the number of steps.
    term_l1: float = 0
    term_l2: float = 0
    kernel_l1: float = 0  # This and the next are for the first kernel only.
    kernel_l2: float = 0
    activation: str = "relu"
    beta_2: float = 0.95
    depth: int = 2
    input_dropout: float = 0
    batch_size: int = 64
    rate: float = 0.014  # For a kernel with `_USUAL_FAN_IN` inputs.
    # Whether it takes the last head, which for skewed amounts is a logarithm.
    is_multiplicative: bool = False

    def recipe(self, problem: Problem, rng: np.random.Generator) -> Recipe | None:
        profile = problem.profile
        if not self._suits(profile):
            return None
        head = problem.heads[-1 if self.is_multiplicative else 0]
        options = problem.options
        size = problem.n_rows / _USUAL_ROWS
        batch = chosen(
            options.batch_size, min(_LARGEST_BATCH, _in_lanes(self.batch_size * size**_BATCH_GROWTH))
        )
        epochs = chosen(options.epochs, math.ceil(self.epochs * _epoch_factor(problem.n_rows)))
        terms, term_weights = profile.encoding(self._view_for(size), rng)
        network = self._network(terms, problem)

        steps = _TRAINING_SHARE * problem.n_rows * epochs / batch
        decay = chosen(options.weight_decay, self.decay / max(_FEWEST_DECAY_STEPS, steps))
        rate = chosen(options.learning_rate, self.rate)
        optimizer = Adam(rate, _MOMENTUM, self.beta_2, weight_decay=decay)
        objective = Objective(head.loss, optimizer, self._rate_factors(network))
        draw = partial(_initial_weights, network, term_weights, head.bias.astype(np.float32))
        return Recipe(self.name, network, objective, draw, epochs, batch, head.ceiling)

    def _suits(self, profile: InputProfile) -> bool:
        if self.view.optional_codes:
            return profile.has_optional_codes()
        return profile.has_rare_levels() if self.view.rare_levels else bool(profile.numbers or profile.counts)

    def _view_for(self, size: float) -> View:
        """Finer bins are cheap for a single curve, and more rows can fill them."""
        factor = min(_MOST_BIN_FACTOR, max(1, size) ** _BIN_GROWTH) if self.view.curves == 1 else 1
        return replace(self.view, bins=round(self.view.bins * factor))

    def _network(self, terms: np.ndarray, problem: Problem) -> DenseNetwork:
        head = problem.head
        for_rows = min(problem.n_rows / _USUAL_ROWS, _MOST_ROW_RATIO) ** _UNIT_GROWTH
        for_classes = min(max(head.units, 2) / 2, _MOST_CLASS_RATIO) ** _UNIT_GROWTH
        units = _in_lanes(self.units * for_rows * for_classes)
        layers: list[Layer] = [Encoding(terms, _penalty(self.term_l1, self.term_l2, problem.n_rows))]
        if self.input_dropout:
            layers.append(Dropout(chosen(problem.options.dropout, self.input_dropout)))
        penalty = _penalty(self.kernel_l1, self.kernel_l2, problem.n_rows)
        for width in chosen(problem.options.hidden, (units,) * self.depth):
            layers.append(Dense(width, self.activation, True, "he_uniform", kernel_regularizer=penalty))
            layers.append(Dropout(chosen(problem.options.dropout, self.dropout)))
            penalty = None
        layers.append(
            Dense(head.units, head.activation, kernel_initializer="zeros", kernel_regularizer=penalty)
        )
        return DenseNetwork((len(problem.profile.inputs),), layers)

    def _rate_factors(self, network: DenseNetwork) -> tuple[float, ...]:
        fixed = {"terms": self.term_rate, "bias": _BIAS_RATE}
        root = math.sqrt(_USUAL_FAN_IN)
        return tuple(fixed.get(weight.name, root / math.sqrt(weight.shape[0])) for weight in network.weights)


def _epoch_factor(n_rows: int) -> float:
    for_small = (_USUAL_ROWS / n_rows) ** _EPOCH_DECLINE
    for_large = min(_LARGE_EPOCH_FACTOR, math.sqrt(_LARGE_ROWS / n_rows), _LARGEST_ROWS / n_rows)
    return min(_MOST_EPOCH_FACTOR, max(for_small, for_large))


def _initial_weights(
    network: DenseNetwork, first: np.ndarray, last: np.ndarray, rng: np.random.Generator
) -> list[np.ndarray]:
    return [first, *(_INITIAL_GAIN * array for array in network.initial_weights(rng)[1:-1]), last]


def _penalty(l1: float, l2: float, n_rows: int) -> L1L2 | None:
    n_rows = max(n_rows, _FEWEST_PENALTY_ROWS)
    return L1L2(l1 / n_rows, l2 / n_rows) if l1 or l2 else None


def _in_lanes(value: float) -> int:
    return _LANES * max(1, round(value / _LANES))
