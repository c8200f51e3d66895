"""The tensorflow engine as the training loop sees it."""

import functools
import math
import threading
from collections.abc import Callable
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from ...network.dense import DenseNetwork
from ...network.losses import SparseCategoricalCrossentropy
from ..protocol import Block, Moments, Objective, Totals
from .measures import measure_for
from .models import Network, assign_weights, build_model, drawing_from, read_weights
from .optimizers import Optimizers

_SUMS = len(Totals._fields)
_KEPT_GRAPHS = 16


def _graph(function: Callable[..., Any], *specs: Any, xla: bool = False) -> Any:
    """Trace once, for any number of rows."""
    with drawing_from(0):
        return tf.function(function, autograph=False, jit_compile=xla).get_concrete_function(*specs)


def _forward_batch(network: Network) -> int:
    """Rows that pass together when nothing is learned. A convolution needs far more room for each."""
    return 2048 if isinstance(network, DenseNetwork) else 256


def _logits(model: Any, network: Network, x: Any, training: bool) -> Any:
    return tf.cast(model(tf.reshape(x, (-1, *network.input_shape)), training=training), tf.float32)


class _Forward:
    """One network's graph, which its predictors take turns on. Tracing takes far longer than a turn."""

    def __init__(self, network: Network, weights: list[np.ndarray]) -> None:
        self.weights = weights
        self.model = build_model(network, weights, logits=True)
        self.turn = threading.Lock()

        def forward(x: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            logits = _logits(self.model, network, x, training=False)
            return logits, keras.activations.get(network.output_activation)(logits)

        self.run = _graph(forward, tf.TensorSpec((None, math.prod(network.input_shape))))


@functools.lru_cache(_KEPT_GRAPHS)
def _shared_forward(network: DenseNetwork) -> _Forward:
    return _Forward(network, [np.ones(weight.shape, np.float32) for weight in network.weights])


class Predictor:
    def __init__(self, network: Network, weights: list[np.ndarray]) -> None:
        self._network = network
        self._weights = [array.copy() for array in weights]
        # A Keras layer may put a copy of its weights into the graph.
        is_shared = isinstance(network, DenseNetwork)
        self._forward = _shared_forward(network) if is_shared else _Forward(network, self._weights)

    def __call__(self, x: np.ndarray, activate: bool = True) -> np.ndarray:
        outputs, batch = np.empty((len(x), self._network.units), np.float32), _forward_batch(self._network)
        forward = self._forward
        with forward.turn:
            if forward.weights is not self._weights:
                assign_weights(forward.model, self._weights)
                forward.weights = self._weights
            for start in range(0, len(x), batch):
                outputs[start : start + batch] = forward.run(tf.constant(x[start : start + batch]))[activate]
        return outputs


class Trainer:
    """TensorFlow has one pool of threads for the whole process, so `threads` does not bind it."""

    def __init__(
        self, network: Network, weights: list[np.ndarray], objective: Objective, batch_size: int, threads: int
    ) -> None:
        self._network, self._batch_size = network, batch_size
        self._model = build_model(network, weights, logits=True)
        self._optimizers = Optimizers(self._model.weights, objective)
        self._generators = [each for each in self._model.variables if each.name == "seed_generator_state"]
        self.loss = objective.loss
        self.output_activation = network.output_activation
        self.logits = np.zeros((0, network.units), np.float32)
        self._keeps_logits = objective.keeps_logits
        self._measure_logits = measure_for(self.loss, network)
        label_width = 1 if isinstance(self.loss, SparseCategoricalCrossentropy) else network.units
        self._row_shapes = (math.prod(network.input_shape),), (label_width,), ()
        # XLA compiles anew for each shape, so a shorter block is padded to the longest so far, by batch size.
        self._most_steps: dict[int, int] = {}

    @property
    def steps(self) -> int:
        return self._optimizers.steps

    def train(self, block: Block, rates: np.ndarray, seed: int) -> Totals:
        whole, short = divmod(len(block.rows), self._batch_size)
        assert len(rates) == whole + bool(short)
        rng = np.random.default_rng([seed, self.steps if self._generators else 0])
        split, totals = whole * self._batch_size, np.zeros(_SUMS)
        logits = []
        for rows, paces in ((block.rows[:split], rates[:whole]), (block.rows[split:], rates[whole:])):
            if steps := len(paces):
                batches = rows.reshape(steps, -1)
                room = self._most_steps[batches.shape[1]] = max(
                    steps, self._most_steps.get(batches.shape[1], 0)
                )
                order = np.arange(room) % steps
                seeds = rng.integers(2**30, size=(len(self._generators), 2))
                pace = tf.constant(paces[order], tf.float32), tf.constant(steps), tf.constant(seeds)
                sums, kept = self._train(*_gather(block, batches[order]), *pace)
                totals += sums.numpy()
                logits.append(kept)
        if self._keeps_logits:
            # The steps that pad a block have no rows of their own.
            parts = zip(logits, filter(None, (split, short)), strict=True)
            self.logits = np.concatenate(
                [np.reshape(kept, (-1, self._network.units))[:count] for kept, count in parts]
            )
        return Totals(*totals.tolist())

    def score(self, block: Block) -> Totals:
        totals, batch = np.zeros(_SUMS), _forward_batch(self._network)
        logits = []
        for start in range(0, len(block.rows), batch):
            sums, kept = self._score(*_gather(block, block.rows[start : start + batch]))
            totals += sums.numpy()
            logits.append(kept)
        if self._keeps_logits:
            self.logits = np.concatenate(logits)
        return Totals(*totals.tolist())

    def _measure(
        self, x: Any, labels: Any, weights: Any, training: bool
    ) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        """One batch's mean loss, its totals and its logits."""
        logits = _logits(self._model, self._network, x, training)
        loss, sums = self._measure_logits(labels, logits, weights)
        loss += sum(tf.reduce_sum(each) for each in self._model.losses)
        summed = tf.cast(loss, tf.float64) * tf.cast(tf.shape(x)[0], tf.float64)
        return loss, tf.stack([summed, *sums]), logits

    @functools.cached_property
    def _score(self) -> Any:
        specs = [tf.TensorSpec((None, *shape)) for shape in self._row_shapes]
        return _graph(lambda x, labels, weights: self._measure(x, labels, weights, False)[1:], *specs)

    @functools.cached_property
    def _train(self) -> Any:
        def run(x: Any, labels: Any, weights: Any, rates: Any, steps: Any, seeds: Any) -> Any:
            def step(at: Any, totals: Any, kept: tf.Tensor) -> Any:
                batch = [tf.gather(each, at) for each in (x, labels, weights)]
                with tf.GradientTape() as tape:
                    loss, more, logits = self._measure(batch[0], batch[1], batch[2], training=True)
                self._optimizers.step(tape, loss, tf.gather(rates, at))
                if self._keeps_logits:
                    kept = tf.tensor_scatter_nd_update(kept, [[at]], logits[None])
                return at + 1, totals + more, kept

            for place, generator in enumerate(self._generators):
                generator.assign(tf.cast(seeds[place], generator.dtype))
            kept = tf.zeros(0)
            if self._keeps_logits:
                kept = tf.zeros((tf.shape(x)[0], tf.shape(x)[1], self._network.units))
            start = 0, tf.zeros(_SUMS, tf.float64), kept
            return tf.while_loop(lambda at, *_: at < steps, step, start, parallel_iterations=1)[1:]

        specs = [tf.TensorSpec((None, None, *shape)) for shape in self._row_shapes]
        specs += [tf.TensorSpec((None,)), tf.TensorSpec((), tf.int32), tf.TensorSpec((None, 2), tf.int64)]
        # Not every Keras layer runs under XLA, and on a CPU its convolutions are slower.
        return _graph(run, *specs, xla=isinstance(self._network, DenseNetwork))

    def get_weights(self) -> list[np.ndarray]:
        return read_weights(self._model)

    def set_weights(self, weights: list[np.ndarray]) -> None:
        assign_weights(self._model, weights)

    def get_moments(self) -> Moments:
        return self._optimizers.get_moments()

    def set_moments(self, moments: Moments) -> None:
        self._optimizers.set_moments(moments)


def _gather(block: Block, rows: np.ndarray) -> list[Any]:
    weights = block.weights[rows] if len(block.weights) else np.ones(rows.shape, np.float32)
    return [tf.constant(each) for each in (block.x[rows], block.labels[rows], weights)]
