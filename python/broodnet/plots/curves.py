"""Curves of an evaluation."""

import math
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np

from ..aliases import State
from ..errors import InputError
from .canvas import COLOURS, GREY, about_class, axes, figure_of, legend, literal, shortened, tidy

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

    from .. import Evaluation


class _LineStyle(TypedDict):
    color: str
    linestyle: str
    linewidth: float


_SIZE = (4.8, 4.6)
_CHANCE: _LineStyle = {"color": GREY, "linestyle": "--", "linewidth": 1}
# Of more classes than there are colours, this many of the weakest are named.
_WEAKEST = 3
_MARGIN, _BEYOND, _BELOW_ZERO, _LEAST_GAIN = 0.04, 1.25, 0.2, 0.001


def plot_roc(evaluation: "Evaluation", ax: "Axes | None" = None) -> "Figure":
    """The ROC curve of the positive class, with the point in use; or of each class against the rest.

    Parameters
    ----------
    evaluation : Evaluation
        The result of a classifier's `evaluate`.
    ax : matplotlib.axes.Axes, default=None
        Where to draw. By default, in a new figure.

    Returns
    -------
    matplotlib.figure.Figure
        The figure that was drawn on.

    Examples
    --------
    >>> import broodnet as bn
    >>> train, test = bn.simulate_chicks()
    >>> model = bn.Classifier(random_state=0).fit(train, "breeds")
    >>> figure = bn.plot_roc(model.evaluate(test))
    >>> figure.axes[0].get_ylabel()
    'Sensitivity'
    """
    curves = _part(evaluation, "roc")
    ax = _unit_square(ax, "False positive rate (1 - specificity)", "Sensitivity")
    entries = _draw(ax, curves, "false_positive_rate", "sensitivity", "AUC", "default")
    entries.append((ax.plot([0, 1], [0, 1], **_CHANCE)[0], "Guessing"))
    entries += _point_in_use(ax, evaluation, 1 - evaluation.specificity, evaluation.sensitivity)
    legend(ax, *zip(*entries, strict=True), loc="lower right")
    return figure_of(ax)


def plot_precision_recall(evaluation: "Evaluation", ax: "Axes | None" = None) -> "Figure":
    """The precision-recall curve of the positive class, with the point in use; or of each class.

    Parameters
    ----------
    evaluation : Evaluation
        The result of a classifier's `evaluate`.
    ax : matplotlib.axes.Axes, default=None
        Where to draw. By default, in a new figure.

    Returns
    -------
    matplotlib.figure.Figure
        The figure that was drawn on.

    Examples
    --------
    >>> import broodnet as bn
    >>> train, test = bn.simulate_chicks()
    >>> model = bn.Classifier(random_state=0).fit(train, "breeds")
    >>> figure = bn.plot_precision_recall(model.evaluate(test))
    >>> figure.axes[0].get_ylabel()
    'Precision'
    """
    curves = _part(evaluation, "precision_recall")
    ax = _unit_square(ax, "Recall (sensitivity)", "Precision")
    entries = _draw(ax, curves, "recall", "precision", "AP", "steps-post")
    if len(curves) == 1:
        entries.append((ax.axhline(curves[0]["prevalence"], **_CHANCE), "Guessing"))
    entries += _point_in_use(ax, evaluation, evaluation.sensitivity, evaluation.precision)
    legend(
        ax,
        *zip(*entries, strict=True),
        loc="lower left" if evaluation.average_precision > 0.5 else "upper right",
    )
    return figure_of(ax)


def plot_calibration(evaluation: "Evaluation", ax: "Axes | None" = None) -> "Figure":
    """How often an outcome happened against the probability given to it, with 95% intervals.

    Each dot is a tenth of the rows, and the axes fit the dots.

    Parameters
    ----------
    evaluation : Evaluation
        The result of a classifier's `evaluate`.
    ax : matplotlib.axes.Axes, default=None
        Where to draw. By default, in a new figure.

    Returns
    -------
    matplotlib.figure.Figure
        The figure that was drawn on.

    Examples
    --------
    >>> import broodnet as bn
    >>> train, test = bn.simulate_chicks()
    >>> model = bn.Classifier(random_state=0).fit(train, "breeds")
    >>> figure = bn.plot_calibration(model.evaluate(test))
    >>> figure.axes[0].get_ylabel()
    'Share that is right'
    """
    bins = _part(evaluation, "calibration")
    if bins["label"] is None:
        ax = _unit_square(ax, "Probability of the likeliest class", "Share that is right")
    else:
        name = shortened(bins["label"])
        ax = _unit_square(
            ax, about_class("Probability of class", name), about_class("Share that is class", name)
        )
    limits = calibration_limits(bins)
    ax.set(xlim=limits, ylim=limits)
    (ideal,) = ax.plot([0, 1], [0, 1], **_CHANCE)
    bars = ax.vlines(bins["predicted"], bins["lower"], bins["upper"], color=COLOURS[0], alpha=0.35)
    (seen,) = ax.plot(bins["predicted"], bins["observed"], "o-", color=COLOURS[0], markersize=5)
    legend(ax, [seen, bars, ideal], ["Observed", "95% interval", "Perfectly calibrated"], loc="upper left")
    return figure_of(ax)


