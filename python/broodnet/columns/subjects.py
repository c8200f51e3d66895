"""Noticing the column that says whom a row is about, when some subjects have several rows."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..data.cells import as_coded
from ..data.sampling import some_rows
from ..data.table import Table
from ..errors import InputError
from .category import Category
from .code import Code, Subject
from .findings import Findings
from .headers import (
    BIRTH,
    OCCASION,
    PLACE_OR_KIND,
    POSSIBLE_SUBJECT,
    QUANTITY,
    SUBJECT,
    says_identifier,
    says_subject,
    words_of,
)
from .kind import Candidate, ColumnKind
from .number import Number
from .recurrence import Recurrence
from .schema import Schema
from .text import Text

# How many subjects it takes: by a name that leaves no doubt, by a bare noun, and by behaviour.
_FEWEST_IF_NAMED, _FEWEST_IF_NOUN, _FEWEST = 5, 10, 20
_LEAST_RECURRING_IF_NAMED, _LEAST_RECURRING = 0.02, 0.2
# How alike the labels of one subject must be, and by how many standard errors.
_LEAST_LIKENESS, _SURE_ERRORS, _ERRORS_IF_NAMED = 0.05, 5, 3
# With no other sign, subjects have few rows each and much likeness.
_MOST_ROWS_EACH, _STRONG_LIKENESS, _MOSTLY_RECURRING = 16, 0.2, 0.6
_LEAST_BREADTH, _SURE_BREADTH = 2, 4
_MOST_SEARCHED_NUMBERS = 300  # In a wider table, some column would pass by chance.
_FEWEST_ATTRIBUTES, _DECISIVE_LIKENESS = 2, 0.3
_FEWEST_CODES, _ERRORS_OF_A_CODE = 12, 4  # A network's bins tell fewer values apart anyway.
_ROUGH_SHARE = 0.6  # Of a code's likeness.
_ROUNDING = 1.25  # For subjects of unequal size.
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
        recurs = n_values[place] >= _FEWEST_IF_NAMED and recurring_shares[place] >= _LEAST_RECURRING_IF_NAMED
        if recurs and isinstance(column, Number | Category | Text):
            repeating = Repeating(column, sample.matrix[:, place], sample)
            is_searched = not isinstance(column, Number) or len(n_values) <= _MOST_SEARCHED_NUMBERS
            recurs_often = n_values[place] >= _FEWEST_CODES and recurring_shares[place] >= _LEAST_RECURRING
            if (is_searched and recurs_often) or repeating.is_named:
                yield repeating
    for name in [*schema.set_aside("identifier"), *filter(says_subject, schema.set_aside("asked"))]:
        with suppress(InputError):  # What the user has set aside may hold anything.
            codes = as_coded(sample.table.column(sample.table.names.index(name))).codes
            if codes.max() + 1 < np.count_nonzero(codes >= 0):
                yield Repeating(schema.columns[name], np.where(codes >= 0, codes, np.nan), sample)


def find_subject(columns: list[Repeating], originals: Callable[[], np.ndarray]) -> Repeating | None:
    """`originals` gives the numbers of the sample's rows that are no copies."""
    named = [each for each in columns if _is_subject_by_name(each)]
    found = named or [
        each
        for each in columns
        if _is_subject_by_behaviour(each) and _is_subject_by_behaviour(each.take(originals()))
    ]
    # A name beats a measurement. Of patients within hospitals, a new patient is the usual new row.
    return max(found, key=lambda each: (not each.is_measured, len(each.recurrence.sizes)), default=None)


def as_subject(found: Repeating, table: Table) -> ColumnKind:
    """What may be a quantity stays one too. Serial numbers would only tell a subject's place in the file."""
    return _relearned(Subject, found, table, keeps_number=not (found.is_named or found.is_serial))


