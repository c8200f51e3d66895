"""Counting cases between thresholds, block by block, for AUC, precision and recall."""

import numpy as np

from ..evaluation.auc import roc_area
from ..network.metrics import AUC, ConfusionMetric, Precision

_USUAL_THRESHOLD = 0.5


def activated(logits: np.ndarray, activation: str) -> np.ndarray:
    from scipy.special import expit, softmax

    if activation == "softmax":
        return softmax(logits, axis=1)
    return expit(logits) if activation == "sigmoid" else logits


class Counts:
    """One metric's negative and positive cases in each bin. Thresholds part the bins, which ascend."""

    def __init__(self, metric: ConfusionMetric) -> None:
        self.metric = metric
        self._n_bins = metric.num_thresholds - 1 if isinstance(metric, AUC) else 2
        self._counts = np.zeros(2 * self._n_bins, np.int64)

    def add(self, labels: np.ndarray, outputs: np.ndarray) -> None:
        metric = self.metric
        if isinstance(metric, AUC):
            chances = activated(outputs, "sigmoid") if metric.from_logits else outputs
            # `fmax` puts NaN into the first bin. The loss has it too, and reports it.
            bins = np.fmax(np.ceil(chances * self._n_bins) - 1, 0).astype(np.intp)
        else:
            if metric.class_id is not None:
                labels, outputs = labels[:, metric.class_id], outputs[:, metric.class_id]
            bins = outputs > (_USUAL_THRESHOLD if metric.thresholds is None else metric.thresholds)
        places = bins + self._n_bins * (labels != 0)
        self._counts += np.bincount(places.ravel(), minlength=len(self._counts))

    def take(self) -> float:
        """The metric over the cases that were added since the last time."""
        negatives, positives = self._counts.reshape(2, -1)
        self._counts = np.zeros_like(self._counts)
        if isinstance(self.metric, AUC):
            area = _roc_area if self.metric.curve == "ROC" else _precision_recall_area
            return area(negatives, positives) if positives.any() else 0.0
        found = positives[1]
        among = found + (negatives[1] if isinstance(self.metric, Precision) else positives[0])
        return float(found / among) if among else 0.0


def _roc_area(negatives: np.ndarray, positives: np.ndarray) -> float:
    """Each bin is one tied score, weighted by its cases."""
    if not negatives.any():
        return 0.0
    is_positive, scores = np.divmod(np.arange(2 * len(positives)), len(positives))
    return roc_area(is_positive.astype(bool), scores, np.concatenate([negatives, positives]))[0]


def _precision_recall_area(negatives: np.ndarray, positives: np.ndarray) -> float:
    """The integral of precision over recall, if each bin's positives are spread evenly through it."""
    filled = np.flatnonzero(negatives + positives)[::-1]
    gained = positives[filled]
    sizes = gained + negatives[filled]
    found_before = gained.cumsum() - gained
    called_before = sizes.cumsum() - sizes
    shares = gained / sizes
    # The first bin has nothing before it, and so no surplus for its logarithm to multiply.
    surplus = found_before - shares * called_before
    growth = np.log1p(sizes / np.maximum(called_before, 1))
    return float((shares * (gained + surplus * growth)).sum() / gained.sum())
