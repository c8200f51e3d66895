"""What a fit learns, and the way from a table to its probabilities."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..arguments import whole_number
from ..ensemble import Brood
from ..errors import InputError
from ..evaluation.scores import Evaluation
from ..evaluation.thresholds import Threshold, choose_threshold
from ..schema import Schema, Table, Target
from ..schema.findings import Findings
from .own_network import OneHot

# Tables are prepared and predicted in runs of about this many cells.
_RUN_CELLS = 2_000_000


def check_two_classes(target: Target) -> None:
    if len(target.classes) != 2:
        raise InputError(
            f"A `threshold` needs two classes, not {len(target.classes)}. "
            "Train on one class against the rest, or favour rare ones with `class_weight`."
        )


@dataclass
class Fitted:
    """Arrays by class are in the order of `target`, which is the same in every language.

    The last four arrays have an item for each training row; a row that was left out has the fold -1.
    """

    schema: Schema
    target: Target
    brood: Brood
    target_name: str | None
    seed: int
    own_network: bool
    positive: int | None
    class_weights: np.ndarray | None
    folds: np.ndarray
    codes: np.ndarray
    out_of_fold: np.ndarray
    ties: np.ndarray | None  # Equal for identical rows.
    threshold: Threshold | None = field(default=None)

    @cached_property
    def order(self) -> np.ndarray:
        """The classes as scikit-learn sorts them, in which "10" comes before "2"."""
        classes = self.target.classes
        return np.argsort(classes.astype(str) if classes.dtype == object else classes, kind="stable")

    def in_order(self, probabilities: np.ndarray) -> np.ndarray:
        """With their columns in that `order`, which mostly needs no copy."""
        return probabilities if (self.order[1:] > self.order[:-1]).all() else probabilities[:, self.order]

    @cached_property
    def _one_hot(self) -> OneHot:
        return OneHot.of(self.schema)

    def network_inputs(self, matrix: np.ndarray) -> np.ndarray:
        return self._one_hot(matrix) if self.own_network else matrix

    def probabilities(self, table: Table, engine: str, threads: int, findings: Findings) -> np.ndarray:
        def of(part: Table, threads: int, noticed: Findings) -> np.ndarray:
            matrix = self.network_inputs(self.schema.transform(part, findings=noticed))
            return self.brood.probabilities(matrix, engine, threads)

        length = max(4096, _RUN_CELLS // len(table.names))
        if table.n_rows <= 2 * length:
            return of(table, threads, findings)
        out = np.empty((table.n_rows, len(self.target.classes)))

        def fill(start: int) -> Findings:
            rows, noticed = slice(start, start + length), Findings()
            out[rows] = of(table.take(rows), 1, noticed)
            return noticed

        with ThreadPoolExecutor(threads) as pool:
            for noticed in pool.map(fill, range(0, table.n_rows, length)):
                findings.include(noticed)
        return out

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        """Class codes: by the threshold if there is one, else the likeliest after class weights."""
        if self.threshold and self.positive is not None:
            called = probabilities[:, self.positive] >= self.threshold.value
            return np.where(called, self.positive, 1 - self.positive)
        weighted = probabilities if self.class_weights is None else probabilities * self.class_weights
        return weighted.argmax(axis=1)

    def evaluation(self, codes: np.ndarray, probabilities: np.ndarray, rows: str) -> Evaluation:
        rank, classes = np.argsort(self.order), self.target.classes[self.order]
        positive = None if self.positive is None else rank[self.positive]
        truth, predicted = rank[codes], rank[self.decide(probabilities)]
        value = self.threshold.value if self.threshold else None
        return Evaluation(truth, self.in_order(probabilities), predicted, classes, positive, rows, value)

    def choose_threshold(self, goal: dict[str, Any]) -> None:
        check_two_classes(self.target)
        used = self.folds >= 0
        scores, ties = self.out_of_fold[used, self.positive], None if self.ties is None else self.ties[used]
        self.threshold = choose_threshold(self.codes[used] == self.positive, scores, ties=ties, **goal)

    def to_dict(self) -> dict[str, Any]:
        parts = {name: getattr(self, name) for name in self.__dataclass_fields__}
        return {name: part.to_dict() if hasattr(part, "to_dict") else part for name, part in parts.items()}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Fitted":
        kinds: dict[str, Any] = {"schema": Schema, "target": Target, "brood": Brood, "threshold": Threshold}
        parts = {
            name: kind.from_dict(stored[name]) for name, kind in kinds.items() if stored[name] is not None
        }
        fitted = cls(**stored | parts)
        fitted._check()
        return fitted

    def _check(self) -> None:
        classes, rows = len(self.target.classes), len(self.folds)
        width = len(self._one_hot.sources) if self.own_network else len(self.schema.inputs)
        by_row = [self.folds, self.codes, *([] if self.ties is None else [self.ties])]
        if self.positive is not None:
            self.positive = whole_number(self.positive, "positive", 0, classes - 1)
        if (
            any(math.prod(network.input_shape) != width for network, _ in self.brood.members)
            or len(self.brood.offsets) != classes
            or (self.class_weights is not None and self.class_weights.shape != (classes,))
            or any(array.shape != (rows,) or array.dtype != np.int32 for array in by_row)
            or self.out_of_fold.shape != (rows, classes)
            or not np.isin(self.codes[self.folds >= 0], np.arange(classes)).all()
            or (self.threshold is not None and classes != 2)
        ):
            raise ValueError("its parts disagree on the number of inputs, classes or rows")
