"""Keras' counterparts of layers, losses and optimisers, which have the same names and options."""

from dataclasses import fields
from typing import Any

import keras

from ...network.initializers import Initializer
from ...network.layer import Layer
from ...network.losses import Loss
from ...network.metrics import Metric
from ...network.optimizers import Optimizer
from ...network.regularizers import L1L2


def keras_layer(layer: Layer, **changes: Any) -> Any:
    options = layer.options() | changes
    del options["input_shape"]
    for name, value in options.items():
        if isinstance(value, L1L2):
            options[name] = keras.regularizers.L1L2(**value.options())
        elif isinstance(value, Initializer):
            options[name] = getattr(keras.initializers, type(value).__name__)(**value.options())
        elif name.endswith("_initializer") and value in ("uniform", "normal"):
            options[name] = f"random_{value}"
    return getattr(keras.layers, type(layer).__name__)(**options, dtype="float32")


def keras_loss(loss: Loss) -> Any:
    return getattr(keras.losses, type(loss).__name__)(**loss.options())


def keras_metric(metric: Metric) -> "keras.Metric | str":
    if isinstance(metric, str):
        return metric
    return getattr(keras.metrics, type(metric).__name__)(**metric.options())


def keras_optimizer(optimizer: Optimizer, **changes: float) -> Any:
    kind, options = type(optimizer).__name__, optimizer.options()
    if kind != "AdamW":
        options["weight_decay"] = optimizer.weight_decay or None
    options["learning_rate"] = float(optimizer.learning_rate)
    if schedule := optimizer.schedule:
        options["learning_rate"] = getattr(keras.optimizers.schedules, type(schedule).__name__)(
            **schedule.options()
        )
    return getattr(keras.optimizers, kind)(**options | changes)


def own_options(kind: type, theirs: Any) -> dict[str, Any]:
    """The options of a Keras object that broodnet's class `kind` has too."""
    options = theirs.get_config()
    return {field.name: options[field.name] for field in fields(kind) if field.name in options}


def lost_option(theirs: Any, rebuilt: Any) -> str | None:
    """An option that did not survive the way to broodnet and back, which broodnet therefore lacks."""
    ours = rebuilt.get_config()
    for option, value in theirs.get_config().items():
        # The fit has the seed. Initialisers and penalties are looked at apart.
        apart = option in ("name", "seed", "kernel_regularizer", "bias_regularizer")
        if not (apart or option.endswith("_initializer")) and value != ours.get(option):
            return option
    return None
