"""Curves that judge probabilities, as dicts of arrays."""

import numpy as np

from ..aliases import State
from .statistics import exact_interval

_CALIBRATION_BINS = 10


def roc(is_positive: np.ndarray, scores: np.ndarray) -> State:
    from sklearn.metrics import auc, roc_curve

    false_rate, true_rate, thresholds = roc_curve(is_positive, scores)
    return {
        "false_positive_rate": false_rate,
        "sensitivity": true_rate,
        "threshold": thresholds,
        "area": float(auc(false_rate, true_rate)),
    }


def precision_recall(is_positive: np.ndarray, scores: np.ndarray) -> State:
    """Recall falls along the curve, and each precision holds down to the next recall."""
    from sklearn.metrics import precision_recall_curve

    precision, recall, thresholds = precision_recall_curve(is_positive, scores, drop_intermediate=True)
    return {
        "recall": recall,
        "precision": precision,
        "threshold": np.append(thresholds, np.inf),
        "area": float(-(np.diff(recall) * precision[:-1]).sum()),
        "prevalence": float(is_positive.mean()),
    }


def calibration(happened: np.ndarray, probabilities: np.ndarray) -> State:
    """For each tenth of the probability scale that has rows: what was foretold, and what was seen."""
    bins = np.linspace(0, 1, _CALIBRATION_BINS + 1)[1:-1].searchsorted(probabilities)
    used = np.bincount(bins) > 0
    count, hits, foretold = (np.bincount(bins, each)[used] for each in (None, happened, probabilities))
    lower, upper = np.transpose(list(map(exact_interval, hits, count)))
    return {
        "predicted": foretold / count,
        "observed": hits / count,
        "lower": lower,
        "upper": upper,
        "count": count,
    }
