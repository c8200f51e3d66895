"""Training a user's own network in place of the default ones."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from ..columns.schema import Schema
from ..data.matrix import Matrix
from ..engines import tensorflow_engine
from ..engines.protocol import Objective
from ..ensemble.options import TrainingOptions
from ..ensemble.recipe import Recipe, chosen
from ..errors import InputError
from ..keras_api.sequential import Sequential
from ..network.dense import DenseNetwork
from ..network.keras_network import KerasNetwork
from ..network.kinds import Network
from ..network.losses import check_same_task
from ..network.optimizers import Adam
from ..network.rectifiers import ReLU
from ..tasks import Regression, Task

_MOST_LEVELS = 100
_AS_IT_IS, _ZERO = -1, -2
_USUAL_EPOCHS = 20
_KERAS_BATCH_SIZE = 32


@dataclass(frozen=True)
class OneHot:
    """From the schema's matrix to what a user's network reads: the table's columns in their order.

    A category becomes one column for each of its commonest levels. A constant column stays as zeros, so
    that the pixels of an image keep their places.
    """

    sources: np.ndarray
    levels: np.ndarray

    @classmethod
    def of(cls, schema: Schema) -> Self:
        parts = defaultdict(list, {name: [(0, _ZERO)] for name in schema.set_aside("constant", "empty")})
        for place, each in enumerate(schema.inputs):
            levels = range(min(each.levels, _MOST_LEVELS)) if each.kind in ("code", "key") else [_AS_IT_IS]
            parts[each.column] += [(place, level) for level in levels]
        return cls(
            *np.array([pair for name in schema.names for pair in parts[name]], np.intp).reshape(-1, 2).T
        )

    @property
    def width(self) -> int:
        return len(self.sources)

    @property
    def is_copied(self) -> np.ndarray:
        return self.levels == _AS_IT_IS

    def __call__(self, matrix: np.ndarray) -> np.ndarray:
        wide = matrix.take(self.sources, axis=1)
        is_code = ~self.is_copied
        levels = self.levels[is_code]
        wide[:, is_code] = (wide[:, is_code] == levels) & (levels != _ZERO)
        return wide


@dataclass(frozen=True)
class Expanded:
    """A matrix that is made one-hot a block at a time."""

    matrix: Matrix
    one_hot: OneHot

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.one_hot.width

    @property
    def on_disk(self) -> bool:
        return getattr(self.matrix, "on_disk", False)

    def __len__(self) -> int:
        return len(self.matrix)

    def __getitem__(self, rows: np.ndarray | slice) -> np.ndarray:
        return self.one_hot(self.matrix[rows])


def own_recipe(given: object, n_inputs: int, task: Task, options: TrainingOptions) -> Recipe:
    network = _network_of(given, n_inputs, task)
    if math.prod(network.input_shape) != n_inputs:
        raise InputError(
            f"`network` has {math.prod(network.input_shape):,} inputs, but the table gives {n_inputs:,}."
        )
    compiled = given if isinstance(given, Sequential) else network
    assert isinstance(compiled, Sequential | KerasNetwork)
    usual_loss = task.loss_for(network.units)
    loss = compiled.loss or usual_loss
    check_same_task(loss, usual_loss)
    loss.check_output(network.units, network.output_activation)
    if isinstance(task, Regression) and not _ends_linear(network):
        raise InputError("`network` learns the target centred and scaled, so it must end in one linear unit.")
    optimizer = compiled.optimizer or Adam()
    if optimizer.schedule:
        raise InputError("`network` is compiled with a schedule. Here its `learning_rate` must be a number.")
    optimizer = replace(
        optimizer,
        lr=None,
        learning_rate=chosen(options.learning_rate, optimizer.learning_rate),
        weight_decay=chosen(options.weight_decay, optimizer.weight_decay),
    )
    draw = network.initial_weights if isinstance(network, DenseNetwork) else partial(_keras_weights, network)
    epochs = chosen(options.epochs, _USUAL_EPOCHS)
    batch_size = chosen(options.batch_size, _KERAS_BATCH_SIZE)
    return Recipe("own", network, Objective(loss, optimizer), draw, epochs, batch_size)


def _ends_linear(network: Network) -> bool:
    if not isinstance(network, DenseNetwork):
        return network.output_activation == "linear"
    last = network.layers[-1]
    return not isinstance(last, ReLU) and getattr(last, "activation", None) in (None, "linear")


def _network_of(given: object, n_inputs: int, task: Task) -> Network:
    if isinstance(given, Sequential):
        shape = given.network.input_shape if given.network else ()
        network = DenseNetwork(shape if shape and math.prod(shape) == n_inputs else (n_inputs,), given.layers)
        network.check_runnable()
        return network
    if isinstance(given, KerasNetwork):
        return given
    if callable(given):
        return tensorflow_engine().describe_keras(given, n_inputs, task.width)
    raise InputError(
        f"`network` must be a `Sequential`, or a function that builds a Keras model, not {given!r}."
    )


def _keras_weights(network: KerasNetwork, rng: np.random.Generator) -> list[np.ndarray]:
    return tensorflow_engine().initial_weights(network, int(rng.integers(2**31 - 1)))
