"""The course of training."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..errors import InputError
from .canvas import COLOURS, PanelAxes, figure_of, legend, literal, panels, tidy

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from .. import History

_MOST_MARKED_EPOCHS = 30


def plot_history(history: "History | Mapping[str, Sequence[float]]", ax: PanelAxes = None) -> "Figure":
    """A panel for each metric, with its training and validation values by epoch.

    Parameters
    ----------
    history : History or dict
        What `Sequential.fit` returns, or a dict like its `history`.
    ax : matplotlib.axes.Axes or list of them, default=None
        One axes for each metric, or one to divide among them. By default, a new figure.

    Returns
    -------
    matplotlib.figure.Figure
        The figure that was drawn on.

    Examples
    --------
    >>> import broodnet as bn
    >>> figure = bn.plot_history({"loss": [0.9, 0.5], "val_loss": [1.0, 0.7], "accuracy": [0.6, 0.8]})
    >>> [panel.get_ylabel() for panel in figure.axes]
    ['loss', 'accuracy']
    """
    from matplotlib.ticker import MaxNLocator

    values = history.history if hasattr(history, "history") else history
    if not hasattr(values, "keys"):
        raise InputError(
            "`history` must be what a step-by-step network's `fit` returned, or a dict of each metric's "
            "values by epoch. A table model keeps no history."
        )
    recorded = [name for name in values if name != "learning_rate" and len(values[name])]
    metrics = list(dict.fromkeys(name.removeprefix("val_") for name in recorded))
    if not metrics:
        raise InputError("`history` has no finished epoch to plot.")
    metrics.sort(key=lambda metric: metric != "loss")
    epochs = np.asarray(getattr(history, "epoch", []), dtype=int) + 1

    drawn = panels(ax, len(metrics), 3, (4.6, 3.5))
    for panel, metric in zip(drawn, metrics, strict=True):
        lines = {}
        for rows, name, colour in (
            ("Training", metric, COLOURS[0]),
            ("Validation", f"val_{metric}", COLOURS[1]),
        ):
            if name in recorded:
                y = values[name]
                x = epochs if len(epochs) == len(y) else np.arange(1, len(y) + 1)
                (lines[rows],) = panel.plot(
                    x, y, color=colour, marker="o" if len(y) <= _MOST_MARKED_EPOCHS else "", markersize=3.5
                )
        panel.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
        panel.set_xlabel("Epoch")
        panel.set_ylabel(metric, **literal([metric]))
        legend(panel, list(lines.values()), list(lines), loc="best")
        tidy(panel)
    return figure_of(drawn[0])