def calibration_limits(bins: State) -> tuple[float, float]:
    """Of both axes."""
    low = min(bins["predicted"].min(), bins["lower"].min())
    high = max(bins["predicted"].max(), bins["upper"].max())
    margin = (high - low) * _MARGIN
    return float(low - margin), float(high + margin)


def plot_decision_curve(evaluation: "Evaluation", ax: "Axes | None" = None) -> "Figure":
    """The net benefit of acting on the model at each threshold, beside acting on all rows and on none.

    Parameters
    ----------
    evaluation : Evaluation
        The result of `evaluate`, for a classifier with a positive class.
    ax : matplotlib.axes.Axes, default=None
        Where to draw. By default, in a new figure.

    Returns
    -------
    matplotlib.figure.Figure
        The figure that was drawn on.

    Examples
    --------
    >>> import broodnet as bn
    >>> train, _ = bn.simulate_chicks()
    >>> model = bn.Classifier(random_state=0, positive="b").fit(train, "breeds")
    >>> bn.plot_decision_curve(model.oof_).axes[0].get_ylabel()
    'Net benefit'
    """
    if getattr(evaluation, "decision_curve", ...) is None:
        raise InputError("A decision curve is about one class. Name it as `positive` in training.")
    curve = _part(evaluation, "decision_curve")
    ax = _unit_square(
        ax, about_class("Threshold for class", shortened(evaluation.positive_class)), "Net benefit"
    )
    across, up = decision_limits(curve)
    ax.set(xlim=across, ylim=up)
    (model,) = ax.plot(curve["threshold"], curve["net_benefit"], color=COLOURS[0], zorder=3)
    (everyone,) = ax.plot(curve["threshold"], curve["treat_all"], color=COLOURS[1], linewidth=1)
    lines = [model, everyone, ax.axhline(0, **_CHANCE)]
    legend(ax, lines, ["Act on the model", "Act on all", "Act on none"], loc="best")
    return figure_of(ax)


def decision_limits(curve: State) -> tuple[tuple[float, float], tuple[float, float]]:
    """Across and up: a little beyond the thresholds at which anything is gained."""
    gains = np.maximum(curve["net_benefit"], curve["treat_all"])
    top = max(float(gains.max()), _LEAST_GAIN)
    last = curve["threshold"][gains > _MARGIN * top].max(initial=curve["threshold"][0])
    return (0.0, min(1.0, _BEYOND * float(last))), (-_BELOW_ZERO * top, (1 + _MARGIN) * top)


def _part(evaluation: "Evaluation", name: str) -> Any:
    if not hasattr(evaluation, name):
        raise InputError("`evaluation` must be the result of a classifier's `evaluate`.")
    if not getattr(evaluation, name):
        raise InputError(
            "This curve needs rows both in and out of a class, and these rows have one kind only."
        )
    return getattr(evaluation, name)


def _unit_square(ax: "Axes | None", across: str, up: str) -> "Axes":
    ax = axes(ax, _SIZE)
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    ax.set_xlabel(across, **literal([across]))
    ax.set_ylabel(up, **literal([up]))
    tidy(ax)
    return ax


def _draw(
    ax: "Axes", curves: list[State], x: str, y: str, area: str, drawstyle: str
) -> "list[tuple[Line2D, str]]":
    """Draw the curves, and return a line and a text for each entry of the legend."""
    named, others = curves, []
    if len(curves) > len(COLOURS):
        ranked = sorted(curves, key=lambda curve: curve["area"])
        named, others = ranked[:_WEAKEST], ranked[_WEAKEST:]
    entries = []
    for curve, colour in zip(named, COLOURS, strict=False):
        (line,) = ax.plot(curve[x], curve[y], color=colour, drawstyle=drawstyle, zorder=3)
        entries.append((line, f"{shortened(curve['label'])} ({area} {curve['area']:.3f})"))
    for curve in others:
        (line,) = ax.plot(curve[x], curve[y], color="#B8B8B8", linewidth=0.7, drawstyle=drawstyle)
    if others:
        span = f"{others[0]['area']:.3f} to {others[-1]['area']:.3f}"
        entries.append((line, f"{len(others)} others ({area} {span})"))
    return entries


def _point_in_use(ax: "Axes", evaluation: "Evaluation", x: float, y: float) -> "list[tuple[Line2D, str]]":
    if evaluation.positive is None or math.isnan(y):
        return []
    text = "As predicted" if evaluation.threshold is None else f"Threshold {evaluation.threshold:.3g}"
    (point,) = ax.plot(x, y, "o", color=COLOURS[1], markeredgecolor="white", markersize=8, zorder=4)
    return [(point, text)]
