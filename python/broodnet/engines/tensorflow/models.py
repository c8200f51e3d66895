"""Building the Keras model of a network."""

import copy
import math
import random
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from ...errors import InputError, SetupError
from ...network.crosses import Crosses
from ...network.dense import DenseNetwork
from ...network.encoding import Encoding
from ...network.keras_network import KerasNetwork
from .crosses import CrossesLayer, by_cell, cells_of
from .encoding import EncodingLayer, encode
from .settings import keras_layer

Network = DenseNetwork | KerasNetwork

if keras.backend.backend() != "tensorflow":
    raise SetupError(
        f"Keras is set to run on {keras.backend.backend()}, but broodnet needs it on TensorFlow. "
        "Set the environment variable KERAS_BACKEND to tensorflow, and start again."
    )

_OWN_LAYERS: dict[type, Callable[..., keras.Layer]] = {Crosses: CrossesLayer, Encoding: EncodingLayer}
_building = threading.RLock()


@contextmanager
def drawing_from(seed: int) -> Iterator[None]:
    """Keras seeds each new layer from `random`. Lend it a seed, and give the user's state back."""
    with _building:
        state = random.getstate()
        random.seed(seed)
        try:
            yield
        finally:
            random.setstate(state)


def build_model(network: Network, weights: list[np.ndarray], *, logits: bool, portable: bool = False) -> Any:
    """A model that is `portable` loads in plain Keras, at the price of a first layer that can't learn."""
    with drawing_from(0):
        if isinstance(network, KerasNetwork):
            model = _restore(network, logits)
        elif portable and isinstance(first := network.layers[0], Crosses | Encoding):
            inputs = keras.Input(network.input_shape, dtype="float32")
            if isinstance(first, Encoding):
                x, weights = encode(inputs, first, weights[0]), weights[1:]
            else:
                table, cuts, *rest = weights
                # As a layer, the table is saved among the weights, not as text in the configuration.
                embedding = keras.layers.Embedding(first.count * first.cells, first.units, dtype="float32")
                x = keras.ops.sum(embedding(cells_of(inputs, first, cuts)), axis=1)
                weights = [by_cell(table, first).numpy(), *rest]
            for layer in _layers(network, logits)[1:]:
                x = layer(x)
            model = keras.Model(inputs, x)
        else:
            model = keras.Sequential([keras.Input(network.input_shape), *_layers(network, logits)])
    assign_weights(model, weights)
    return model


def initial_weights(network: KerasNetwork, seed: int) -> list[np.ndarray]:
    """Weights from the network's own initializers, or its preset ones."""
    with drawing_from(int(seed)):
        drawn = read_weights(_restore(network, logits=False))
    return network.checked_weights([network.preset.get(place, array) for place, array in enumerate(drawn)])


def read_weights(model: Any) -> list[np.ndarray]:
    return [np.array(variable.numpy(), np.float32, ndmin=1) for variable in model.weights]


def assign_weights(model: Any, weights: list[np.ndarray]) -> None:
    for variable, array in zip(model.weights, weights, strict=True):
        variable.assign(array.reshape(variable.shape).astype(variable.dtype))
    # Normalization computes with copies of its weights.
    for layer in model._flatten_layers():
        if isinstance(layer, keras.layers.Normalization):
            layer.finalize_state()


def remove_output_activation(configuration: dict[str, Any]) -> str:
    """Make a model's configuration end at the logits, and return the activation that came after them."""
    last = configuration
    while last["class_name"] in ("Sequential", "Functional"):
        layers = last["config"]["layers"]
        if last["class_name"] == "Functional":
            name = keras.tree.flatten(last["config"]["output_layers"])[0]
            layers = [layer for layer in layers if layer["name"] == name]
        last = layers[-1]
    if (last["module"], last["class_name"]) == ("keras.layers", "Softmax"):
        last.update(class_name="Activation", config={"name": last["config"]["name"], "activation": "softmax"})
    activation = last["config"].get("activation")
    if activation not in ("sigmoid", "softmax"):
        return "linear"
    last["config"]["activation"] = "linear"
    return activation


def _layers(network: DenseNetwork, logits: bool) -> list[Any]:
    layers = []
    for layer in network.layers:
        # A user's names matter only in a model that they get to see.
        changes: dict[str, Any] = {"name": None} if logits else {}
        if logits and hasattr(layer, "activation"):
            changes["activation"] = network.activation_of(layer)
        layers.append(_OWN_LAYERS.get(type(layer), keras_layer)(layer, **changes))
    return layers


def _restore(network: KerasNetwork, logits: bool) -> Any:
    mismatch = "The Keras configuration does not fit the weights that are stored with it."
    # Layers that draw random numbers keep two more.
    allowance = 2 * network.size + 100_000

    def within_size(create: Any, **options: Any) -> Any:
        nonlocal allowance
        allowance -= math.prod(options.get("shape") or ())
        if allowance < 0:
            raise InputError(mismatch)
        return create(**options)

    configuration = copy.deepcopy(network.configuration)
    try:
        if logits:
            remove_output_activation(configuration)
        with tf.variable_creator_scope(within_size):
            model = keras.saving.deserialize_keras_object(configuration, safe_mode=True)
        shapes = [tuple(variable.shape) or (1,) for variable in model.weights]
        ends = model.input_shape[1:], model.output_shape[1:]
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        cause = str(error).rpartition("Exception encountered: ")[2][:300]
        raise InputError(f"Keras {keras.__version__} can't rebuild the `network`: {cause}") from error
    if shapes != [each.shape for each in network.weights] or ends != (network.input_shape, (network.units,)):
        raise InputError(mismatch)
    return model
