"""From an engine's totals to the named values of a fit's logs."""

import math
from collections.abc import Sequence

from ..engines.protocol import Totals
from ..network.metrics import ErrorMetric, Metric
from .history import Logs


class Measures:
    """The loss and the metrics, in Keras' order. An epoch can take microseconds, so all is looked up once."""

    def __init__(self, metrics: Sequence[Metric], prefix: str = "") -> None:
        accuracies = [(name, "correct", False) for name in metrics if isinstance(name, str)]
        errors = [(each.name, each.total, each.is_root) for each in metrics if isinstance(each, ErrorMetric)]
        self._columns = [
            (prefix + name, Totals._fields.index(total), is_root)
            for name, total, is_root in [*accuracies, ("loss", "loss", False), *errors]
        ]

    def write(self, logs: Logs[float], totals: Sequence[float], count: int) -> None:
        """`totals` are over `count` rows."""
        for name, place, is_root in self._columns:
            logs[name] = math.sqrt(totals[place] / count) if is_root else totals[place] / count
