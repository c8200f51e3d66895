"""What every kind of column does: parse its cells, and then give the networks their inputs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np

from ..aliases import State
from ..data.cells import Coded, Column, as_coded
from ..data.sampling import sample
from ..data.values.keys import is_blank
from .findings import Findings
from .scaling import Scale

_PROBED_VALUES = 50


@dataclass(frozen=True)
class Input:
    """One column of the matrix. `kind` is "number", "flag", "code", "key", "evidence" or "trend".

    A code has `levels`. A number with a `scale` is centred, scaled and softly clipped.
    An input that marks the empty cells has the value `empty` there.
    No network reads a key. Evidence is what a text adds to the output `unit`, and a trend what
    a number adds in a straight line.
    """

    column: str
    kind: str
    levels: int = 0
    scale: Scale | None = None
    empty: int | None = None
    unit: int = 0
    is_optional: bool = False  # Only some members read it, so that the held-out rows decide on its worth.


@dataclass
class Candidate:
    """A training column, as each kind sees it in turn."""

    name: str
    column: Column
    role: str | None  # The user's choice.
    other_names: Collection[str]
    table_lead: Callable[[], int]  # What the table's other columns say about decimal marks.
    findings: Findings
    marks: str = ""  # Of decimals and thousands, if a file showed them.

    @cached_property
    def coded(self) -> Coded:
        return as_coded(self.column)

    @cached_property
    def probe(self) -> list[object]:
        """Some different cells that are not blank."""
        values = self.coded.values
        cells = [values[index] for index in sample(np.arange(len(values)), _PROBED_VALUES)]
        return [cell for cell in cells if not is_blank(cell)]


class Learned(NamedTuple):
    column: "ColumnKind"
    values: np.ndarray | None = None  # A number for each row, equal where the cells are.


class ColumnKind(ABC):
    """One column of a fitted model."""

    role: ClassVar[str]
    keeps_text: ClassVar[bool] = False  # Whether a file must hand over its cells as they were written.
    is_ordered: ClassVar[bool] = False  # Whether its parsed values have an order.
    name: str

    @classmethod
    @abstractmethod
    def learn(cls, candidate: Candidate) -> Learned | None:
        """None leaves the column to the next kind. It is no answer if the user chose this role."""

    @abstractmethod
    def parse(self, column: Column, findings: Findings) -> np.ndarray:
        """A value for each row, whatever the other rows hold."""

    @abstractmethod
    def inputs(self) -> list[Input]: ...

    def encode(self, values: np.ndarray) -> list[np.ndarray]:
        """An array for each of `inputs`, from parsed values."""
        return [values]

    def check(self, values: np.ndarray, findings: Findings) -> None:  # noqa: B027
        """Note it if parsed values are unlike those of training."""

    def empty_rows(self, candidate: Candidate, values: np.ndarray) -> np.ndarray:
        """The numbers of the training rows without a value. `values` are those that `learn` gave."""
        return np.empty(0, np.intp)

    def shown(self, value: float) -> str:
        """A parsed value, for a message."""
        return f"{value:.6g}"

    def grid(self, column: Column, points: int) -> np.ndarray:
        """Typical cells, for partial dependence."""
        return np.empty(0)

    @abstractmethod
    def describe(self, with_values: bool = True) -> str:
        """What is done to the column. Without values, the sentence gives nothing of the table away."""

    @abstractmethod
    def to_dict(self) -> State: ...

    @classmethod
    @abstractmethod
    def from_dict(cls, stored: State) -> Self: ...
