"""Pictures of what a model leans on."""

from typing import TYPE_CHECKING

import numpy as np

from ..arguments import whole_number
from ..errors import InputError
from .canvas import (
    COLOURS,
    GREY,
    MOST_BARS,
    about_class,
    axes,
    figure_of,
    legend,
    literal,
    named_rows,
    shortened,
    tidy,
)

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_PALE = "#B8B8B8"


def plot_importance(importance: "pd.DataFrame", ax: "Axes | None" = None, *, count: int = 20) -> "Figure":
    """A bar for each of the `count` most important columns, with its spread over the shuffles.

    Parameters
    ----------
    importance : pandas.DataFrame
        The result of `permutation_importance`.
    ax : matplotlib.axes.Axes, default=None
        Where to draw. By default, in a new figure.
    count : int, default=20
        How many columns to show, at most 200.

    Returns
    -------
    matplotlib.figure.Figure
        The figure that was drawn on.

    Examples
    --------
    >>> import broodnet as bn
    >>> train, test = bn.simulate_chicks()
    >>> model = bn.Classifier(random_state=0).fit(train, "breeds")
    >>> figure = bn.plot_importance(bn.permutation_importance(model, test), count=2)
    >>> figure.axes[0].get_title()
    'The 2 most important of 3 columns'
    """
    _check(importance, "importance", "permutation_importance", "column", "importance", "std")
    top = importance.nlargest(whole_number(count, "count", most=MOST_BARS), "importance")
    ax = named_rows(ax, [shortened(name) for name in top["column"]])
    ax.barh(range(len(top)), top["importance"], xerr=top["std"], height=0.7, color=COLOURS[0], ecolor=GREY)
    ax.set_xlabel(f"Rise in {importance.attrs.get('loss', 'loss')} when the column is shuffled")
    if len(top) < len(importance):
        ax.set_title(f"The {len(top)} most important of {len(importance):,} columns")
    return figure_of(ax)


def plot_drift(drift: "pd.DataFrame", ax: "Axes | None" = None, *, count: int = 20) -> "Figure":
    """A bar for each of the first `count` columns: how far its change moves the predictions.

    Parameters
    ----------
    drift : pandas.DataFrame
        The result of a model's `drift`.
    ax : matplotlib.axes.Axes, default=None
        Where to draw. By default, in a new figure.
    count : int, default=20
        How many columns to show, at most 200.

    Returns
    -------
    matplotlib.figure.Figure
        The figure that was drawn on.

    Examples
    --------
    >>> import broodnet as bn
    >>> train, test = bn.simulate_chicks()
    >>> model = bn.Classifier(random_state=0).fit(train, "breeds")
    >>> bn.plot_drift(model.drift(test)).axes[0].get_title()
    'Columns that have drifted: 0 of 3'
    """
    from matplotlib.patches import Patch

    _check(drift, "drift", "drift", "column", "effect", "drifted")
    top = drift.head(whole_number(count, "count", most=MOST_BARS))
    ax = named_rows(ax, [shortened(name) for name in top["column"]])
    ax.barh(range(len(top)), top["effect"], height=0.7, color=np.where(top["drifted"], COLOURS[1], _PALE))
    ax.set_xlabel("How far the column's change moves predictions")
    ax.set_title(f"Columns that have drifted: {drift['drifted'].sum():,} of {len(drift):,}")
    legend(ax, [Patch(color=COLOURS[1]), Patch(color=_PALE)], ["Drifted", "Slight, or chance"], loc="best")
    return figure_of(ax)


def plot_partial_dependence(dependence: "pd.DataFrame", ax: "Axes | None" = None) -> "Figure":
    """Lines over a number or a date, or dots for a category. Of many classes, those that move most.

    Parameters
    ----------
    dependence : pandas.DataFrame
        The result of `partial_dependence`.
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
    >>> figure = bn.plot_partial_dependence(bn.partial_dependence(model, test, "wing_length"))
    >>> figure.axes[0].get_xlabel()
    'wing_length'
    """
    from matplotlib import dates

    are_amounts = "prediction" in getattr(dependence, "columns", ())
    if are_amounts:
        dependence = dependence.assign(label="", probability=dependence["prediction"])
    _check(dependence, "dependence", "partial_dependence", "column", "value", "label", "probability")
    curves = [curve for _, curve in dependence.groupby("label", sort=False)]
    every_class = len(curves)
    if every_class > len(COLOURS):
        curves = sorted(curves, key=lambda curve: -np.ptp(curve["probability"]))[: len(COLOURS)]
    kind = dependence["value"].dtype.kind
    is_ordered = kind in "fiuM"  # numbers and dates
    column = shortened(dependence["column"].iloc[0])
    labels = [shortened(curve["label"].iloc[0]) for curve in curves]
    mean_title = (
        about_class("Mean probability of class", labels[0]) if every_class == 1 else "Mean probability"
    )
    if are_amounts:
        mean_title = "Mean prediction"
    if is_ordered:
        ax = axes(ax, (6, 3.8))
        across, up = column, mean_title
        ordered = [curve.sort_values("value") for curve in curves]
        points = [(curve["value"], curve["probability"], "o-") for curve in ordered]
        size = 3.5
    else:
        names = [shortened(value) for value in curves[0]["value"]]
        ax = axes(ax, (6, 1.6 + 0.3 * len(names)))
        across, up = mean_title, column
        ax.set_yticks(range(len(names)), names, **literal(names))
        ax.set_ylim(len(names) - 0.4, -0.6)
        points = [(curve["probability"], range(len(names)), "o") for curve in curves]
        size = 7
    lines = [ax.plot(*each, color=colour, ms=size)[0] for each, colour in zip(points, COLOURS, strict=False)]
    # From zero, so that a slight dependence looks slight.
    set_limits = ax.set_ylim if is_ordered else ax.set_xlim
    if not are_amounts:
        set_limits(0, min(1.02, 1.1 * dependence["probability"].max()))
    if kind == "M":
        ax.xaxis.set_major_formatter(dates.ConciseDateFormatter(ax.xaxis.get_major_locator()))
    ax.set_xlabel(across, **literal([across]))
    ax.set_ylabel(up, **literal([up]))
    if len(curves) < every_class:
        ax.set_title(f"The {len(curves)} of {every_class:,} classes that move most")
    if every_class > 1:
        legend(ax, lines, labels, loc="upper left", bbox_to_anchor=(1.01, 1))
    tidy(ax)
    return figure_of(ax)


def _check(frame: "pd.DataFrame", name: str, source: str, *columns: str) -> None:
    if not set(columns) <= set(getattr(frame, "columns", ())) or not len(frame):
        raise InputError(f"`{name}` must be the result of `{source}`, with at least one row.")
