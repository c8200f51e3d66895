"""Pictures of classes: how they are confused, how common they are, and what they look like."""

import math
from typing import TYPE_CHECKING

import numpy as np

from ..arguments import whole_number
from ..data.labels import encode_labels
from ..errors import InputError
from .canvas import COLOURS, PanelAxes, axes, figure_of, literal, panels, shortened, tidy

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from numpy.typing import ArrayLike

    from .. import ConfusionMatrix, Evaluation
    from ..aliases import Vector

_MOST_NUMBERED_CLASSES = 30
_MOST_NAMED_CLASSES = 60
_MOST_IMAGES = 400
_MOST_CLASSES_WITH_ZEROS = 10
_MOST_CLASSES_IN_LARGE_TYPE = 12
_LONGEST_TITLE_IN_LARGE_TYPE = 18
_LETTERS_PER_INCH = 9
_POINTS_PER_INCH = 72
_DARK_SHADE = 0.55  # Above this share, a cell needs white text.
_MOST_IMAGE_ASPECT = 4  # A longer strip is rather a table of flat images.


def plot_confusion_matrix(cm: "ConfusionMatrix | Evaluation", ax: "Axes | None" = None) -> "Figure":
    """A confusion matrix, or an evaluation's, with predictions in rows as caret has them.

    The shade is the share of the true class, so that mistakes on a rare class stand out.

    Parameters
    ----------
    cm : ConfusionMatrix or Evaluation
        The result of `confusion_matrix`, or of a classifier's `evaluate`.
    ax : matplotlib.axes.Axes, default=None
        Where to draw. By default, in a new figure.

    Returns
    -------
    matplotlib.figure.Figure
        The figure that was drawn on.

    Examples
    --------
    >>> import broodnet as bn
    >>> figure = bn.plot_confusion_matrix(bn.ConfusionMatrix([[8, 1], [2, 9]]))
    >>> [text.get_text() for text in figure.axes[0].texts]
    ['8', '1', '2', '9']
    """
    matrix = cm.confusion if hasattr(cm, "confusion") else cm
    if not hasattr(matrix, "table"):
        raise InputError("`cm` must be the result of `confusion_matrix` or of `evaluate`.")
    table = matrix.table
    classes = len(table)
    step = math.ceil(classes / _MOST_NAMED_CLASSES)
    names = [shortened(label) for label in matrix.labels[::step]]
    longest = max(map(len, names))
    side = min(2.4 + 0.25 * classes, 10)
    slanted = longest * len(names) > _LETTERS_PER_INCH * side
    room_below = 0.06 * longest if slanted else 0
    ax = axes(ax, (side + 1.7 + 0.08 * longest, side + 0.7 + room_below))

    shares = table / np.maximum(table.sum(axis=0), 1)
    image = ax.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    ax.figure.colorbar(image, cax=ax.inset_axes((1.04, 0, 0.04, 1)), label="Share of the true class")
    font_size = 10 if classes <= _MOST_CLASSES_IN_LARGE_TYPE else 8
    ticks = range(0, classes, step)
    style = literal(names)
    if slanted:
        ax.set_xticks(
            ticks, names, fontsize=font_size, rotation=45, ha="right", rotation_mode="anchor", **style
        )
    else:
        ax.set_xticks(ticks, names, fontsize=font_size, **style)
    ax.set_yticks(ticks, names, fontsize=font_size, **style)
    ax.set(xlabel="Truth", ylabel="Prediction")
    ax.tick_params(length=0)
    ax.grid(visible=False)
    if classes <= _MOST_NUMBERED_CLASSES:
        _write_counts(ax, table, shares)
    return figure_of(ax)


def _write_counts(ax: "Axes", table: np.ndarray, shares: np.ndarray) -> None:
    cell_points = _POINTS_PER_INCH * min(ax.bbox.size) / ax.figure.dpi / len(table)
    size = min(12, 1.3 * cell_points / max(len(f"{table.max():,}"), 2))
    for (row, column), count in np.ndenumerate(table):
        if count or len(table) <= _MOST_CLASSES_WITH_ZEROS:
            colour = "white" if shares[row, column] > _DARK_SHADE else "black"
            ax.text(
                column,
                row,
                f"{count:,.0f}" if count >= 1 or not count else f"{count:.2g}",
                ha="center",
                va="center",
                color=colour,
                fontsize=size,
            )


