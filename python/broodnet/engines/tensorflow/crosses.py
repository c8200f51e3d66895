"""The `Crosses` layer in Keras' operations."""

from typing import TypeAlias

import keras
import numpy as np
from keras import ops

from ...network.crosses import CUT_FIELDS, Crosses
from ...network.initializers import Shape

# Variables in training, and arrays in an exported model.
Values: TypeAlias = keras.Variable | np.ndarray


def look_up(x: keras.KerasTensor, layer: Crosses, table: Values, cuts: Values) -> keras.KerasTensor:
    """Each cut is a row with an example in each column, so that picking moves whole rows."""
    source, low, high, step, slope = ops.unstack(ops.reshape(cuts, (-1, len(CUT_FIELDS), 1)), axis=1)
    values = ops.take(ops.transpose(x), ops.cast(source[:, 0], "int32"), axis=0)
    is_inside = ops.logical_and(ops.greater(values, low), ops.less(values, high))
    terms = ops.where(is_inside, ops.add(ops.multiply(values, slope), step), 0.0)
    sums = ops.sum(ops.reshape(terms, (layer.count, layer.depth, -1)), axis=1)
    firsts = np.arange(layer.count, dtype=np.int32)[:, None] * layer.cells
    places = ops.add(ops.mod(ops.cast(sums, "int32"), layer.cells), firsts)
    return ops.sum(ops.take(ops.reshape(table, (-1, layer.units)), places, axis=0), axis=0)


class CrossesLayer(keras.layers.Layer):
    """The form that learns."""

    def __init__(self, crosses: Crosses, name: str | None = None) -> None:
        super().__init__(dtype="float32", name=name)
        self.crosses = crosses
        self.table, self.cuts = (
            self.add_weight(shape=weight.shape, initializer="zeros", trainable=weight.trainable)
            for weight in crosses.weights((1,))
        )

    def call(self, x: keras.KerasTensor) -> keras.KerasTensor:
        return look_up(x, self.crosses, self.table, self.cuts)

    def compute_output_shape(self, shape: Shape) -> Shape:
        return (shape[0], self.crosses.units)
