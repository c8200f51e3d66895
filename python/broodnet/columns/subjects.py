"""Which of the columns whose values recur names whom a row is about, and which are codes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..data.table import Table
from .code import Code, Subject
from .findings import Findings
from .headers import (
    PLACE_OR_KIND,
    POSSIBLE_SUBJECT,
    SUBJECT,
    words_of,
)
from .kind import Candidate, ColumnKind
from .number import Number
from .repeating import FEWEST_IF_NAMED, LEAST_RECURRING, LEAST_RECURRING_IF_NAMED, Repeating
from .text import Text

# How many subjects it takes: by a bare noun, and by behaviour.
_FEWEST_IF_NOUN, _FEWEST = 10, 20
# How alike the labels of one subject must be, and by how many standard errors.
_LEAST_LIKENESS, _SURE_ERRORS, _ERRORS_IF_NAMED = 0.05, 5, 3
# With no other sign, subjects have few rows each and much likeness.
_MOST_ROWS_EACH, _STRONG_LIKENESS, _MOSTLY_RECURRING = 16, 0.2, 0.6
_OFTEN_RECURRING = 0.45  # Two rows each give a half.
_LEAST_BREADTH, _SURE_BREADTH = 2, 4
_FEWEST_ATTRIBUTES, _DECISIVE_LIKENESS = 2, 0.3
_ERRORS_OF_A_CODE = 4
_ROUGH_SHARE = 0.6  # Of a code's likeness.
_MOST_SELDOM_CODES = 3000  # More values than this that seldom recur are amounts, such as bills.
_ROUNDING = 1.25  # For subjects of unequal size.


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
        if len(recurrence.sizes) > _MOST_SELDOM_CODES and recurrence.recurring_share < _OFTEN_RECURRING:
            return False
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
    if recurrence.recurring_share < LEAST_RECURRING_IF_NAMED or column.is_measured:
        return False
    if SUBJECT.fullmatch(words):
        return len(recurrence.sizes) >= FEWEST_IF_NAMED
    if POSSIBLE_SUBJECT.fullmatch(words):
        return recurrence.usual_size * _FEWEST_IF_NOUN <= _ROUNDING * column.sample.n_rows
    # Such as shop_id. But type_id and product_id are categories, with few values or a long tail.
    is_alike = recurrence.standard_errors(recurrence.likeness) > _ERRORS_IF_NAMED
    is_regular = recurrence.recurring_share >= _MOSTLY_RECURRING and not recurrence.has_long_tail
    return is_alike and len(recurrence.sizes) >= _FEWEST and is_regular


def _is_subject_by_behaviour(column: Repeating) -> bool:
    recurrence = column.recurrence
    if len(recurrence.sizes) < _FEWEST or recurrence.recurring_share < LEAST_RECURRING:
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
    # Where most values have one row, as with a ship's tickets, random folds hold the mix that new rows will.
    if recurrence.breadth < _SURE_BREADTH or recurrence.recurring_share < _OFTEN_RECURRING:
        return False
    mostly_recurs = recurrence.recurring_share >= _MOSTLY_RECURRING
    if mostly_recurs and n_attributes >= _FEWEST_ATTRIBUTES and likeness >= _DECISIVE_LIKENESS:
        return True
    if recurrence.has_long_tail:
        return False
    if n_attributes >= _FEWEST_ATTRIBUTES:
        return is_small or not recurrence.has_ragged_sizes
    return is_small and mostly_recurs and likeness >= _STRONG_LIKENESS and not column.is_measured
