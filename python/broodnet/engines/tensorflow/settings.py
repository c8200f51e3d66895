"""Keras' counterparts of layers, losses and optimisers, which have the same names and options."""

from typing import Any

import keras

from ...errors import InputError
from ...network.layers import Layer
from ...network.losses import Loss, SparseCategoricalCrossentropy
from ...network.optimizers import Optimizer
from ...network.regularizers import L1L2


def keras_layer(layer: Layer, **changes: Any) -> Any:
    options = layer.options() | changes
    del options["input_shape"]
    for name, value in options.items():
        if isinstance(value, L1L2):
            options[name] = keras.regularizers.L1L2(**value.options())
        elif name.endswith("_initializer") and value in ("uniform", "normal"):
            options[name] = f"random_{value}"
    return getattr(keras.layers, type(layer).__name__)(**options, dtype="float32")


def keras_loss(loss: Loss) -> Any:
    options = loss.options()
    if isinstance(loss, SparseCategoricalCrossentropy) and options.pop("label_smoothing"):
        raise InputError(
            f'Keras has no `label_smoothing` for `loss` "{loss.name}". '
            'Compile with "categorical_crossentropy", or without smoothing.'
        )
    return getattr(keras.losses, type(loss).__name__)(**options)


def keras_optimizer(optimizer: Optimizer) -> Any:
    kind, options = type(optimizer).__name__, optimizer.options()
    if kind != "AdamW":
        options["weight_decay"] = optimizer.weight_decay or None
    return getattr(keras.optimizers, kind)(**options | {"learning_rate": float(optimizer.learning_rate)})
