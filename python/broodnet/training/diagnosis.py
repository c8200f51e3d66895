"""Judging what a fit left behind."""

from collections.abc import Callable

import numpy as np

from ..engines.protocol import Block
from ..errors import DivergenceError, warn
from ..network.dense import DenseNetwork
from .examples import ROW_SUM_TOLERANCE, class_codes
from .loop import Run, score

# Accuracy is first scored on this many rows. Only if that is poor are up to this many cells predicted.
_QUICK_CHECK_ROWS = 512
_FULL_CHECK_CELLS = 4_000_000
# A single epoch of fewer steps is a trial, or a turn of the user's own loop.
_LEAST_STEPS = 100
# Either shows learning: this lead in accuracy over the majority class, or this share of guessing's log loss.
_CLEAR_LEAD = 0.05
_GUESSING_SHARE = 0.97
# Floors that keep divisions and logarithms finite.
_LEAST_OUTPUT = 1e-7
_LEAST_PROBABILITY = 1e-12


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
    rows = examples.rows[:: len(examples.rows) // _QUICK_CHECK_ROWS + 1]
    majority = np.bincount(class_codes(examples.labels[rows])).max() / len(rows)
    if score(run.trainer, examples._replace(rows=rows), network.size).correct > majority + _CLEAR_LEAD:
        return
    # With a rare class a good network may never predict it, but its probabilities still beat guessing.
    # The fit's own loss can't tell, since it holds penalties and label smoothing.
    cells = len(examples.rows) * max(examples.x.shape[1], network.units)
    rows = examples.rows[:: cells // _FULL_CHECK_CELLS + 1]
    labels = examples.labels[rows]
    if labels.shape[1] > 1 and not np.allclose(labels.sum(axis=1), 1, atol=ROW_SUM_TOLERANCE):
        return  # several labels a row have no majority class
    codes = class_codes(labels)
    weights = examples.weights[rows].astype(float) if len(examples.weights) else np.ones(len(rows))
    shares = np.bincount(codes, weights) / (weights.sum() or 1)
    if np.count_nonzero(shares) < 2:
        return
    probabilities = _probabilities(predict(examples.x[rows].reshape(-1, *network.input_shape)), network)
    if _beats_guessing(probabilities, codes, weights, shares):
        return
    accuracy = np.mean(probabilities.argmax(1) == codes)
    warn(
        f"The network learned nothing: its training accuracy of {accuracy:.3f} is "
        f"no better than always guessing the majority class ({np.bincount(codes).max() / len(rows):.3f}). "
        f"Try a lower `learning_rate` than {run.learning_rate:g}, scaled inputs, or more `epochs`."
    )


def _probabilities(outputs: np.ndarray, network: DenseNetwork) -> np.ndarray:
    outputs = outputs.astype(float)
    linear = network.output_activation == "linear"
    if network.units == 1:
        outputs = np.hstack([np.zeros_like(outputs) if linear else 1 - outputs, outputs])
    if linear:
        outputs = np.exp(outputs - outputs.max(axis=1, keepdims=True))
    outputs = outputs.clip(_LEAST_OUTPUT)
    return outputs / outputs.sum(axis=1, keepdims=True)


def _beats_guessing(
    probabilities: np.ndarray, codes: np.ndarray, weights: np.ndarray, shares: np.ndarray
) -> bool:
    if np.average(probabilities.argmax(axis=1) == codes, weights=weights) > shares.max() + _CLEAR_LEAD:
        return True
    # Label smoothing and short fits leave the classes' levels off. Only what tells rows apart counts.
    shares = np.pad(shares, (0, probabilities.shape[1] - len(shares)))
    levelled = probabilities * shares / np.average(probabilities, axis=0, weights=weights)
    levelled /= levelled.sum(axis=1, keepdims=True)
    loss = _log_loss(levelled[np.arange(len(codes)), codes], weights)
    return loss < _GUESSING_SHARE * _log_loss(shares[codes], weights)


def _log_loss(given_to_truth: np.ndarray, weights: np.ndarray) -> float:
    return np.average(-np.log(given_to_truth.clip(_LEAST_PROBABILITY)), weights=weights)
