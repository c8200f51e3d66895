"""Curves that judge probabilities, as dicts of arrays."""

import numpy as np

from ..aliases import State
from .effective import Sampling
from .rates import Rate

_CALIBRATION_BINS = 10


def roc(is_positive: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None) -> State:
    from sklearn.metrics import auc, roc_curve

    false_rate, true_rate, thresholds = roc_curve(is_positive, scores, sample_weight=weights)
    return {
        "false_positive_rate": false_rate,
        "sensitivity": true_rate,
        "threshold": thresholds,
        "area": float(auc(false_rate, true_rate)),
    }


def precision_recall(is_positive: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None) -> State:
    """Recall falls along the curve, and each precision holds down to the next recall."""
    from sklearn.metrics import precision_recall_curve

    precision, recall, thresholds = precision_recall_curve(
        is_positive, scores, sample_weight=weights, drop_intermediate=True
    )
    return {
        "recall": recall,
        "precision": precision,
        "threshold": np.append(thresholds, np.inf),
        "area": float(-(np.diff(recall) * precision[:-1]).sum()),
        "prevalence": float(np.average(is_positive, weights=weights)),
    }


def calibration(happened: np.ndarray, probabilities: np.ndarray, sampling: Sampling) -> State:
    """For each tenth of the probability scale that has rows: what was foretold, and what was seen."""
    bins = np.linspace(0, 1, _CALIBRATION_BINS + 1)[1:-1].searchsorted(probabilities)
    counts = np.bincount(bins)
    used = np.flatnonzero(counts)
    weights = sampling.weights_of(len(bins))
    seen = [Rate.among(happened, bins == each, sampling) for each in used]
    return {
        "predicted": np.bincount(bins, weights * probabilities)[used] / np.bincount(bins, weights)[used],
        "observed": np.array([rate.value for rate in seen]),
        "lower": np.array([rate.lower for rate in seen]),
        "upper": np.array([rate.upper for rate in seen]),
        "count": counts[used],
    }
