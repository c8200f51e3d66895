"""Training a user's own network in place of the default ones."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..engines import tensorflow_engine
from ..engines.protocol import Objective
from ..errors import InputError
from ..keras_api.sequential import Sequential
from ..network.dense import DenseNetwork
from ..network.keras_network import KerasNetwork
from ..network.losses import BinaryCrossentropy, SparseCategoricalCrossentropy
from ..network.optimizers import Adam
from ..schema import Schema

_MOST_LEVELS = 100
_AS_IT_IS, _ZERO = -1, -2


@dataclass(frozen=True)
class OneHot:
    """From the schema's matrix to what a user's network reads: the table's columns in their order.

    A category becomes one column for each of its commonest levels. A constant column stays as zeros, so
    that the pixels of an image keep their places.
    """

    sources: np.ndarray
    levels: np.ndarray

    @classmethod
    def of(cls, schema: Schema) -> "OneHot":
        parts = defaultdict(list, {name: [(0, _ZERO)] for name in schema.blank})
        for place, each in enumerate(schema.inputs):
            levels = range(min(each.levels, _MOST_LEVELS)) if each.kind == "code" else [_AS_IT_IS]
            parts[each.column] += [(place, level) for level in levels]
        return cls(*np.array([pair for name in schema.names for pair in parts[name]]).T)

    def __call__(self, matrix: np.ndarray) -> np.ndarray:
        wide = matrix.take(self.sources, axis=1)
        coded = self.levels != _AS_IT_IS
        wide[:, coded] = (wide[:, coded] == self.levels[coded]) & (self.levels[coded] != _ZERO)
        return wide


@dataclass(frozen=True)
class Expanded:
    """A matrix that is made one-hot a block at a time."""

    matrix: Any
    one_hot: OneHot

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), len(self.one_hot.sources)

    @property
    def on_disk(self) -> bool:
        return getattr(self.matrix, "on_disk", False)

    def __len__(self) -> int:
        return len(self.matrix)

    def __getitem__(self, rows: Any) -> np.ndarray:
        return self.one_hot(self.matrix[rows])


def _keras_weights(network: KerasNetwork, rng: np.random.Generator) -> list[np.ndarray]:
    return tensorflow_engine().initial_weights(network, int(rng.integers(2**31 - 1)))


def as_design(given: Any, width: int, n_classes: int) -> tuple[Any, Objective, Any]:
    """The network, what it is trained for, and how its first weights are drawn."""
    network: Any
    if isinstance(given, Sequential):
        shape = given.network.input_shape if given.network else ()
        network = DenseNetwork(shape if np.prod(shape) == width and shape else (width,), given.layers)
        network.check_runnable()
        draw, loss, optimizer = network.initial_weights, given.loss, given.optimizer
    elif isinstance(given, KerasNetwork) or callable(given):
        described = isinstance(given, KerasNetwork)
        network = given if described else tensorflow_engine().describe_keras(given, width, n_classes)
        draw, loss, optimizer = partial(_keras_weights, network), network.loss, network.optimizer
    else:
        raise InputError(
            f"`network` must be a `Sequential`, or a function that builds a Keras model, not {given!r}."
        )
    if np.prod(network.input_shape) != width or max(network.units, 2) != n_classes:
        raise InputError(
            f"`network` has {np.prod(network.input_shape):,} inputs and {network.units} output units, but "
            f"the table gives {width:,} inputs and {n_classes} classes. End it with a unit for each class."
        )
    usual = BinaryCrossentropy if network.units == 1 else SparseCategoricalCrossentropy
    loss = loss or usual(from_logits=True)
    loss.check_output(network.units, network.output_activation)
    return network, Objective(loss, optimizer or Adam()), draw
