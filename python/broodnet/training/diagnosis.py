"""Judging what a fit left behind."""

from collections.abc import Callable

import numpy as np

from ..engines.protocol import Block
from ..errors import DivergenceError, warn
from ..network.dense import DenseNetwork
from .examples import class_codes
from .loop import Run, score

_GLANCE_ROWS, _VERDICT_CELLS = 512, 4_000_000
# A single epoch of fewer steps is a trial, or a turn of the user's own loop.
_LEAST_STEPS = 100
# The lead in accuracy over the majority class, and the share of guessing's log loss, that show learning.
_CLEAR_LEAD, _GUESSING_SHARE = 0.05, 0.97


def check_finite(arrays: list[np.ndarray]) -> None:
    """Weights can overflow while the loss stays finite. They must reach neither the model nor a file."""
    if not all(np.isfinite(array).all() for array in arrays):
        raise DivergenceError(
            "Training diverged: the weights or their gradients overflowed. "
            "Scale the inputs, for example with `RangeScaler`, or lower `learning_rate`."
        )


def warn_if_unlearned(
    run: Run, examples: Block, network: DenseNetwork, predict: Callable[[np.ndarray], np.ndarray]
) -> None:
    """Warn if the network does no better on its training rows than the class shares alone would."""
    epochs = len(run.history.epoch)
    if epochs < 2 and epochs * run.history.params["steps"] < _LEAST_STEPS:
        return
    rows = examples.rows[:: len(examples.rows) // _GLANCE_ROWS + 1]
    majority = np.bincount(class_codes(examples.labels[rows])).max() / len(rows)
    if score(run.trainer, examples._replace(rows=rows), network.size).correct > majority + _CLEAR_LEAD:
        return
    # With a rare class a good network may never predict it, but its probabilities still beat guessing.
    # The fit's own loss can't tell, since it holds penalties and label smoothing.
    rows = examples.rows[
        :: len(examples.rows) * max(examples.x.shape[1], network.units) // _VERDICT_CELLS + 1
    ]
    labels = examples.labels[rows]
    if labels.shape[1] > 1 and not np.allclose(labels.sum(axis=1), 1, atol=0.01):
        return  # several labels a row have no majority class
    codes = class_codes(labels)
    weights = examples.weights[rows].astype(float) if len(examples.weights) else np.ones(len(rows))
    shares = np.bincount(codes, weights) / (weights.sum() or 1)
    if np.count_nonzero(shares) < 2:
        return
    chances = _probabilities(predict(examples.x[rows].reshape(-1, *network.input_shape)), network)
    if _beats_guessing(chances, codes, weights, shares):
        return
    warn(
        f"The network learned nothing: its training accuracy of {np.mean(chances.argmax(1) == codes):.3f} is "
        f"no better than always guessing the majority class ({np.bincount(codes).max() / len(rows):.3f}). "
        f"Try a lower `learning_rate` than {run.learning_rate:g}, scaled inputs, or more `epochs`."
    )


def _probabilities(outputs: np.ndarray, network: DenseNetwork) -> np.ndarray:
    outputs, linear = outputs.astype(float), network.output_activation == "linear"
    if network.units == 1:
        outputs = np.hstack([np.zeros_like(outputs) if linear else 1 - outputs, outputs])
    if linear:
        outputs = np.exp(outputs - outputs.max(axis=1, keepdims=True))
    outputs = outputs.clip(1e-7)
    return outputs / outputs.sum(axis=1, keepdims=True)


def _beats_guessing(chances: np.ndarray, codes: np.ndarray, weights: np.ndarray, shares: np.ndarray) -> bool:
    if np.average(chances.argmax(axis=1) == codes, weights=weights) > shares.max() + _CLEAR_LEAD:
        return True
    # Label smoothing and short fits leave the classes' levels off. Only what tells rows apart counts.
    shares = np.pad(shares, (0, chances.shape[1] - len(shares)))
    levelled = chances * shares / np.average(chances, axis=0, weights=weights)
    levelled /= levelled.sum(axis=1, keepdims=True)
    loss, guessing = (
        np.average(-np.log(given.clip(1e-12)), weights=weights)
        for given in (levelled[np.arange(len(codes)), codes], shares[codes])
    )
    return loss < _GUESSING_SHARE * guessing
