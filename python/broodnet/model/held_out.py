"""What a model keeps of its training rows: their targets, and their predictions while held out."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..aliases import State
from ..storage.checks import array, typed
from ..tasks import Task
from ..validation.split import Split, fold_of_row


@dataclass(frozen=True)
class HeldOut:
    """Each array has an item for every row that the fit was given, also for those that it left out."""

    splits: list[Split]
    targets: np.ndarray
    predictions: np.ndarray  # NaN for a row that was never held out.
    ties: np.ndarray | None  # Equal for rows with the same inputs.
    ties_are_checksums: bool  # Files before format 3 only numbered them.

    @cached_property
    def folds(self) -> np.ndarray:
        return fold_of_row(self.splits)

    @cached_property
    def scored(self) -> np.ndarray:
        """The numbers of the rows that have a prediction."""
        return np.flatnonzero(self.folds >= 0)

    @property
    def checksums(self) -> np.ndarray | None:
        return self.ties if self.ties_are_checksums else None

    def to_dict(self) -> State:
        return {
            "splits": [split.to_dict() for split in self.splits],
            "targets": self.targets,
            "predictions": self.predictions,
            "ties": self.ties,
            "ties_are_checksums": self.ties_are_checksums,
        }

    @classmethod
    def from_dict(cls, stored: State, task: Task) -> Self:
        n_rows = len(stored["targets"])
        held_out = cls(
            [Split.from_dict(split, n_rows) for split in typed(stored["splits"], list)],
            array(stored["targets"], task.target_dtype, (n_rows,)),
            array(stored["predictions"], np.float32, (n_rows, task.width)),
            None if stored["ties"] is None else array(stored["ties"], np.int32, (n_rows,)),
            typed(stored["ties_are_checksums"], bool),
        )
        if not len(held_out.scored):
            raise ValueError("no row was held out")
        return held_out
