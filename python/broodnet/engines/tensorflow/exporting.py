"""Handing a network over to Keras, as a model that loads without broodnet."""

import math
from collections.abc import Sequence
from typing import Any

import keras
import numpy as np

from ...aliases import PathLike
from ...errors import InputError
from ...network.losses import Loss
from ...network.optimizers import Optimizer, RMSprop
from ...writing import replacing
from .models import Network, build_model
from .settings import keras_loss, keras_optimizer


def to_keras(
    network: Network,
    weights: list[np.ndarray],
    loss: Loss | None = None,
    optimizer: Optimizer | None = None,
    metrics: Sequence[str] = (),
) -> Any:
    """A Keras model with the same predictions, compiled if there is a `loss`."""
    model = build_model(network, weights, logits=False, portable=True)
    if loss is not None:
        model.compile(
            keras_optimizer(optimizer or RMSprop()), keras_loss(loss), metrics=list(metrics) or None
        )
        # Keras warns when it loads an optimiser that was saved without its variables.
        model.optimizer.build(model.trainable_variables)
    return model


def blend_to_keras(
    members: Sequence[tuple[Network, list[np.ndarray]]], shares: Any, offsets: Any = 0.0
) -> Any:
    """One model for `softmax(sum(share * logits) + offsets)` on flat rows. A single logit z means (0, z)."""
    if not members:
        raise InputError("This model has no network to hand to Keras: it predicts the share of each class.")
    first = members[0][0]
    inputs, parts = keras.Input((math.prod(first.input_shape),), dtype="float32"), []
    rows = inputs if len(first.input_shape) == 1 else keras.layers.Reshape(first.input_shape)(inputs)
    for number, ((network, weights), share) in enumerate(zip(members, shares, strict=True), 1):
        member = build_model(network, weights, logits=True, portable=True)
        member.name = f"member_{number}"
        parts.append(keras.layers.Rescaling(float(share), dtype="float32")(member(rows)))
    logits = keras.layers.Add(dtype="float32")(parts) if len(parts) > 1 else parts[0]
    classes = max(first.units, 2)
    head = keras.layers.Dense(classes, "softmax", kernel_initializer="zeros", dtype="float32")
    outputs = head(logits)
    head.set_weights([np.eye(classes)[-first.units :], np.zeros(classes) + offsets])
    return keras.Model(inputs, outputs)


def with_classes_in(order: np.ndarray, blend: Any) -> Any:
    """Reorder the outputs of a model from `blend_to_keras`, in place."""
    head = blend.layers[-1]
    head.set_weights([array[..., order] for array in head.get_weights()])
    return blend


def save_keras(model: Any, path: PathLike) -> None:
    if not str(path).endswith(".keras") and _has_operations(model):
        raise InputError(f"Keras can't load this model back from an .h5 file. End {path} in .keras instead.")
    with replacing(path) as draft:
        model.save(draft)


def _has_operations(model: Any) -> bool:
    """Whether any step is a bare operation, which Keras writes to .h5 but does not read."""
    steps = getattr(model, "operations", None) or getattr(model, "layers", ())
    return any(not isinstance(step, keras.Layer) or _has_operations(step) for step in steps)
