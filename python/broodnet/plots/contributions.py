"""Pictures of what each column adds to predictions."""

from typing import TYPE_CHECKING

import numpy as np

from ..aliases import TableLike
from ..arguments import whole_number
from ..errors import InputError
from .canvas import COLOURS, GREY, MOST_BARS, figure_of, literal, named_rows
from .shapes import Swarm, Waterfall, cells_by_name, swarm, waterfall

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from ..data.table import Table

_WIDTH, _ROOM_FOR_TEXT = 7, 0.18


def plot_contributions(
    contributions: "pd.DataFrame",
    X: "TableLike | Table | None" = None,
    ax: "Axes | None" = None,
    *,
    row: int | None = None,
    count: int = 10,
) -> "Figure":
    """A waterfall from the baseline to one row's prediction; or for many rows, a dot for each contribution.

    Parameters
    ----------
    contributions : pandas.DataFrame
        The result of a model's `contributions`.
    X : table, default=None
        The same rows. A waterfall then names their values, and the dots are coloured by them.
    ax : matplotlib.axes.Axes, default=None
        Where to draw. By default, in a new figure.
    row : int, default=None
        Which of many rows to draw the waterfall for, from 0.
    count : int, default=10
        How many columns to show, at most 200.

    Returns
    -------
    matplotlib.figure.Figure
        The figure that was drawn on.

    Examples
    --------
    >>> import broodnet as bn
    >>> train, test = bn.simulate_chicks()
    >>> why = bn.Classifier(random_state=0).fit(train, "breeds").contributions(test, "b")
    >>> bn.plot_contributions(why, test, row=0).axes[0].get_xlabel()
    'The probability of b'
    """
    *names, last = map(str, getattr(contributions, "columns", [""]))
    if last.rstrip("_") != "baseline" or not len(contributions):
        raise InputError(
            "`contributions` must be the result of a model's `contributions`, with at least one row."
        )
    values = contributions.to_numpy(float)
    cells = cells_by_name(X, names, values)
    count = whole_number(count, "count", most=MOST_BARS)
    subject = contributions.attrs.get("of", "the prediction")
    if row is None and len(values) > 1:
        ax = _draw_swarm(ax, swarm(names, values, cells, count))
        title = f"Contribution to {subject}"
    else:
        row = whole_number(row or 0, "row", 0, len(values) - 1)
        ax = _draw_waterfall(ax, waterfall(names, values, cells, row, count))
        title = subject[0].upper() + subject[1:]
    ax.set_xlabel(title, **literal([title]))
    return figure_of(ax)


def _draw_waterfall(ax: "Axes | None", steps: Waterfall) -> "Axes":
    names, starts, ends, texts = steps
    ax = named_rows(ax, names, _WIDTH)
    places = np.arange(len(names))
    ax.use_sticky_edges = False
    ax.barh(places, ends - starts, 0.7, starts, color=np.where(ends > starts, COLOURS[1], COLOURS[0]))
    ax.vlines(ends[:-1], places[:-1], places[1:], color=GREY, linewidth=0.8, zorder=0.9)
    for place, right, text in zip(places, np.maximum(starts, ends), texts, strict=True):
        ax.annotate(text, (right, place), (4, 0), textcoords="offset points", va="center", fontsize="small")
    ax.axvline(starts[0], color=GREY, linestyle="--", linewidth=1, zorder=0.9)
    left, right = ax.get_xlim()
    ax.set_xlim(left, right + (right - left) * _ROOM_FOR_TEXT)
    ax.set_title(steps.title)
    return ax


def _draw_swarm(ax: "Axes | None", dots: Swarm) -> "Axes":
    from matplotlib.colors import LinearSegmentedColormap

    ax = named_rows(ax, dots.names, _WIDTH)
    ax.axvline(0, color=GREY, linewidth=1, zorder=0.9)
    has_rank = ~np.isnan(dots.ranks)
    plain = GREY if has_rank.any() else COLOURS[0]
    ax.scatter(dots.across[~has_rank], dots.up[~has_rank], 9, plain, alpha=0.7, linewidths=0)
    if has_rank.any():
        shades = LinearSegmentedColormap.from_list("", [COLOURS[0], COLOURS[3], COLOURS[1]])
        drawn = ax.scatter(
            dots.across[has_rank],
            dots.up[has_rank],
            9,
            dots.ranks[has_rank],
            cmap=shades,
            vmin=0,
            vmax=1,
            linewidths=0,
        )
        bar = ax.figure.colorbar(drawn, ax=ax, shrink=0.7, label="The row's value")
        bar.set_ticks([0, 1], labels=["Low", "High"])
    return ax
