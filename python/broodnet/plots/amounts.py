"""Predicted amounts against the true ones."""

from typing import TYPE_CHECKING

import numpy as np

from ..errors import InputError
from .canvas import COLOURS, GREY, axes, figure_of, tidy

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from .. import RegressionEvaluation

_SIZE = (5.2, 4.6)
_MOST_DOTS, _HEXAGONS = 2000, 45
_HIDDEN_SHARE = 0.001  # Of many rows, so few at each end may lie outside the picture.
_MOST_BINS, _ROWS_IN_A_BIN = 20, 30


def plot_predictions(evaluation: "RegressionEvaluation", ax: "Axes | None" = None) -> "Figure":
    """True amounts against the predicted ones, as dots or, for many rows, as shaded cells.

    Parameters
    ----------
    evaluation : RegressionEvaluation
        From a `Regressor`'s `evaluate` or `oof_`.
    ax : matplotlib.axes.Axes, default=None
        Where to draw. By default, in a new figure.

    Returns
    -------
    matplotlib.figure.Figure
        The figure that was drawn on.

    Examples
    --------
    >>> import broodnet as bn
    >>> bn.plot_predictions(bn.RegressionEvaluation([1, 2, 4], [1, 3, 3])).axes[0].get_ylabel()
    'True'
    """
    _check(evaluation)
    ax = axes(ax, _SIZE)
    _draw_rows(ax, evaluation, evaluation.truth, "True")
    middle = float(np.median(evaluation.predicted))
    ax.axline((middle, middle), slope=1, color=GREY, linestyle="--", linewidth=1)
    return figure_of(ax)


def plot_residuals(evaluation: "RegressionEvaluation", ax: "Axes | None" = None) -> "Figure":
    """The errors against the predicted amounts, with a line through their means.

    Parameters
    ----------
    evaluation : RegressionEvaluation
        From a `Regressor`'s `evaluate` or `oof_`.
    ax : matplotlib.axes.Axes, default=None
        Where to draw. By default, in a new figure.

    Returns
    -------
    matplotlib.figure.Figure
        The figure that was drawn on.

    Examples
    --------
    >>> import broodnet as bn
    >>> bn.plot_residuals(bn.RegressionEvaluation([1, 2, 4], [1, 3, 3])).axes[0].get_xlabel()
    'Predicted'
    """
    _check(evaluation)
    ax = axes(ax, _SIZE)
    _draw_rows(ax, evaluation, evaluation.residuals, "True less predicted")
    ax.axhline(0, color=GREY, linestyle="--", linewidth=1)
    return figure_of(ax)


def binned_means(evaluation: "RegressionEvaluation") -> tuple[np.ndarray, np.ndarray]:
    """The mean prediction and the mean truth, in equal bins of the rows by their prediction."""
    order = evaluation.predicted.argsort(kind="stable")
    bins = np.arange(len(order)) * int(np.clip(len(order) // _ROWS_IN_A_BIN, 1, _MOST_BINS)) // len(order)
    weights = evaluation.sampling.weights_of(len(order))[order]
    masses = np.bincount(bins, weights)
    predicted, truth = (
        np.bincount(bins, weights * x[order]) / masses for x in (evaluation.predicted, evaluation.truth)
    )
    return predicted, truth


def _draw_rows(ax: "Axes", evaluation: "RegressionEvaluation", heights: np.ndarray, title: str) -> None:
    predicted = evaluation.predicted
    if len(predicted) <= _MOST_DOTS:
        ax.scatter(
            predicted,
            heights,
            s=12,
            color=COLOURS[0],
            alpha=0.8 if len(heights) < 200 else 0.35,
            linewidths=0,
        )
    else:
        (left, right), (bottom, top) = _limits(predicted), _limits(heights)
        extent = left, right, bottom, top
        cells = ax.hexbin(
            predicted,
            heights,
            gridsize=_HEXAGONS,
            extent=extent,
            bins="log",
            mincnt=1,
            cmap="Blues",
            vmin=0.4,
            linewidths=0.1,
        )
        ax.figure.colorbar(cells, ax=ax, label="Rows", shrink=0.8, format="{x:,.0f}")
        n_outside = np.count_nonzero(
            (predicted < left) | (predicted > right) | (heights < bottom) | (heights > top)
        )
        if n_outside:
            ax.set_title(f"{n_outside:,} of {len(heights):,} rows lie outside", fontsize="small", loc="right")
    across, truth = binned_means(evaluation)
    if len(across) > 2:
        means = truth if heights is evaluation.truth else truth - across
        ax.plot(across, means, "o-", color=COLOURS[1], ms=3, linewidth=1.2, label="Mean of like predictions")
        ax.legend(fontsize="small", edgecolor="#D9D9D9", loc="upper left")
    ax.set(xlabel="Predicted", ylabel=title)
    ax.locator_params(axis="x", nbins=4)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter("{x:,.10g}")
    tidy(ax)


def _limits(values: np.ndarray) -> tuple[float, float]:
    """The range, unless a few far values would squeeze the rest into a corner."""
    low, high = np.quantile(values, [_HIDDEN_SHARE, 1 - _HIDDEN_SHARE])
    margin = (high - low) / 4 or 1
    return max(values.min(), low - margin) - margin / 20, min(values.max(), high + margin) + margin / 20


def _check(evaluation: object) -> None:
    if not hasattr(evaluation, "residuals"):
        raise InputError("`evaluation` must be a `Regressor`'s `oof_`, or the result of its `evaluate`.")
