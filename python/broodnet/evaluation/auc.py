"""The uncertainty of the area under a ROC curve."""

import math
from collections.abc import Sequence

import numpy as np

from .effective import NORMAL_95, Sampling
from .rates import Rate

# Out of fold, each row also helped to score the others, which adds to the variance. Where the model has
# found next to nothing, it doubles it. That fades once the area is some standard errors above chance.
_LEAST_INFLATION, _MOST_INFLATION, _WEAK_SIGNAL = 1.2, 2.0, 4.0
# The whole ensemble tends to beat members that lacked a fold, so the interval reaches further up.
_UPWARD_REACH = 1.3


def area_with_interval(
    truth: np.ndarray, probabilities: np.ndarray, codes: Sequence[int], sampling: Sampling, is_held_out: bool
) -> Rate:
    """The mean area of the classes `codes`, each against the rest, with DeLong's interval in log odds."""
    if not codes:
        return Rate(None, 0.0, 1.0)
    weights = sampling.weights_of(len(truth))
    area = 0.0
    influences = np.zeros(len(truth))
    for code in codes:
        own_area, own_influences = roc_area(truth == code, probabilities[:, code], weights)
        area += own_area / len(codes)
        influences += own_influences / len(codes)
    variance = sampling.variance(influences)
    if variance < np.finfo(float).eps ** 2 or not 0 < area < 1:
        return _without_spread(min(area, 1.0), truth, codes, sampling)
    if is_held_out:
        lead = max(area - 0.5, 0) / math.sqrt(variance)
        variance *= _LEAST_INFLATION + (_MOST_INFLATION - _LEAST_INFLATION) / (1 + (lead / _WEAK_SIGNAL) ** 2)
    from scipy.special import expit, logit

    margin = NORMAL_95 * math.sqrt(variance) / (area * (1 - area))
    upward = margin * _UPWARD_REACH if is_held_out else margin
    return Rate(area, float(expit(logit(area) - margin)), float(expit(logit(area) + upward)))


def roc_area(is_positive: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> tuple[float, np.ndarray]:
    """The area, and each row's influence on it."""
    _, rank = np.unique(scores, return_inverse=True)
    shares = weights / np.bincount(is_positive, weights)[is_positive.astype(np.intp)]
    positives = np.bincount(rank, shares * is_positive)
    negatives = np.bincount(rank, shares * ~is_positive)
    negatives_below = negatives.cumsum() - negatives / 2
    positives_above = 1 - positives.cumsum() + positives / 2
    area = float((positives * negatives_below).sum())
    rightly_ordered = np.where(is_positive, negatives_below[rank], positives_above[rank])
    return area, shares * (rightly_ordered - area)


def _without_spread(area: float, truth: np.ndarray, codes: Sequence[int], sampling: Sampling) -> Rate:
    """Perfect or constant scores show no spread. The smaller side's rows then count as so many pairs."""
    sides = [is_side for code in codes for is_side in (truth == code, truth != code)]
    n_pairs = min(sampling.take(is_side).effective_count(is_side[is_side]) for is_side in sides)
    return Rate.of(area * n_pairs, n_pairs)
