"""The `Crosses` layer in Keras' operations."""

from typing import TypeAlias

import keras
import numpy as np
import tensorflow as tf
from keras import ops

from ...network.crosses import CUT_FIELDS, Crosses
from ...network.initializers import Shape

# Variables in training, and arrays in an exported model.
Values: TypeAlias = keras.Variable | np.ndarray


def cells_of(x: keras.KerasTensor, layer: Crosses, cuts: Values) -> keras.KerasTensor:
    """For each example and cross, a row of `by_cell`'s table."""
    source, low, high, step, slope = ops.unstack(ops.reshape(cuts, (-1, len(CUT_FIELDS), 1)), axis=1)
    # Each cut is a row with an example in each column, so that picking moves whole rows.
    values = ops.take(ops.transpose(x), ops.cast(source[:, 0], "int32"), axis=0)
    is_inside = ops.logical_and(ops.greater(values, low), ops.less(values, high))
    terms = ops.multiply(ops.cast(is_inside, "float32"), ops.add(ops.multiply(values, slope), step))
    sums = ops.transpose(ops.sum(ops.reshape(terms, (layer.count, layer.depth, -1)), axis=1))
    firsts = np.arange(layer.count, dtype=np.int32) * layer.cells
    return ops.add(ops.mod(ops.cast(sums, "int32"), layer.cells), firsts)


def by_cell(table: Values, layer: Crosses) -> tf.Tensor:
    """With a row for each cell of each cross, and a column for each unit."""
    by_unit = ops.reshape(table, (layer.count, layer.units, layer.cells))
    return ops.reshape(ops.transpose(by_unit, (0, 2, 1)), (-1, layer.units))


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
        cells = cells_of(x, self.crosses, self.cuts)
        return ops.sum(ops.take(by_cell(self.table, self.crosses), cells, axis=0), axis=1)

    def compute_output_shape(self, shape: Shape) -> Shape:
        return (shape[0], self.crosses.units)
