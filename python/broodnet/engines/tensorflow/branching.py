"""One Keras model that gives each row to one of several."""

from collections.abc import Sequence

import keras


def with_branches(
    default: keras.Model, branches: Sequence[tuple[int, float, float, keras.Model]]
) -> keras.Model:
    """A row goes to the first model whose input in that place lies from low to high."""
    inputs = keras.Input(default.input_shape[1:], dtype="float32")
    outputs = default(inputs)
    for place, low, high, model in reversed(branches):
        value = inputs[:, place : place + 1]
        outputs = keras.ops.where(keras.ops.logical_and(value >= low, value <= high), model(inputs), outputs)
    return keras.Model(inputs, outputs)
