"""Whether a network predicts classes better than their shares alone do."""

import numpy as np

from ...engines.protocol import Totals
from ...network.dense import DenseNetwork
from ..examples import ROW_SUM_TOLERANCE, class_codes

# Either shows learning: this lead in accuracy over the majority class, or this share of guessing's log loss.
_CLEAR_LEAD = 0.05
_GUESSING_SHARE = 0.97
# Floors that keep divisions and logarithms finite.
_LEAST_OUTPUT = 1e-7
_LEAST_PROBABILITY = 1e-12


def is_clearly_ahead(means: Totals, labels: np.ndarray) -> bool:
    majority = np.bincount(class_codes(labels)).max() / len(labels)
    return means.correct > majority + _CLEAR_LEAD


def finding(
    network: DenseNetwork, labels: np.ndarray, outputs: np.ndarray, weights: np.ndarray
) -> str | None:
    """What to tell the user, if the network has not learned."""
    if labels.shape[1] > 1 and not np.allclose(labels.sum(axis=1), 1, atol=ROW_SUM_TOLERANCE):
        return None  # several labels a row have no majority class
    codes = class_codes(labels)
    shares = np.bincount(codes, weights) / weights.sum()
    if np.count_nonzero(shares) < 2:
        return None
    # With a rare class a good network may never predict it, but its probabilities still beat guessing.
    probabilities = _probabilities(outputs, network)
    if _beats_guessing(probabilities, codes, weights, shares):
        return None
    accuracy = np.mean(probabilities.argmax(1) == codes)
    return (
        f"The network learned nothing: its training accuracy of {accuracy:.3f} is "
        f"no better than always guessing the majority class ({np.bincount(codes).max() / len(codes):.3f})."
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
