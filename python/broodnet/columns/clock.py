"""The order of the rows in time: as the user gave it, or as a date column suggests."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..aliases import Vector
from ..data.cells import column_by_row
from ..data.matrix import Matrix, column_of
from ..data.sampling import some_rows
from ..errors import InputError
from .date import Date
from .findings import Findings
from .headers import BIRTH, DATE, words_of
from .kind import Candidate, ColumnKind
from .number import Number
from .schema import Schema

_LONGEST_SPAN = 30  # In years. Dates that span more may be births under another name.
_YEAR = 365.25 * 86400
# Numbers that are dates, by their range: years, 202403, and seconds or milliseconds since 1970.
_UNITS_OF_A_YEAR = {(1900, 2100): 1, (190_001, 210_012): 100, (3e8, 4e9): _YEAR, (3e11, 4e12): 1000 * _YEAR}
_MOST_MISSING = 0.05
_FEWEST_TIMES, _FEWEST_ROWS = 3, 50
_IN_STEP = 0.95  # The rank correlation from which two orders count as one.
_CHECKED_ROWS = 5000


@dataclass(frozen=True)
class Clock:
    name: str | None
    times: np.ndarray  # Of the matrix's rows, on any scale.
    place: int | None = None  # Of the times in the matrix, if they come from there.
    spans_a_lifetime: bool = False

    def is_in_step_with(self, values: np.ndarray) -> bool:
        """Whether `values` rise or fall with the times."""
        rows = some_rows(len(values), _CHECKED_ROWS)
        ranks = np.array([_ranks(self.times[rows]), _ranks(values[rows])])
        return bool(ranks.std(axis=1).all() and abs(np.corrcoef(ranks)[0, 1]) >= _IN_STEP)


def read_times(values: Vector, n_rows: int) -> np.ndarray:
    """The user's `time` as numbers, with NaN where it is missing."""
    column = column_by_row(values, n_rows, "time")
    findings = Findings()
    learned = Date.learn(Candidate("time", column, None, (), lambda: 0, findings))
    learned = learned or Number.learn(Candidate("time", column, None, (), lambda: 0, findings))
    if learned is None or learned.values is None:
        raise InputError("`time` must hold dates or numbers. Write dates as year-month-day.")
    findings.warn()
    return learned.values


def date_clocks(schema: Schema, x: Matrix) -> Iterator[Clock]:
    """A clock for each date column that could tell when a row came about."""
    for name, places in schema.places().items():
        years = years_spanned(schema.columns[name])
        if years is not None and len(x) >= _FEWEST_ROWS:
            times = column_of(x, places[0])
            if len(np.unique(times)) >= _FEWEST_TIMES:
                yield Clock(name, times, places[0], years > _LONGEST_SPAN)


def years_spanned(column: ColumnKind) -> float | None:
    """None for a column that is no date, has many gaps, or is named as a birth."""
    if not (isinstance(column, Date | Number) and column.scale) or column.missing > _MOST_MISSING:
        return None
    least, most = column.scale.least, column.scale.most
    units = (units for (low, high), units in _UNITS_OF_A_YEAR.items() if low <= least and most <= high)
    in_a_year = _YEAR if isinstance(column, Date) else next(units, None)
    if in_a_year is None:
        return None
    words = words_of(column.name)
    if BIRTH.search(words) or not (isinstance(column, Date) or DATE.fullmatch(words)):
        return None
    return (most - least) / in_a_year


def slow_inputs(clock: Clock, schema: Schema, x: Matrix) -> list[int]:
    """The inputs by which a network could learn a period's luck by heart: the time, and the time of year."""
    slow = []
    for name, places in schema.places().items():
        column = schema.columns[name]
        if name == clock.name or (
            isinstance(column, Date) and clock.is_in_step_with(column_of(x, places[0]))
        ):
            has_year = isinstance(column, Date) and "year" in column.cycles
            slow += places[: 3 if has_year else 1]
    return slow


def _ranks(values: np.ndarray) -> np.ndarray:
    ordered = np.sort(values)
    return (ordered.searchsorted(values) + ordered.searchsorted(values, "right")) / 2
