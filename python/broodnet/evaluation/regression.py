"""Everything that is measured of predicted amounts on one set of rows."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ..aliases import State
from ..errors import InputError
from ..public import public
from .calibration_line import LINE_TITLES, SHORT_TITLES, Estimate, straight_line
from .effective import NORMAL_95, Sampling
from .heading import heading
from .tabular import score_frame, scores_in_html, subgroup_rows, text_table

if TYPE_CHECKING:
    import pandas as pd

NAMES = {"rmse": "RMSE", "mae": "MAE", "r2": "R\u00b2", "rsq": "Squared correlation"}
TITLES = NAMES | {"mean_baseline": "RMSE of guessing the mean"} | LINE_TITLES


@public
class RegressionEvaluation:
    """How close predicted amounts are to the true ones. An undefined score is NaN.

    Parameters
    ----------
    truth : array-like of float
        Each row's true amount.
    predicted : array-like of float
        Its prediction.
    rows : str, default="rows"
        Which rows these are, such as "test rows".
    weights : array-like, default=None
        How much each row counts. Each is above zero.
    groups : array-like of int, default=None
        Equal for rows that are not independent, such as one patient's. They widen the intervals.
    scope : str, default=""
        The kind of new row that these rows stand for, if they were held out in training.
    others : list of RegressionEvaluation, default=()
        The same model's scores for other kinds of new row.

    Attributes
    ----------
    rmse, mae : float
        The root of the mean squared error, and the mean absolute error.
    r2 : float
        The share of the variance that is explained: scikit-learn's `r2_score` and yardstick's `rsq_trad`.
    rsq : float
        The squared correlation, which is blind to bias: caret's `Rsquared` and yardstick's `rsq`.
    mean_baseline : float
        The RMSE of always answering with the mean of these rows.
    calibration_slope, calibration_intercept : float
        The slope of the truth on the predictions, which is ideally 1; and the mean of `residuals`.
    intervals : dict
        The lower and upper end of the 95% interval of `rmse`, `mae`, `r2`, `rsq` and those two.
    estimates : dict
        Each score's `value`, with those ends as `lower` and `upper`.
    subgroups : dict of str to RegressionEvaluation
        One for each value of `evaluate`'s `by`.
    residuals : ndarray
        The truth less the prediction.

    Examples
    --------
    >>> import broodnet as bn
    >>> scores = bn.RegressionEvaluation([1, 2, 3, 6], [2, 1, 4, 5])
    >>> scores.rmse, round(scores.r2, 3)
    (1.0, 0.714)
    """

    subgroups: Mapping[str, "RegressionEvaluation"] = MappingProxyType({})

    def __init__(
        self,
        truth: ArrayLike,
        predicted: ArrayLike,
        rows: str = "rows",
        *,
        weights: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        scope: str = "",
        others: Sequence["RegressionEvaluation"] = (),
    ) -> None:
        self.truth = np.asarray(truth, float)
        self.predicted = np.asarray(predicted, float)
        if not self.truth.size:
            raise InputError("There are no rows with a target to evaluate on.")
        if self.truth.ndim != 1 or self.predicted.shape != self.truth.shape:
            raise InputError("`truth` and `predicted` must each hold one number for every row.")
        self.sampling = Sampling.checked(weights, groups, len(self.truth))
        self.weights, self.groups = self.sampling
        self.rows = rows
        self.scope = scope
        self.others = others

    @property
    def predictions(self) -> np.ndarray:
        return self.predicted[:, None]

    @property
    def residuals(self) -> np.ndarray:
        return self.truth - self.predicted

    @property
    def row_losses(self) -> np.ndarray:
        return self.residuals**2

    @property
    def loss(self) -> float:
        return self._mean(self.row_losses)

    @property
    def rmse(self) -> float:
        return math.sqrt(self.loss)

    @property
    def mae(self) -> float:
        return self._mean(np.abs(self.residuals))

    @property
    def mean_baseline(self) -> float:
        return math.sqrt(self._mean(self._centred(self.truth) ** 2))

    @property
    def r2(self) -> float:
        return self._explained(self.residuals)

    @property
    def rsq(self) -> float:
        return self._explained(self._residuals_of_a_line) if np.ptp(self.predicted) else math.nan

    @property
    def calibration_slope(self) -> float:
        return self._calibration["calibration_slope"].value

    @property
    def calibration_intercept(self) -> float:
        return self._calibration["calibration_intercept"].value

    @property
    def estimates(self) -> dict[str, Estimate]:
        return {name: Estimate(getattr(self, name), *self.intervals.get(name, ())) for name in TITLES}

    @property
    def counts(self) -> dict[str, int]:
        return {"n_rows": len(self.truth)}

    @property
    def subgroup_table(self) -> list[list[str]]:
        """The subgroups' main scores as text, under a header."""
        return subgroup_rows(
            self.subgroups, {name: NAMES[name] for name in ("rmse", "mae", "r2")} | SHORT_TITLES
        )

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        return self._intervals | {name: (each.lower, each.upper) for name, each in self._calibration.items()}

    @cached_property
    def _calibration(self) -> dict[str, Estimate]:
        return straight_line(self.truth, self.predicted, self.sampling).estimates

    @cached_property
    def _intervals(self) -> dict[str, tuple[float, float]]:
        """By the delta method, on a log scale."""
        low, high = self._interval(self.row_losses)
        intervals = {"rmse": (math.sqrt(low), math.sqrt(high)), "mae": self._interval(np.abs(self.residuals))}
        for name, residuals in (("r2", self.residuals), ("rsq", self._residuals_of_a_line)):
            low, high = self._interval(residuals**2, self._centred(self.truth) ** 2)
            is_defined = not math.isnan(getattr(self, name))
            floor = 0 if name == "rsq" else -math.inf
            intervals[name] = (max(1 - high, floor), 1 - low) if is_defined else (math.nan, math.nan)
        return intervals

    def to_dict(self) -> State:
        """The scores as data that JSON can hold.

        Returns
        -------
        dict
            With None for what is undefined.
        """
        return {
            "rows": self.rows,
            "n_rows": len(self.truth),
            "scope": self.scope or None,
            "weighted": self.weights is not None,
            **{name: _or_none(getattr(self, name)) for name in TITLES},
            "intervals": {name: list(map(_or_none, ends)) for name, ends in self.intervals.items()},
            "others": [other.to_dict() for other in self.others],
            "subgroups": {name: each.to_dict() for name, each in self.subgroups.items()},
        }

    def to_frame(self) -> "pd.DataFrame":
        """The scores as a table.

        Returns
        -------
        pandas.DataFrame
            One row. With `subgroups`, a row for each follows it, and the first column names them.
        """
        return score_frame(self, self.subgroups)

    def _repr_html_(self) -> str:
        return scores_in_html(self._title, self, TITLES, self.subgroup_table)

    @property
    def _title(self) -> str:
        return heading(len(self.truth), self.rows, self.sampling, self.scope)

    def __repr__(self) -> str:
        lines = [self._title, *map(self._line, NAMES | LINE_TITLES)]
        lines[1] += f"; always guessing the mean: {amount_text(self.mean_baseline)}"
        for other in self.others:
            lines += [f"For {other.scope}:", other._line("rmse"), other._line("r2")]
        if self.subgroups:
            lines += ["", *text_table(self.subgroup_table)]
        return "\n".join(lines)

    def _line(self, name: str) -> str:
        value = getattr(self, name)
        text = amount_text if name in ("rmse", "mae", "calibration_intercept") else "{:.3f}".format
        low, high = map(text, self.intervals[name])
        figures = "undefined" if math.isnan(value) else f"{text(value)} (95% interval {low} to {high})"
        return f"  {TITLES[name]:<23}{figures}"

    def _mean(self, values: np.ndarray) -> float:
        return float(np.average(values, weights=self.weights))

    def _centred(self, values: np.ndarray) -> np.ndarray:
        return values - self._mean(values) if np.ptp(values) else np.zeros(len(values))

    def _explained(self, residuals: np.ndarray) -> float:
        variance = self.mean_baseline**2
        return 1 - self._mean(residuals**2) / variance if variance else math.nan

    @property
    def _residuals_of_a_line(self) -> np.ndarray:
        """After the best straight line through the predictions."""
        truth = self._centred(self.truth)
        predicted = self._centred(self.predicted)
        return truth - predicted * self._mean(truth * predicted) / (self._mean(predicted**2) or 1)

    def _interval(self, values: np.ndarray, divisors: np.ndarray | None = None) -> tuple[float, float]:
        """Of the mean of `values`, over that of `divisors`."""
        divisors = np.ones(len(values)) if divisors is None else divisors
        mean, divisor = self._mean(values), self._mean(divisors)
        if not (mean and divisor) or len(values) < 2:
            return (0.0, 0.0) if divisor and not mean else (math.nan, math.nan)
        weights = self.sampling.weights_of(len(values))
        influences = weights / weights.sum() * (values / mean - divisors / divisor)
        factor = math.exp(NORMAL_95 * math.sqrt(self.sampling.variance(influences)))
        return mean / divisor / factor, mean / divisor * factor


def amount_text(amount: float) -> str:
    """Four significant digits, and whole numbers in full."""
    return f"{amount:,.0f}" if 1000 <= abs(amount) < 1e15 else f"{amount:.4g}"


def _or_none(score: float) -> float | None:
    return score if math.isfinite(score) else None
