"""Everything that is measured of a classifier on one set of rows."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ..aliases import Label, State
from ..data.labels import label_text
from ..data.values.keys import python_value
from ..errors import InputError
from ..public import public
from . import curves
from .auc import area_with_interval
from .calibration_line import LINE_TITLES, SHORT_TITLES, Estimate, Line, line_in_log_odds
from .class_report import ClassificationReport, report_on
from .confusion import ConfusionMatrix
from .counting import count_codes, occurring_classes
from .effective import Sampling
from .heading import heading
from .positive import usual_positive
from .rates import Rate, rates_of_calls
from .statistics import quadratic_kappa
from .tabular import score_frame, scores_in_html, subgroup_rows, text_table

if TYPE_CHECKING:
    import pandas as pd

# Classes count as unequal when the largest has this many times the rows of the smallest.
_UNEQUAL = 1.5
_TITLE_WIDTH = 23
_POSITIVE_RATES = ("sensitivity", "specificity", "precision")
TITLES = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "majority_baseline": "Guessing the majority",
    "log_loss": "Log loss",
    "brier": "Brier score",
    "roc_auc": "ROC AUC",
    "average_precision": "Average precision",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "precision": "Precision",
    **LINE_TITLES,
    "weighted_kappa": "Weighted kappa",
}


@public
class Evaluation:
    """Scores, tables and curves, each computed when first asked for. An undefined score is NaN.

    Parameters
    ----------
    truth : array-like of int
        Each row's true class, as a place in `classes`.
    probabilities : array-like of shape (n_rows, n_classes)
        A column for each of `classes`.
    predicted : array-like of int
        Each row's predicted class, as a place in `classes`.
    classes : array-like
        The labels.
    positive : int, default=None
        The place of the class that sensitivity and curves are about. Of two, by default 1, true or
        yes, and else the rarer.
    rows : str, default="rows"
        Which rows these are, such as "test rows".
    threshold : float, default=None
        The one that gave `predicted`, if any.
    weights : array-like, default=None
        How much each row counts in every score, table and curve. Each is above zero.
    groups : array-like of int, default=None
        Equal for rows that are not independent, such as one patient's. They widen the intervals.
    scope : str, default=""
        The kind of new row that these rows stand for, if they were held out in training.
    others : list of Evaluation, default=()
        The same model's scores for other kinds of new row.
    ranks : array-like of int, default=None
        For ordered classes, each one's step on their scale.

    Attributes
    ----------
    accuracy, balanced_accuracy, majority_baseline, log_loss, brier : float
        Scores over all classes.
    roc_auc, average_precision : float
        Of the positive class, or the mean over the classes.
    sensitivity, specificity, precision : float
        Of the positive class.
    calibration_slope, calibration_intercept : float
        In log odds, of the same probability as `calibration`. A slope below 1 says that the probabilities are
        too bold. The intercept holds the slope at 1, and is above 0 if they are too low on the whole.
    weighted_kappa : float
        Cohen's kappa with quadratic weights, for classes with `ranks`.
    estimates : dict
        Each score that applies, with its `value` and, if it has one, the `lower` and `upper` end of its 95%
        interval.
    subgroups : dict of str to Evaluation
        One for each value of `evaluate`'s `by`.
    rates : dict
        Accuracy, those three and `roc_auc`, each with a `value` and the `lower` and `upper` end of its 95%
        interval.
    accuracy_interval, roc_auc_interval : tuple of float
        Those ends.
    roc, precision_recall, calibration : list of dict, or dict
        The points of the curves.
    decision_curve : dict or None
        For each `threshold`, the `net_benefit` of acting on the rows whose probability of the positive class
        reaches it, and that of acting on all rows, `treat_all`.
    confusion : ConfusionMatrix
        The counts, with caret's statistics.
    report : ClassificationReport
        Precision, recall and F1 for each class.

    Examples
    --------
    >>> import broodnet as bn
    >>> scores = bn.Evaluation([0, 0, 1], [[0.9, 0.1], [0.4, 0.6], [0.2, 0.8]], [0, 1, 1], ["no", "yes"])
    >>> scores.sensitivity, scores.precision, scores.roc_auc
    (1.0, 0.5, 1.0)
    """

    # An evaluation that an earlier release pickled lacks these.
    ranks: np.ndarray | None = None
    subgroups: Mapping[str, "Evaluation"] = MappingProxyType({})
    weights: np.ndarray | None = None
    groups: np.ndarray | None = None
    scope = ""
    others: Sequence["Evaluation"] = ()

    def __init__(
        self,
        truth: ArrayLike,
        probabilities: ArrayLike,
        predicted: ArrayLike,
        classes: ArrayLike,
        positive: int | None = None,
        rows: str = "rows",
        threshold: float | None = None,
        *,
        weights: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        scope: str = "",
        others: Sequence["Evaluation"] = (),
        ranks: ArrayLike | None = None,
    ) -> None:
        self.truth, self.predicted = np.asarray(truth), np.asarray(predicted)
        self.probabilities, self.classes = np.asarray(probabilities), np.asarray(classes)
        self.rows, self.threshold = rows, threshold
        self.scope = scope
        self.others = others
        n, k = len(self.truth), len(self.classes)
        if not n:
            raise InputError("There are no rows with a label to evaluate on.")
        if self.probabilities.shape != (n, k):
            raise InputError(f"`probabilities` must have shape {(n, k)}, not {self.probabilities.shape}.")
        for name, codes in (("truth", self.truth), ("predicted", self.predicted)):
            if codes.shape != (n,) or codes.dtype.kind not in "iu" or codes.min() < 0 or codes.max() >= k:
                raise InputError(f"`{name}` must hold {n:,} integer codes from 0 to {k - 1}.")
        if positive is not None and positive not in range(k):
            raise InputError(f"`positive` must be a code from 0 to {k - 1}, not {positive!r}.")
        self.ranks = None if ranks is None else np.asarray(ranks)
        if self.ranks is not None and (self.ranks.shape != (k,) or self.ranks.dtype.kind not in "iuf"):
            raise InputError(f"`ranks` must hold a number for each of the {k:,} classes.")
        self.weights, self.groups = Sampling.checked(weights, groups, n)
        self._actual = np.bincount(self.truth, self.weights, k)
        self._hits = np.bincount(self.truth, self.sampling.weights_of(n) * (self.truth == self.predicted), k)
        if positive is None and k == 2:
            positive = usual_positive(self.classes.tolist(), self._actual.tolist())
        self.positive = None if positive is None else int(positive)

    @property
    def positive_class(self) -> Label | None:
        return None if self.positive is None else python_value(self.classes[self.positive])

    @property
    def sampling(self) -> Sampling:
        return Sampling(self.weights, self.groups)

    @property
    def rates(self) -> dict[str, Rate]:
        return self._shares | {"roc_auc": self._area}

    @property
    def accuracy(self) -> float:
        return float(self._hits.sum() / self._actual.sum())

    @property
    def accuracy_interval(self) -> tuple[float, float]:
        return self._shares["accuracy"].lower, self._shares["accuracy"].upper

    @property
    def sensitivity(self) -> float:
        return self._rate("sensitivity")

    @property
    def specificity(self) -> float:
        return self._rate("specificity")

    @property
    def precision(self) -> float:
        return self._rate("precision")

    @property
    def balanced_accuracy(self) -> float:
        """The mean sensitivity of the classes that occur."""
        occurs = self._actual > 0
        return float(np.mean(self._hits[occurs] / self._actual[occurs]))

    @property
    def majority_baseline(self) -> float:
        """The accuracy of always answering with the commonest class of these rows."""
        return float(self._actual.max() / self._actual.sum())

    @property
    def is_imbalanced(self) -> bool:
        return bool(self._actual.max() >= _UNEQUAL * self._actual[self._actual > 0].min())

    @cached_property
    def log_loss(self) -> float:
        return self._mean(self.row_losses) + 0.0

    @property
    def loss(self) -> float:
        return self.log_loss

    @property
    def predictions(self) -> np.ndarray:
        return self.probabilities

    @property
    def row_losses(self) -> np.ndarray:
        return -np.log(self._given_to_truth().clip(np.finfo(float).eps, 1))

    @cached_property
    def brier(self) -> float:
        """From 0 to 1 for two classes and from 0 to 2 for more, as in scikit-learn."""
        squares = np.einsum("ij,ij->i", self.probabilities, self.probabilities, dtype=float)
        total = max(self._mean(squares - 2 * self._given_to_truth() + 1), 0.0)
        return total / 2 if len(self.classes) == 2 else total

    @property
    def roc_auc(self) -> float:
        return _mean_area(self.roc)

    @property
    def roc_auc_interval(self) -> tuple[float, float]:
        return self._area.lower, self._area.upper

    @property
    def average_precision(self) -> float:
        return _mean_area(self.precision_recall)

    @cached_property
    def roc(self) -> list[State]:
        """The positive class's curve, or one for each class that occurs, against the rest."""
        return self._curves(curves.roc)

    @cached_property
    def precision_recall(self) -> list[State]:
        """Curves for the same classes as `roc`."""
        return self._curves(curves.precision_recall)

    @cached_property
    def calibration(self) -> State:
        """Of the positive class's probability, or without one, of each row's likeliest class."""
        return {"label": self.positive_class, **curves.calibration(*self._forecasts(), self.sampling)}

    @property
    def calibration_slope(self) -> float:
        return self._line.slope.value

    @property
    def calibration_intercept(self) -> float:
        return self._line.intercept.value

    @cached_property
    def decision_curve(self) -> State | None:
        if self.positive is None:
            return None
        return curves.decision(*self._forecasts(), self.sampling.weights_of(len(self.truth)))

    @property
    def weighted_kappa(self) -> float:
        return math.nan if self.ranks is None else quadratic_kappa(self._table, self.ranks)

    @property
    def estimates(self) -> dict[str, Estimate]:
        rates = {name: x for name, x in self.rates.items() if x.value is not None}
        found = {name: Estimate(getattr(self, name), x.lower, x.upper) for name, x in rates.items()}
        found |= self._line.estimates
        absent = [*(_POSITIVE_RATES if self.positive is None else ())]
        absent += ["weighted_kappa"] if self.ranks is None else []
        return {
            name: found.get(name) or Estimate(getattr(self, name)) for name in TITLES if name not in absent
        }

    @property
    def counts(self) -> dict[str, int]:
        if self.positive is None:
            return {"n_rows": len(self.truth)}
        return {"n_rows": len(self.truth), "n_positive": int(np.count_nonzero(self.truth == self.positive))}

    @property
    def subgroup_table(self) -> list[list[str]]:
        """The subgroups' main scores as text, under a header."""
        names = ["accuracy", "balanced_accuracy"]
        if self.positive is not None:
            names = ["roc_auc", "sensitivity", "specificity"]
        return subgroup_rows(self.subgroups, {name: TITLES[name] for name in names} | SHORT_TITLES)

    @cached_property
    def confusion(self) -> ConfusionMatrix:
        sampling = self.sampling
        count = None if sampling.is_simple else sampling.effective_count(self.truth == self.predicted)
        return ConfusionMatrix(self._table, self.classes, positive=self.positive_class, effective_rows=count)

    @cached_property
    def report(self) -> ClassificationReport:
        shown = occurring_classes(self._table)
        return report_on(self._table, shown, self.classes[shown].tolist())

    def to_dict(self) -> State:
        """The scores and the counts as data that JSON can hold.

        Returns
        -------
        dict
            With None for what is undefined.
        """
        curve = self.decision_curve
        scores = {name: getattr(self, name) for name in TITLES}
        return {
            "rows": self.rows,
            "n_rows": len(self.truth),
            "scope": self.scope or None,
            "weighted": self.weights is not None,
            "classes": [_json_label(label) for label in self.classes],
            "positive": _json_label(self.positive_class),
            "threshold": None if self.threshold is None else float(self.threshold),
            **{name: None if math.isnan(score) else score for name, score in scores.items()},
            "rates": {name: asdict(rate) for name, rate in self.rates.items()},
            "calibration_line": self._line.to_dict(),
            "decision_curve": curve and {name: points.tolist() for name, points in curve.items()},
            "confusion": {"rows": "predicted", "columns": "truth", "counts": self._table.tolist()},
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
        title = heading(len(self.truth), self.rows, self.sampling, self.scope)
        if self.positive is not None:
            n_positive = np.count_nonzero(self.truth == self.positive)
            title += f"\nPositive class: {label_text(self.positive_class)} ({n_positive:,} rows)"
            if self.threshold is not None:
                title += f", predicted from a probability of {self.threshold:.3g}"
        return title

    def __repr__(self) -> str:
        texts = {name: _score_text(each.value) for name, each in self.estimates.items()}
        texts |= {name: str(each) for name, each in self._line.estimates.items()}
        texts |= {name: str(rate) for name, rate in self.rates.items()}
        texts["accuracy"] += f"; always guessing the majority: {texts.pop('majority_baseline')}"
        if self.positive is None:
            texts["balanced_accuracy"] += " (mean sensitivity of the classes)"
        order = ["accuracy", "balanced_accuracy", *_POSITIVE_RATES, "roc_auc", "average_precision"]
        if self.is_imbalanced:  # accuracy would hide how a rare class fares
            lead = "balanced_accuracy" if self.positive is None else "sensitivity"
            order = [lead, "average_precision", "precision", "specificity", *order]
        order += ["weighted_kappa", "log_loss", "brier", *LINE_TITLES]
        lines = [
            f"  {TITLES[name]:<{_TITLE_WIDTH}}{texts[name]}" for name in dict.fromkeys(order) if name in texts
        ]
        for other in self.others:
            lines.append(f"For {other.scope}:")
            lines.append(f"  {'Accuracy':<{_TITLE_WIDTH}}{other.rates['accuracy']}")
            lines.append(f"  {'ROC AUC':<{_TITLE_WIDTH}}{other.rates['roc_auc']}")
        if self.subgroups:
            lines += ["", *text_table(self.subgroup_table)]
        return "\n".join([self._title, *lines])

    def _forecasts(self) -> tuple[np.ndarray, np.ndarray]:
        """Whether something happened, and the probability that it was given."""
        if self.positive is None:
            return self.probabilities.argmax(axis=1) == self.truth, self.probabilities.max(axis=1)
        return self.truth == self.positive, self.probabilities[:, self.positive]

    @cached_property
    def _line(self) -> Line:
        return line_in_log_odds(*self._forecasts(), self.sampling)

    @cached_property
    def _shares(self) -> dict[str, Rate]:
        all_rows = np.ones(len(self.truth), bool)
        shares = {"accuracy": Rate.among(self.truth == self.predicted, all_rows, self.sampling)}
        if self.positive is None:
            return shares
        return shares | rates_of_calls(
            self.truth == self.positive, self.predicted == self.positive, self.sampling
        )

    @cached_property
    def _area(self) -> Rate:
        codes = self._codes_with_curves()
        return area_with_interval(self.truth, self.probabilities, codes, self.sampling, bool(self.scope))

    @cached_property
    def _table(self) -> np.ndarray:
        return count_codes(self.truth, self.predicted, len(self.classes), self.weights)

    def _mean(self, values: np.ndarray) -> float:
        return float(np.average(values, weights=self.weights))

    def _rate(self, name: str) -> float:
        value = self._shares[name].value if name in self._shares else None
        return math.nan if value is None else value

    def _given_to_truth(self) -> np.ndarray:
        return self.probabilities[np.arange(len(self.truth)), self.truth].astype(float)

    def _codes_with_curves(self) -> list[int]:
        occurring = np.flatnonzero(self._actual).tolist()
        if len(occurring) < 2:
            return []
        return [code for code in occurring if self.positive in (None, code)]

    def _curves(self, draw: Callable[[np.ndarray, np.ndarray, np.ndarray | None], State]) -> list[State]:
        return [
            {
                "label": python_value(self.classes[code]),
                **draw(self.truth == code, self.probabilities[:, code], self.weights),
            }
            for code in self._codes_with_curves()
        ]


def reordered(found: Evaluation, order: Sequence[int], names: ArrayLike | None = None) -> Evaluation:
    """The same scores with the classes in this `order` of their codes, and perhaps under other `names`."""
    place = np.argsort(order)
    evaluation = Evaluation(
        place[found.truth],
        found.probabilities[:, order],
        place[found.predicted],
        np.asarray(found.classes if names is None else names)[list(order)],
        None if found.positive is None else place[found.positive],
        found.rows,
        found.threshold,
        weights=found.weights,
        groups=found.groups,
        scope=found.scope,
        others=[reordered(other, order, names) for other in found.others],
        ranks=None if found.ranks is None else found.ranks[list(order)],
    )
    evaluation.subgroups = {name: reordered(each, order, names) for name, each in found.subgroups.items()}
    return evaluation


def _mean_area(drawn: list[State]) -> float:
    return float(np.mean([curve["area"] for curve in drawn])) if drawn else math.nan


def _score_text(score: float) -> str:
    return "undefined" if math.isnan(score) else f"{score:.3f}"


def _json_label(label: Label | None) -> Label | None:
    label = python_value(label)
    is_number = isinstance(label, int | float) and math.isfinite(label)
    return label if label is None or is_number else str(label)
