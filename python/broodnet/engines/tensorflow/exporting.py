"""Handing a network over to Keras, as a model that loads without broodnet."""

import math
from collections.abc import Sequence
from typing import Any

import keras
import numpy as np

from ...aliases import PathLike
from ...errors import InputError
from ...network.final_form import PROBABILITIES, Amounts, FinalForm
from ...network.losses import Loss
from ...network.metrics import Metric
from ...network.optimizers import Optimizer, RMSprop
from ...writing import replacing
from .models import Network, build_model
from .settings import keras_loss, keras_metric, keras_optimizer


def to_keras(
    network: Network,
    weights: list[np.ndarray],
    loss: Loss | None = None,
    optimizer: Optimizer | None = None,
    metrics: Sequence[Metric] = (),
) -> Any:
    """A Keras model with the same predictions, compiled if there is a `loss`."""
    model = build_model(network, weights, logits=False, portable=True)
    if loss is not None:
        model.compile(
            keras_optimizer(optimizer or RMSprop()),
            keras_loss(loss),
            metrics=[*map(keras_metric, metrics)] or None,
        )
        # Keras warns when it loads an optimiser that was saved without its variables.
        model.optimizer.build(model.trainable_variables)
    return model


def blend_to_keras(
    members: Sequence[tuple[Network, list[np.ndarray]]],
    shares: Sequence[float],
    offsets: np.ndarray | float = 0.0,
    form: FinalForm = PROBABILITIES,
    ceilings: Sequence[float | None] = (),
) -> keras.Model:
    """One model for the final `form` of `sum(share * logits) + offsets`, on flat rows.

    A member with a ceiling gives the exponential of its logits, up to that.
    """
    if not members:
        constant = "one amount" if isinstance(form, Amounts) else "the share of each class"
        raise InputError(f"This model has no network to hand to Keras: it predicts {constant}.")
    first = members[0][0]
    inputs, parts = keras.Input((math.prod(first.input_shape),), dtype="float32"), []
    rows = inputs if len(first.input_shape) == 1 else keras.layers.Reshape(first.input_shape)(inputs)
    for number, ((network, weights), share) in enumerate(zip(members, shares, strict=True), 1):
        member = build_model(network, weights, logits=True, portable=True)
        member.name = f"member_{number}"
        outputs = member(rows)
        if ceilings and (ceiling := ceilings[number - 1]):
            outputs = keras.layers.Activation("exponential", dtype="float32")(outputs)
            outputs = keras.layers.ReLU(ceiling, dtype="float32")(outputs)
        parts.append(keras.layers.Rescaling(float(share), dtype="float32")(outputs))
    logits = keras.layers.Add(dtype="float32")(parts) if len(parts) > 1 else parts[0]
    if isinstance(form, Amounts):
        head = _head(logits, first.units, "linear", offsets)
        return keras.Model(inputs, _in_own_unit(head, form))
    return keras.Model(inputs, _head(logits, max(first.units, 2), "softmax", offsets))


def _head(
    logits: keras.KerasTensor, width: int, activation: str, offsets: np.ndarray | float
) -> keras.KerasTensor:
    """`activation(logits + offsets)`, with zeros before the logits if they are fewer than `width`."""
    head = keras.layers.Dense(width, activation, kernel_initializer="zeros", dtype="float32")
    outputs = head(logits)
    head.set_weights([np.eye(width)[-logits.shape[1] :], np.zeros(width) + offsets])
    return outputs


def _in_own_unit(values: keras.KerasTensor, form: Amounts) -> keras.KerasTensor:
    scale, shift = float(form.scale), float(form.shift)
    if form.lower_bound is None:
        return keras.layers.Rescaling(scale, shift, dtype="float32")(values)
    # Layers load from an .h5 file too, where a bare `maximum` would not.
    bound = float(form.lower_bound)
    excess = keras.layers.Rescaling(scale, shift - bound, dtype="float32")(values)
    return keras.layers.Rescaling(1.0, bound, dtype="float32")(keras.layers.ReLU(dtype="float32")(excess))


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
