"""Columns whose values name something that recurs: a postcode, or the subject whom rows are about."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..aliases import State
from ..data.cells import Column
from .category import Category
from .findings import Findings
from .kind import Candidate, ColumnKind, Input, Learned
from .number import Number


@dataclass(frozen=True)
class Subject(ColumnKind):
    """A category in which new values are expected. A `number` gives its size to the networks too."""

    role = "subject"
    keeps_text = True
    name: str
    category: Category
    number: Number | None = None

    @classmethod
    def learn(cls, candidate: Candidate) -> Learned:
        category, values = Category.learn(candidate)
        if not isinstance(category, Category):
            return Learned(category, values)
        return Learned(cls(candidate.name, category.concealed()), values)

    @cached_property
    def _blank(self) -> int:
        return int(self.category.parse(np.array([np.nan]), Findings(are_wanted=False))[0])

    def parse(self, column: Column, findings: Findings) -> np.ndarray:
        codes = self.category.parse(column, Findings(are_wanted=False))
        codes = np.where(codes == self._blank, -1, codes)
        return (
            np.column_stack([self.number.parse(column, findings), codes]) if self.number else codes[:, None]
        )

    def inputs(self) -> list[Input]:
        return [*(self.number.inputs() if self.number else []), *self.category.inputs()]

    def encode(self, values: np.ndarray) -> list[np.ndarray]:
        return [*(self.number.encode(values[:, 0]) if self.number else []), values[:, -1]]

    def describe(self, with_values: bool = True) -> str:
        count = self.category.inputs()[0].levels
        also = " It is also used as a number." if self.number else ""
        return f"Names whom a row is about. It helps only for the {count:,} that training had.{also}"

    def to_dict(self) -> State:
        return {"category": self.category.to_dict(), "number": self.number and self.number.to_dict()}

    @classmethod
    def from_dict(cls, stored: State) -> Self:
        category = Category.from_dict(stored["category"])
        return cls(category.name, category, stored["number"] and Number.from_dict(stored["number"]))
