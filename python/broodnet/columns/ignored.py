"""Columns that are set aside."""

from dataclasses import asdict, dataclass
from typing import Self

import numpy as np

from ..aliases import State
from ..data.cells import Column
from ..storage.checks import typed
from .findings import Findings
from .kind import Candidate, ColumnKind, Input, Learned

_REASONS = {
    "identifier": "Set aside: it looks like an identifier.",
    "constant": "Set aside: it has only one value.",
    "empty": "Set aside: it has no values.",
    "asked": "Set aside, as asked.",
}


@dataclass(frozen=True)
class Ignored(ColumnKind):
    role = "ignore"
    name: str
    reason: str

    @classmethod
    def learn(cls, candidate: Candidate) -> Learned:
        return Learned(cls(candidate.name, "asked"))

    def parse(self, column: Column, findings: Findings) -> np.ndarray:
        raise TypeError("a column that is set aside is never read")

    def inputs(self) -> list[Input]:
        return []

    def describe(self, with_values: bool = True) -> str:
        return _REASONS[self.reason]

    def to_dict(self) -> State:
        return asdict(self)

    @classmethod
    def from_dict(cls, stored: State) -> Self:
        if stored["reason"] not in _REASONS:
            raise ValueError("a column is set aside for no known reason")
        return cls(typed(stored["name"], str), stored["reason"])


def set_aside(candidate: Candidate, reason: str) -> Learned:
    return Learned(Ignored(candidate.name, reason))
