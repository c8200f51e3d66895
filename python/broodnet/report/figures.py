"""Plots as images that live inside the page."""

import base64
import io
import re
import warnings
from collections.abc import Callable

from matplotlib import style
from matplotlib.figure import Figure

# Text stays text, so the reader's browser finds the letters of any script.
_STYLE = {"svg.fonttype": "none", "svg.hashsalt": "broodnet", "font.size": 11, "axes.edgecolor": "#8A94A0"}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def image_of(plot: Callable[..., Figure], subject: object, size: tuple[float, float]) -> str:
    """The address of an SVG image. A browser runs nothing in an image."""
    text = io.StringIO()
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure = Figure(figsize=size, layout="constrained")
        plot(subject, ax=figure.subplots())
        figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    content = _NOT_IN_XML.sub("", text.getvalue()).encode(errors="replace")
    return "data:image/svg+xml;base64," + base64.b64encode(content).decode()
