"""From one batch's logits and labels to its mean loss, and to what else `Totals` holds."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeAlias

import keras
import tensorflow as tf

from ...network.losses import (
    CategoricalCrossentropy,
    Crossentropy,
    LogLinkDeviance,
    Loss,
    SparseCategoricalCrossentropy,
)
from .models import Network
from .settings import keras_loss

# The mean loss, and the sums over the rows that come after it in `Totals`.
Measured: TypeAlias = tuple[tf.Tensor, list[tf.Tensor | float]]
Measure: TypeAlias = Callable[[tf.Tensor, tf.Tensor, tf.Tensor], Measured]


def measure_for(loss: Loss, network: Network) -> Measure:
    """A function of labels, logits and the rows' weights."""
    if isinstance(loss, LogLinkDeviance):
        return partial(_deviance, loss)
    if not isinstance(loss, Crossentropy):
        return partial(_errors, keras_loss(loss), network.output_activation)
    if isinstance(loss, SparseCategoricalCrossentropy):
        # Codes are made one-hot for counting hits, so the loss takes them in that form too.
        return partial(
            _on_codes, measure_for(CategoricalCrossentropy(**loss.options()), network), network.units
        )
    return partial(_hits, keras_loss(replace(loss, from_logits=True)), network.units)


def _on_codes(
    measure: Measure, units: int, codes: tf.Tensor, logits: tf.Tensor, weights: tf.Tensor
) -> Measured:
    return measure(tf.one_hot(tf.cast(codes[:, 0], tf.int32), units), logits, weights)


def _hits(loss: keras.Loss, units: int, labels: tf.Tensor, logits: tf.Tensor, weights: tf.Tensor) -> Measured:
    if units == 1:
        hits = tf.cast(logits > 0, tf.float32) == labels
    else:
        hits = tf.argmax(logits, 1) == tf.argmax(labels, 1)
    return loss(labels, logits, weights), [tf.reduce_sum(tf.cast(hits, tf.float64)), 0.0, 0.0]


def _errors(
    loss: keras.Loss, activation: str, targets: tf.Tensor, logits: tf.Tensor, weights: tf.Tensor
) -> Measured:
    outputs = keras.activations.get(activation)(logits)
    sizes = tf.cast(tf.abs(outputs - targets), tf.float64)
    absolute, squared = (tf.reduce_sum(tf.reduce_mean(each, 1)) for each in (sizes, sizes * sizes))
    return loss(targets, outputs, weights), [0.0, absolute, squared]


def _deviance(loss: LogLinkDeviance, targets: tf.Tensor, logits: tf.Tensor, weights: tf.Tensor) -> Measured:
    targets, logits, weights = (tf.cast(each, tf.float64) for each in (targets, logits, weights))
    deviances = loss.deviances(tf.experimental.numpy, targets, logits)
    return tf.cast(tf.reduce_mean(deviances * weights[:, None]), tf.float32), [0.0, 0.0, 0.0]
