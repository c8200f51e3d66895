"""Whether predictions are too high or too low on the whole, and too bold or too timid."""

import math
from typing import NamedTuple

import numpy as np

from .effective import NORMAL_95, Sampling

LINE_TITLES = {"calibration_slope": "Calibration slope", "calibration_intercept": "Calibration intercept"}
SHORT_TITLES = {"calibration_slope": "Slope", "calibration_intercept": "Intercept"}
_SUREST = 1e-12
_MOST_STEPS, _LEAST_STEP, _LEAST_INFORMATION = 100, 1e-10, 1e-12
_LONGEST_STEP = 2.0


class Estimate(NamedTuple):
    """A value and its 95% interval. All are NaN if the rows can't tell."""

    value: float = math.nan
    lower: float = math.nan
    upper: float = math.nan

    def to_dict(self) -> dict[str, float | None]:
        return {name: None if math.isnan(each) else each for name, each in self._asdict().items()}

    def __str__(self) -> str:
        return (
            "undefined" if math.isnan(self.value) else "{:.3f} (95% interval {:.3f} to {:.3f})".format(*self)
        )


class Line(NamedTuple):
    """The intercept is that of a line whose slope is held at 1: calibration in the large."""

    intercept: Estimate = Estimate()
    slope: Estimate = Estimate()

    @property
    def estimates(self) -> dict[str, Estimate]:
        return dict(zip(LINE_TITLES, (self.slope, self.intercept), strict=True))

    def to_dict(self) -> dict[str, dict[str, float | None]]:
        return {name: each.to_dict() for name, each in self._asdict().items()}


def line_in_log_odds(happened: np.ndarray, probabilities: np.ndarray, sampling: Sampling) -> Line:
    """Cox's logistic regression of the outcomes on the log odds that they were given."""
    if happened.all() or not happened.any():
        return Line()
    clipped = probabilities.astype(float).clip(_SUREST, 1 - _SUREST)
    odds = np.log(clipped / (1 - clipped))
    ones = np.ones(len(odds))
    intercept = _logistic(happened, ones[None], odds, sampling)
    # Where a cut parts the two kinds of row, the best slope is infinite.
    overlap = odds[happened].min() < odds[~happened].max() and odds[~happened].min() < odds[happened].max()
    return Line(
        intercept, _logistic(happened, np.array([ones, odds]), 0, sampling) if overlap else Estimate()
    )


def straight_line(truth: np.ndarray, predicted: np.ndarray, sampling: Sampling) -> Line:
    shares = sampling.weights_of(len(truth)) / sampling.weights_of(len(truth)).sum()
    residuals = truth - predicted
    bias = (shares * residuals).sum()
    intercept = _estimate(bias, shares * (residuals - bias), sampling)
    if not np.ptp(predicted):
        return Line(intercept)
    across, up = (values - (shares * values).sum() for values in (predicted, truth))
    leverage = shares * across / (shares * across**2).sum()
    slope = (leverage * up).sum()
    return Line(intercept, _estimate(slope, leverage * (up - slope * across), sampling))


def _logistic(
    happened: np.ndarray, terms: np.ndarray, offsets: np.ndarray | float, sampling: Sampling
) -> Estimate:
    """The factor of the last of the `terms`, by Newton's method. `einsum` keeps BLAS's threads out of it."""
    from scipy.special import expit

    weights = sampling.weights_of(len(happened)) / sampling.weights_of(len(happened)).sum()
    factors = np.zeros(len(terms))
    for _ in range(_MOST_STEPS):
        chances = expit(offsets + np.einsum("t,tr->r", factors, terms))
        scores = terms * (weights * (happened - chances))
        information = np.einsum("tr,ur->tu", terms * (weights * chances * (1 - chances)), terms)
        if np.linalg.det(information) < _LEAST_INFORMATION**2:
            break
        inverse = np.linalg.inv(information)
        step = inverse @ scores.sum(axis=1)
        length = np.abs(step).max()
        if length < _LEAST_STEP:
            return _estimate(factors[-1], np.einsum("t,tr->r", inverse[-1], scores), sampling)
        factors += step * min(1, max(_LONGEST_STEP, np.abs(factors).max() / 2) / length)
    return Estimate()


def _estimate(value: float, influences: np.ndarray, sampling: Sampling) -> Estimate:
    margin = NORMAL_95 * math.sqrt(sampling.variance(influences))
    return Estimate(float(value), float(value - margin), float(value + margin))
