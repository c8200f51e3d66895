"""Axes to draw on, and users' text as plain, readable text."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

import numpy as np

from ..data.labels import label_text
from ..errors import InputError

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Where a plot of several panels goes: one axes to divide, or one for each panel.
PanelAxes: TypeAlias = "Axes | Sequence[Axes] | np.ndarray | None"

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
GREY = "#808080"
MOST_BARS = 200
_LONGEST_LABEL = 28
_LONGEST_TITLE = 36
# Fonts with Korean, Chinese or Japanese letters, which matplotlib's own font lacks.
_FALLBACK_FONTS = (
    "NanumGothic",
    "Malgun Gothic",
    "Apple SD Gothic Neo",
    "AppleGothic",
    "Noto Sans KR",
    "Noto Sans CJK KR",
    "Noto Sans CJK JP",
    "UnDotum",
    "Microsoft YaHei",
    "Arial Unicode MS",
    "WenQuanYi Zen Hei",
)


class TextStyle(TypedDict):
    parse_math: bool
    usetex: bool
    fontfamily: list[str]


def axes(ax: "Axes | None", size: tuple[float, float]) -> "Axes":
    """The axes given, or those of a new figure of this size in inches."""
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(figsize=size, layout="compressed")[1]


def named_rows(ax: "Axes | None", names: Sequence[str], width: float = 6) -> "Axes":
    """Axes with a row for each name, from the top."""
    ax = axes(ax, (width, 1.4 + 0.26 * len(names)))
    ax.set_yticks(range(len(names)), names, **literal(names))
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    tidy(ax, "x")
    return ax


def panels(ax: PanelAxes, count: int, most_columns: int, size: tuple[float, float]) -> "list[Axes]":
    """`count` axes: those given, or a grid in the place of one, or a new figure with panels of this size."""
    given = np.asarray(ax)
    if given.ndim:
        if given.size != count:
            raise InputError(f"`ax` has {given.size} axes, but this plot has {count} panels.")
        return list(given.flat)
    rows = math.ceil(count / most_columns)
    columns = math.ceil(count / rows)
    whole = axes(given.item(), (size[0] * columns, size[1] * rows))
    if count == 1:
        return [whole]
    figure = whole.figure
    place = whole.get_subplotspec()
    if place is None:
        raise InputError(f"`ax` is no subplot, so it can't be divided. Give a list of {count} axes.")
    whole.remove()
    grid = place.subgridspec(rows, columns)
    return [figure.add_subplot(grid[index]) for index in range(count)]


def figure_of(ax: "Axes") -> "Figure":
    return ax.figure.figure  # a subfigure's figure is the whole, and a figure's is itself


def tidy(ax: "Axes", grid: Literal["both", "x", "y"] = "both") -> None:
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(axis=grid, color="#E6E6E6", linewidth=0.8)
    ax.set_axisbelow(True)


def shortened(label: object) -> str:
    """A label on one line. A long one keeps both ends, where labels tend to differ."""
    text = " ".join(label_text(label).split())
    half = _LONGEST_LABEL // 2
    return text if len(text) <= _LONGEST_LABEL else f"{text[: half - 1]}…{text[-half:]}"


def about_class(text: str, name: str) -> str:
    """An axis title that ends in a class's name. A long name needs a line of its own."""
    gap = "\n" if len(text) + len(name) > _LONGEST_TITLE else " "
    return text + gap + name


def literal(texts: Iterable[str]) -> TextStyle:
    """Text properties under which these texts are no formulas, and find their letters."""
    from matplotlib import rcParams

    fallbacks = [] if all(text.isascii() for text in texts) else _installed_fallbacks()
    return {"parse_math": False, "usetex": False, "fontfamily": [*rcParams["font.family"], *fallbacks]}


def legend(ax: "Axes", handles: "Sequence[Artist]", texts: Sequence[str], **options: Any) -> None:
    # The texts go in afterwards, because matplotlib may drop one that starts with an underscore.
    box = ax.legend(handles, ["-"] * len(texts), fontsize="small", edgecolor="#D9D9D9", **options)
    for entry, text in zip(box.get_texts(), texts, strict=True):
        entry.set(text=text, **literal([text]))


@cache
def _installed_fallbacks() -> list[str]:
    from matplotlib.font_manager import findSystemFonts, fontManager

    # matplotlib lists the fonts once and for all, and so misses any that were installed later.
    for path in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
        with suppress(OSError, RuntimeError):  # not every font file is one that matplotlib can use
            fontManager.addfont(path)
    installed = set(fontManager.get_font_names())
    return [name for name in _FALLBACK_FONTS if name in installed]
