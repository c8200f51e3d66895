"""What a model keeps of its training rows: their targets, and their predictions while held out."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np

from ..aliases import State
from ..storage.checks import array, typed
from ..tasks.task import Outcomes, Task
from ..validation.split import Split, fold_of_row

_RECENT_SHARE = 0.35


@dataclass(frozen=True)
class Validation:
    """One way of holding rows out, which stands for one kind of new row."""

    splits: list[Split]
    predictions: np.ndarray  # NaN for a row that was never held out.
    spreads: np.ndarray | None  # For amounts: the size of error that was foretold.
    groups: np.ndarray | None  # Equal for rows that are not independent.
    scope: str  # That kind of row, in words.
    is_forward: bool  # Whether its splits follow each other in time.
    route: int | None = None  # Of the members that it tested, as in `Ensemble.routes`; if they were kept.

    @cached_property
    def folds(self) -> np.ndarray:
        return fold_of_row(self.splits)

    @cached_property
    def scored(self) -> np.ndarray:
        """The numbers of the rows that have a prediction."""
        return np.flatnonzero(self.folds >= 0)

    @property
    def is_recent(self) -> np.ndarray | None:
        """Of the scored rows, those of the last periods; if there are periods."""
        folds = self.folds[self.scored]
        return folds >= np.quantile(folds, 1 - _RECENT_SHARE) if self.is_forward else None

    def among(self, rows: np.ndarray, n_rows: int, dtype: type) -> "Validation":
        """As `Split.among`."""
        return Validation(
            [split.among(rows, n_rows) for split in self.splits],
            by_users_row(self.predictions.astype(dtype), rows, n_rows, np.nan),
            None if self.spreads is None else by_users_row(self.spreads.astype(dtype), rows, n_rows, np.nan),
            None if self.groups is None else by_users_row(self.groups, rows, n_rows, 0),
            self.scope,
            self.is_forward,
            self.route,
        )

    def to_dict(self) -> State:
        stored = {field.name: getattr(self, field.name) for field in fields(self)}
        return stored | {"splits": [split.to_dict() for split in self.splits]}

    @classmethod
    def from_dict(cls, stored: State, n_rows: int, task: Task) -> Self:
        validation = cls(
            [Split.from_dict(split, n_rows) for split in typed(stored["splits"], list)],
            array(stored["predictions"], task.prediction_dtype, (n_rows, task.width)),
            _optional(stored["spreads"], task.prediction_dtype, n_rows),
            _optional(stored["groups"], np.int32, n_rows),
            typed(stored["scope"], str),
            typed(stored["is_forward"], bool),
            None if stored["route"] is None else typed(stored["route"], int),
        )
        if not len(validation.scored):
            raise ValueError("no row was held out")
        return validation


@dataclass(frozen=True)
class HeldOut:
    """Each array has an item for every row that the fit was given, also for those that it left out."""

    validations: list[Validation]  # The first is the cautious one, or the one that the user asked for.
    targets: np.ndarray
    weights: np.ndarray | None
    ties: np.ndarray | None  # Equal for rows with the same inputs.
    ties_are_checksums: bool  # Files before format 3 only numbered them.
    ties_are_copies: bool  # If not, new rows will repeat them too.
    evidence: np.ndarray | None  # The texts' inputs, from models that did not learn from the row.

    @property
    def leading(self) -> Validation:
        return self.validations[0]

    @property
    def checksums(self) -> np.ndarray | None:
        return self.ties if self.ties_are_checksums else None

    def used_rows(self, task: Task) -> np.ndarray:
        """The numbers of those with a target and a weight."""
        has_weight = True if self.weights is None else self.weights > 0
        return np.flatnonzero(task.is_known(self.targets) & has_weight)

    def outcomes(self, validation: Validation) -> Outcomes:
        """Of the rows that it scored."""
        outcomes = Outcomes(self.targets, self.weights, validation.groups).take(validation.scored)
        are_alike = outcomes.weights is None or (outcomes.weights == 1).all()
        return outcomes._replace(weights=None) if are_alike else outcomes

    def to_dict(self) -> State:
        return vars(self) | {"validations": [each.to_dict() for each in self.validations]}

    @classmethod
    def from_dict(cls, stored: State, task: Task, n_evidence: int) -> Self:
        n_rows = len(stored["targets"])
        first, *others = (Validation.from_dict(each, n_rows, task) for each in stored["validations"])
        return cls(
            [first, *others],
            array(stored["targets"], task.target_dtype, (n_rows,)),
            _optional(stored["weights"], np.float64, n_rows),
            _optional(stored["ties"], np.int32, n_rows),
            typed(stored["ties_are_checksums"], bool),
            typed(stored["ties_are_copies"], bool),
            None
            if stored["evidence"] is None
            else array(stored["evidence"], np.float32, (n_rows, n_evidence)),
        )


def by_users_row(values: np.ndarray, rows: np.ndarray, n_rows: int, absent: float) -> np.ndarray:
    """From the matrix's rows back to those that the fit was given."""
    whole = np.full((n_rows, *values.shape[1:]), absent, values.dtype)
    whole[rows] = values
    return whole


def _optional(stored: object, dtype: type, n_rows: int) -> np.ndarray | None:
    return None if stored is None else array(stored, dtype, (n_rows,))