def find_codes(
    columns: list[Repeating], table: Table, originals: Callable[[], np.ndarray]
) -> list[ColumnKind]:
    """Whole numbers whose labels jump from one value to the next, as with postcodes, become codes too."""

    def is_code(column: Repeating) -> bool:
        recurrence = column.recurrence
        is_rough = recurrence.standard_errors(recurrence.roughness) > _ERRORS_OF_A_CODE
        is_rough = is_rough and recurrence.roughness > _ROUGH_SHARE * recurrence.likeness
        return is_rough and recurrence.breadth > _LEAST_BREADTH and not column.is_measured

    numbers = [each for each in columns if isinstance(each.column, Number)]
    return [
        _relearned(Code, each, table, keeps_number=True)
        for each in numbers
        if is_code(each) and is_code(each.take(originals()))
    ]


def _relearned(kind: type[Code], found: Repeating, table: Table, keeps_number: bool) -> ColumnKind:
    name = found.column.name
    cells = table.column(table.names.index(name))
    column = kind.learn(Candidate(name, cells, kind.role, table.names, lambda: 0, Findings())).column
    if keeps_number and isinstance(column, Code) and isinstance(found.column, Number):
        return replace(column, number=found.column)
    return column


def _is_subject_by_name(column: Repeating) -> bool:
    if not column.is_named:
        return False
    recurrence = column.recurrence
    words = words_of(column.column.name)
    if recurrence.recurring_share < _LEAST_RECURRING_IF_NAMED or column.is_measured:
        return False
    if SUBJECT.fullmatch(words):
        return len(recurrence.sizes) >= _FEWEST_IF_NAMED
    if POSSIBLE_SUBJECT.fullmatch(words):
        return recurrence.usual_size * _FEWEST_IF_NOUN <= _ROUNDING * column.sample.n_rows
    # Such as shop_id. But type_id and product_id are categories, with few values or a long tail.
    is_alike = recurrence.standard_errors(recurrence.likeness) > _ERRORS_IF_NAMED
    is_regular = recurrence.recurring_share >= _MOSTLY_RECURRING and not recurrence.has_long_tail
    return is_alike and len(recurrence.sizes) >= _FEWEST and is_regular


def _is_subject_by_behaviour(column: Repeating) -> bool:
    recurrence = column.recurrence
    if len(recurrence.sizes) < _FEWEST or recurrence.recurring_share < _LEAST_RECURRING:
        return False
    likeness = recurrence.likeness
    if likeness < _LEAST_LIKENESS or recurrence.standard_errors(likeness) < _SURE_ERRORS:
        return False
    if recurrence.breadth < _LEAST_BREADTH or PLACE_OR_KIND.fullmatch(words_of(column.column.name)):
        return False
    if isinstance(column.column, Text):
        return recurrence.comes_in_runs and recurrence.has_even_sizes
    is_small = recurrence.usual_size <= _MOST_ROWS_EACH
    n_attributes = recurrence.count_attributes(column.sample.matrix) - 1
    if isinstance(column.column, Number):
        likeness = recurrence.roughness
        if likeness < _LEAST_LIKENESS or recurrence.standard_errors(likeness) < _SURE_ERRORS:
            # Neighbours are alike too, as with a quantity, or with serial numbers in a file sorted by class.
            return column.is_serial and is_small and n_attributes >= _FEWEST_ATTRIBUTES
    if recurrence.comes_in_runs or recurrence.has_even_sizes:
        return True
    if recurrence.breadth < _SURE_BREADTH:
        return False
    mostly_recurs = recurrence.recurring_share >= _MOSTLY_RECURRING
    if mostly_recurs and n_attributes >= _FEWEST_ATTRIBUTES and likeness >= _DECISIVE_LIKENESS:
        return True
    if recurrence.has_long_tail:
        return False
    if n_attributes >= _FEWEST_ATTRIBUTES:
        return is_small or not recurrence.has_ragged_sizes
    return is_small and mostly_recurs and likeness >= _STRONG_LIKENESS and not column.is_measured
