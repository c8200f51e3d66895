"""The `Encoding` layer in Keras' operations."""

from typing import Any

import keras
import numpy as np
from keras import ops

from ...network.encoding import TERM, Encoding


def encode(x: Any, encoding: Encoding, weights: Any) -> Any:
    """`weights` is a variable in training, and an array in an exported model.

    Each term is a row with an example in each column, so that picking and summing move whole rows.
    """
    columns, starts = ops.transpose(x), encoding.weight_starts()[:-1].astype(np.int32)
    (width,), levels = encoding.output_shape(()), encoding.terms["levels"]
    sums = None
    for chosen, values_of in ((levels == 0, _ramps), (levels == 1, _flags), (levels > 1, _look_ups)):
        if chosen.any():
            terms = {name: encoding.terms[name][chosen, None] for name in TERM.names or ()}
            inputs = ops.take(columns, terms["source"][:, 0], axis=0)
            values = values_of(inputs, terms, weights, starts[chosen, None])
            part = ops.segment_sum(values, terms["target"][:, 0], num_segments=width)
            sums = part if sums is None else ops.add(sums, part)
    return ops.transpose(sums)


def _ramps(x: Any, terms: dict[str, np.ndarray], weights: Any, starts: np.ndarray) -> Any:
    line = ops.multiply(ops.subtract(x, terms["origin"]), terms["slope"])
    return ops.multiply(
        ops.minimum(ops.maximum(line, terms["low"]), terms["high"]), ops.take(weights, starts)
    )


def _flags(x: Any, terms: dict[str, np.ndarray], weights: Any, starts: np.ndarray) -> Any:
    return ops.multiply(ops.cast(ops.equal(x, terms["origin"]), "float32"), ops.take(weights, starts))


def _look_ups(x: Any, terms: dict[str, np.ndarray], weights: Any, starts: np.ndarray) -> Any:
    level = ops.subtract(x, terms["origin"])
    known = ops.logical_and(ops.greater(level, -1.0), ops.less(level, terms["levels"].astype(np.float32)))
    places = ops.add(ops.cast(ops.where(known, level, 0.0), "int32"), starts)
    return ops.multiply(ops.cast(known, "float32"), ops.take(weights, places))


class EncodingLayer(keras.layers.Layer):
    """The form that learns."""

    def __init__(self, encoding: Encoding, name: str | None = None) -> None:
        super().__init__(dtype="float32", name=name)
        self.encoding = encoding
        size = int(encoding.weight_starts()[-1])
        penalty = encoding.regularizer and keras.regularizers.L1L2(**encoding.regularizer.options())
        self.terms = self.add_weight(shape=(size,), initializer="ones", regularizer=penalty)

    def call(self, x: Any) -> Any:
        return encode(x, self.encoding, self.terms)

    def compute_output_shape(self, shape: Any) -> Any:
        return (shape[0], *self.encoding.output_shape(shape[1:]))
