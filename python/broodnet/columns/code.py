"""Columns whose values name something that recurs: a postcode, or the subject whom rows are about."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..aliases import State
from ..data.cells import Column
from ..storage.checks import optional
from .category import Category
from .findings import Findings
from .kind import Candidate, ColumnKind, Input, Learned
from .number import Number


@dataclass(frozen=True)
class Code(ColumnKind):
    """A category in which new values are no surprise. A `number` gives their size to the networks too."""

    role = "code"
    keeps_text = True
    name: str
    category: Category
    number: Number | None = None

    @classmethod
    def learn(cls, candidate: Candidate) -> Learned:
        category, values = Category.learn(candidate)
        if not isinstance(category, Category):
            return Learned(category, values)
        return Learned(cls(candidate.name, category), values)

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
        is_optional = self.number is not None and not isinstance(self, Subject)
        code = Input(self.name, "code", len(self.category.levels), is_optional=is_optional)
        return [
            *(self.number.inputs() if self.number else []),
            code,
        ]

    def encode(self, values: np.ndarray) -> list[np.ndarray]:
        return [*(self.number.encode(values[:, 0]) if self.number else []), values[:, -1]]

    def check(self, values: np.ndarray, findings: Findings) -> None:
        if self.number:
            self.number.check(values[:, 0], findings)

    def grid(self, column: Column, points: int) -> np.ndarray:
        return (self.number or self.category).grid(column, points)

    def describe(self, with_values: bool = True) -> str:
        as_category = f"A code with {len(self.category.levels):,} values, each with its own effect."
        return f"{self.number.describe(with_values)} {as_category}" if self.number else as_category

    def to_dict(self) -> State:
        return {"category": self.category.to_dict(), "number": self.number and self.number.to_dict()}

    @classmethod
    def from_dict(cls, stored: State) -> Self:
        category = Category.from_dict(stored["category"])
        return cls(category.name, category, optional(stored["number"], Number.from_dict))


class Subject(Code):
    """The model file holds these values only as hashes."""

    role = "subject"

    @classmethod
    def learn(cls, candidate: Candidate) -> Learned:
        column, values = super().learn(candidate)
        if isinstance(column, Subject):
            column = cls(column.name, column.category.concealed())
        return Learned(column, values)

    def describe(self, with_values: bool = True) -> str:
        count = len(self.category.levels)
        also = " It is also used as a number." if self.number else ""
        return f"Names whom a row is about. It helps only for the {count:,} that training had.{also}"
