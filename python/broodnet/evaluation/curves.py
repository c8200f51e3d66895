"""Curves that judge probabilities, as dicts of arrays."""

import numpy as np

from ..aliases import State
from .effective import Sampling
from .rates import Rate

_CALIBRATION_BINS = 10
_DECISION_THRESHOLDS = np.append(np.arange(1, 10) / 1000, np.arange(1, 100) / 100)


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
    """For each tenth of the rows by their probability: what was foretold, and what was seen.

    Equal probabilities share a bin, so there may be fewer.
    """
    weights = sampling.weights_of(len(happened))
    shares = np.arange(1, _CALIBRATION_BINS) / _CALIBRATION_BINS
    edges = np.quantile(probabilities, shares, weights=sampling.weights, method="inverted_cdf")
    bins = edges.searchsorted(probabilities)
    counts = np.bincount(bins)
    used = np.flatnonzero(counts)
    seen = [Rate.among(happened, bins == each, sampling) for each in used]
    return {
        "predicted": np.bincount(bins, weights * probabilities)[used] / np.bincount(bins, weights)[used],
        "observed": np.array([rate.value for rate in seen]),
        "lower": np.array([rate.lower for rate in seen]),
        "upper": np.array([rate.upper for rate in seen]),
        "count": counts[used],
    }


def decision(is_positive: np.ndarray, probabilities: np.ndarray, weights: np.ndarray) -> State:
    """Vickers and Elkin's net benefit: true alarms less false ones at the threshold's odds, for each row."""
    n_reached = _DECISION_THRESHOLDS.searchsorted(probabilities, "right")

    def share_called(rows: np.ndarray) -> np.ndarray:
        masses = np.bincount(n_reached, weights * rows, len(_DECISION_THRESHOLDS) + 1)
        return masses[::-1].cumsum()[::-1][1:] / weights.sum()

    odds = _DECISION_THRESHOLDS / (1 - _DECISION_THRESHOLDS)
    prevalence = np.average(is_positive, weights=weights)
    return {
        "threshold": _DECISION_THRESHOLDS.copy(),
        "net_benefit": share_called(is_positive) - odds * share_called(~is_positive),
        "treat_all": prevalence - odds * (1 - prevalence),
    }