def plot_class_counts(labels: "Vector", ax: "Axes | None" = None) -> "Figure":
    """A bar for each class, and one for missing labels. Of very many classes, the largest are shown.

    Parameters
    ----------
    labels : array-like
        Each row's label.
    ax : matplotlib.axes.Axes, default=None
        Where to draw. By default, in a new figure.

    Returns
    -------
    matplotlib.figure.Figure
        The figure that was drawn on.

    Examples
    --------
    >>> import broodnet as bn
    >>> figure = bn.plot_class_counts(["hen", "chick", "hen", "hen"])
    >>> [text.get_text() for text in figure.axes[0].texts]
    ['1 (25.0%)', '3 (75.0%)']
    """
    from matplotlib.ticker import MaxNLocator

    codes, levels = encode_labels(labels, "labels")
    if not len(codes):
        raise InputError("`labels` is empty, so there is nothing to count.")
    counts = np.bincount(codes[codes >= 0], minlength=len(levels))
    shown = np.sort(np.argsort(-counts, kind="stable")[:_MOST_NAMED_CLASSES])
    names = [shortened(levels[code]) for code in shown]
    lengths = counts[shown].tolist()
    missing = int(np.sum(codes < 0))
    if missing:
        names.append("(missing)")
        lengths.append(missing)

    ax = axes(ax, (6, 1.4 + 0.26 * len(names)))
    bars = ax.barh(range(len(names)), lengths, height=0.7, color=COLOURS[0])
    ax.bar_label(
        bars, [f"{rows:,} ({rows / len(codes):.1%})" for rows in lengths], padding=4, fontsize="small"
    )
    ax.set_yticks(range(len(names)), names, **literal(names))
    ax.set(xlabel="Rows", xlim=(0, 1.3 * max(lengths)), ylim=(len(names) - 0.4, -0.6))
    if len(shown) < len(levels):
        ax.set_title(f"The {len(shown)} largest of {len(levels):,} classes")
    ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=True))
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.tick_params(axis="y", length=0)
    tidy(ax, "x")
    return figure_of(ax)


def plot_images(
    images: "ArrayLike", labels: "Vector | None" = None, ax: PanelAxes = None, *, count: int = 25
) -> "Figure":
    """The first `count` images, each under its label.

    Parameters
    ----------
    images : array-like
        Of shape (images, height, width), with a last axis of 1, 3 or 4 channels if need be. One grey image
        may come as (height, width).
    labels : array-like, default=None
        A label for each image.
    ax : matplotlib.axes.Axes or list of them, default=None
        One axes for each image, or one to divide among them. By default, a new figure.
    count : int, default=25
        How many to draw, at most 400.

    Returns
    -------
    matplotlib.figure.Figure
        The figure that was drawn on.

    Examples
    --------
    >>> import broodnet as bn
    >>> import numpy as np
    >>> figure = bn.plot_images([np.eye(8), np.ones((8, 8))], ["line", "blank"])
    >>> [panel.get_title() for panel in figure.axes]
    ['line', 'blank']
    """
    count = whole_number(count, "count", most=_MOST_IMAGES)
    images = np.asarray(images)
    shape = images.shape
    if images.ndim == 2 and max(shape) <= _MOST_IMAGE_ASPECT * min(shape):
        images = images[None]
    is_stack = images.ndim == 3 or (images.ndim == 4 and shape[3] in (1, 3, 4))
    if not is_stack or not images.size or images.dtype.kind not in "iufb":
        raise InputError(
            "`images` must be numbers of shape (images, height, width), with channels last if any, "
            f"not {shape}. Reshape flattened images first."
        )
    names = []
    if labels is not None:
        codes, levels = encode_labels([labels] if np.isscalar(labels) else labels, "labels")
        if len(codes) != len(images):
            raise InputError(f"`labels` has {len(codes):,} labels for {len(images):,} images.")
        names = [shortened(levels[code]) if code >= 0 else "(missing)" for code in codes[:count]]

    # One scale for all, whether the pixels run to 1, to 255 or around 0.
    pixels = images[:count].astype(float)
    finite = pixels[np.isfinite(pixels)]
    low, high = finite.min(initial=0), finite.max(initial=0)
    pixels = (pixels - low) / (high - low or 1)
    side = 1.4 if len(pixels) > 4 else 2.6
    height = side + 0.2 if names else side
    drawn = panels(ax, len(pixels), max(5, math.isqrt(len(pixels))), (side, height))
    for index, panel in enumerate(drawn):
        panel.imshow(pixels[index], cmap="gray", vmin=0, vmax=1)
        panel.set_axis_off()
        if names:
            font_size = 9 if len(names[index]) <= _LONGEST_TITLE_IN_LARGE_TYPE else 6
            panel.set_title(names[index], fontsize=font_size, **literal(names))
    return figure_of(drawn[0])
