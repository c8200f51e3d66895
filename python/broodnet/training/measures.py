"""From an engine's totals and logits to the named values of a fit's logs."""

import math
from collections.abc import Sequence

from ..engines.protocol import Block, Totals, Trainer
from ..network.metrics import ConfusionMetric, ErrorMetric, Metric
from .counting import Counts, activated
from .history import Logs


def needs_logits(metrics: Sequence[Metric]) -> bool:
    return any(isinstance(each, ConfusionMetric) for each in metrics)


class Measures:
    """The loss and the metrics, in Keras' order. An epoch can take microseconds, so all is looked up once."""

    def __init__(self, metrics: Sequence[Metric], prefix: str = "") -> None:
        accuracies = [(name, "correct", False) for name in metrics if isinstance(name, str)]
        errors = [(each.name, each.total, each.is_root) for each in metrics if isinstance(each, ErrorMetric)]
        self._columns = [
            (prefix + name, Totals._fields.index(total), is_root)
            for name, total, is_root in [*accuracies, ("loss", "loss", False), *errors]
        ]
        self.counts = {
            prefix + each.name: Counts(each) for each in metrics if isinstance(each, ConfusionMetric)
        }

    def count(self, block: Block, trainer: Trainer) -> None:
        """Take in the block that `trainer` has just trained on or scored. Only `counts` need this."""
        labels = block.labels[block.rows]
        outputs = activated(trainer.logits, trainer.output_activation)
        for counts in self.counts.values():
            counts.add(labels, outputs)

    def write(self, logs: Logs[float], totals: Sequence[float], count: int) -> None:
        """`totals` are over `count` rows."""
        for name, place, is_root in self._columns:
            logs[name] = math.sqrt(totals[place] / count) if is_root else totals[place] / count
        for name in self.counts:
            logs[name] = self.counts[name].take()
