"""The page's tables and pictures for amounts, as plain data for the template."""

import math

from ..aliases import State
from ..evaluation.regression import NAMES, RegressionEvaluation, amount_text
from ..plots import plot_predictions, plot_residuals
from .baselines import Comparison
from .figures import image_of
from .sections import decimal

_MEANINGS = {
    "rmse": "Error, with large ones stressed",
    "mae": "Mean size of the errors",
    "r2": "Share of the variance that it explains",
    "rsq": "The same, if bias is forgiven",
}


def scores(comparison: Comparison) -> list[State]:
    model = comparison.model
    assert isinstance(model, RegressionEvaluation)
    table = []
    for name, meaning in _MEANINGS.items():
        values = [getattr(each, name) for each in comparison]
        is_error = name in ("rmse", "mae")
        text = amount_text if is_error else decimal
        whole = (max(values) or 1) if is_error else 1
        table.append(
            {
                "name": NAMES[name],
                "meaning": meaning,
                "shares": [value / whole if value > 0 else 0 for value in values],
                "texts": list(map(text, values)),
                "interval": not math.isnan(model.intervals[name][0])
                and list(map(text, model.intervals[name])),
            }
        )
    return table


def curves(evaluation: RegressionEvaluation) -> dict[str, str]:
    plots = {"predictions": plot_predictions, "residuals": plot_residuals}
    return {name: image_of(plot, evaluation, (5.2, 4.1)) for name, plot in plots.items()}
