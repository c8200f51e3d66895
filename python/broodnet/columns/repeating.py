"""The columns whose values recur, in a sample of the training rows."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..data.cells import as_coded
from ..data.sampling import some_rows
from ..data.table import Table
from ..errors import InputError
from .category import Category
from .findings import Findings
from .headers import (
    BIRTH,
    OCCASION,
    QUANTITY,
    says_identifier,
    says_subject,
    words_of,
)
from .kind import ColumnKind
from .number import Number
from .recurrence import Recurrence
from .schema import Schema
from .text import Text

# The values that a column needs, and the share of its rows that repeat one: with a telling name, and without.
FEWEST_IF_NAMED, LEAST_RECURRING_IF_NAMED = 5, 0.02
_FEWEST_VALUES, LEAST_RECURRING = 12, 0.2  # A network's bins tell fewer values apart anyway.
_MOST_SEARCHED_NUMBERS = 300  # In a wider table, some column would pass by chance.
_SERIAL_SPAN = 2  # Serial numbers span at most this many times their count.
# The rows that are looked at grow with the root of the table's, which keeps the number of pairs.
_SAMPLE_ROWS, _SAMPLE_GROWTH, _SAMPLE_CELLS = 20_000, 100, 4_000_000
_FEWEST_SAMPLED = 1000


@dataclass(frozen=True)
class Sample:
    """Some training rows in their order, out of `n_rows`."""

    table: Table
    matrix: np.ndarray
    strata: np.ndarray
    n_rows: int

    def take(self, rows: np.ndarray) -> "Sample":
        if len(rows) == len(self.matrix):
            return self
        return Sample(self.table.take(rows), self.matrix[rows], self.strata[rows], self.n_rows)

    def affordable_rows(self) -> np.ndarray:
        wanted = max(_SAMPLE_ROWS, _SAMPLE_GROWTH * math.isqrt(self.n_rows))
        affordable = max(_FEWEST_SAMPLED, _SAMPLE_CELLS // max(1, self.matrix.shape[1]))
        return some_rows(len(self.matrix), min(wanted, affordable))

    @property
    def fraction(self) -> float:
        return len(self.matrix) / self.n_rows


@dataclass(frozen=True)
class Repeating:
    """A column whose values recur."""

    column: ColumnKind
    values: np.ndarray  # For the sample's rows, and equal where the cells are.
    sample: Sample

    @cached_property
    def recurrence(self) -> Recurrence:
        return Recurrence(self.values, self.sample.strata, self.sample.fraction)

    @cached_property
    def numbers(self) -> np.ndarray:
        """The different values of a column of numbers."""
        if not isinstance(self.column, Number):
            return np.zeros(0)
        cells = self.sample.table.column(self.sample.table.names.index(self.column.name))
        parsed = self.column.parse(cells, Findings(are_wanted=False)).astype(float)
        return np.unique(parsed[np.isfinite(parsed)])

    @property
    def is_measured(self) -> bool:
        """A height to the millimetre tells subjects apart, but does not name them."""
        return bool((self.numbers != np.floor(self.numbers)).any())

    @property
    def is_serial(self) -> bool:
        span = _SERIAL_SPAN * len(self.numbers) / self.sample.fraction
        return bool(len(self.numbers) and not self.is_measured and np.ptp(self.numbers) < span)

    @property
    def is_named(self) -> bool:
        return says_identifier(self.column.name) or says_subject(self.column.name)

    @property
    def names_one_subject(self) -> bool:
        """Patients of one age are alike by chance, and a new patient of that age is not known."""
        if not isinstance(self.column, Number):
            return True
        words = words_of(self.column.name)
        is_occasion = OCCASION.fullmatch(words) and not BIRTH.search(words)
        is_quantity = self.is_measured or (QUANTITY.fullmatch(words) and not is_occasion)
        return self.is_named or not (is_quantity or self.recurrence.returns_in_runs)

    def take(self, rows: np.ndarray) -> "Repeating":
        sample = replace(self.sample.take(rows), n_rows=round(len(rows) / self.sample.fraction))
        return Repeating(self.column, self.values[rows], sample)


def repeating_columns(schema: Schema, sample: Sample) -> Iterator[Repeating]:
    ordered = np.sort(sample.matrix, axis=0)
    n_values = np.count_nonzero(np.diff(ordered, axis=0), axis=0) + 1
    recurring_shares = (1 - n_values / len(ordered)) / sample.fraction
    for name, places in schema.places().items():
        column = schema.columns[name]
        place = places[0]
        recurs = n_values[place] >= FEWEST_IF_NAMED and recurring_shares[place] >= LEAST_RECURRING_IF_NAMED
        if recurs and isinstance(column, Number | Category | Text):
            repeating = Repeating(column, sample.matrix[:, place], sample)
            is_searched = not isinstance(column, Number) or len(n_values) <= _MOST_SEARCHED_NUMBERS
            recurs_often = n_values[place] >= _FEWEST_VALUES and recurring_shares[place] >= LEAST_RECURRING
            if (is_searched and recurs_often) or repeating.is_named:
                yield repeating
    for name in [*schema.set_aside("identifier"), *filter(says_subject, schema.set_aside("asked"))]:
        with suppress(InputError):  # What the user has set aside may hold anything.
            codes = as_coded(sample.table.column(sample.table.names.index(name))).codes
            if codes.max() + 1 < np.count_nonzero(codes >= 0):
                yield Repeating(schema.columns[name], np.where(codes >= 0, codes, np.nan), sample)
