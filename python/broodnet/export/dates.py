"""From dates in ISO 8601 to a date column's seconds."""

import numpy as np

from ..columns.date import Date
from .graph import Graph, Value, joined

_MONTH_AND_DAY = r"(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31"
_FOURTH = r"(0[48]|[2468][048]|[13579][26])"
_DATE = rf"([1-9]\d{{3}}-({_MONTH_AND_DAY})|([1-9]\d{_FOURTH}|{_FOURTH}00)-02-29)"
_MINUTE = r"([01]\d|2[0-3]):[0-5]\d"
_TIME = rf"[T ]{_MINUTE}(:[0-5]\d(\.\d+)?)?"
_OFFSET = rf"(Z|[+-]{_MINUTE})"
_DAYS_TO_1970 = 719_468  # From March of the year 0.


def seconds_of(graph: Graph, column: Date) -> Value:
    """A cell without a digit is missing. A date in another form stops the run, lest it be misread."""
    zone = column.style.zone
    needs_offset = zone not in ("", "UTC")  # ONNX knows no zone's summer time.
    example = "2024-03-15T09:30:00+01:00" if needs_offset else "2024-03-15 or 2024-03-15T09:30:00"
    given = graph.input(column.name, object, f'A date, as in {example}, or "".')
    # One more cell, so that there are pieces to pick even without rows.
    cells = joined([given, given.alike(np.array([""]))])
    is_missing = cells.matches(r"\D*")
    is_date = cells.matches(_DATE + _TIME + _OFFSET if needs_offset else f"{_DATE}({_TIME}{_OFFSET}?)?")
    start, after_letter = _split(cells.unless(is_date.apply("Not"), np.array("1970-01-01")), "T")
    date, after_space = _split(start, " ")
    time, _ = _split(after_letter.apply("StringConcat", after_space), "Z")
    time, ahead = _split(time, "+")
    time, behind = _split(time, "-")
    seconds = _days(date).cast(np.float64) * 86_400 + _clock(time)
    if zone:
        seconds = seconds - _clock(ahead) + _clock(behind)
    seconds += graph.zero_if(is_date | is_missing, f"Write column {column.name!r} as in {example}")
    start_and_stop = (graph.constant(np.array([end]), np.int64) for end in (0, -1))
    return seconds.unless(is_missing, np.nan).apply("Slice", *start_and_stop)


def _pieces(texts: Value, mark: str) -> Value:
    return texts.graph.node("StringSplit", [texts], [object, np.int64], {"delimiter": mark})[0]


def _split(texts: Value, mark: str) -> tuple[Value, Value]:
    """What comes before the mark, and what comes after it, if there is one."""
    pieces = _pieces(texts.apply("StringConcat", np.array(mark * 2)), mark)
    return pieces.take(0, axis=1), pieces.take(1, axis=1)


def _clock(times: Value) -> Value:
    """The seconds of 09:30 or 09:30:15, and 0 for an empty text."""
    filled = times.alike(np.array("0")).apply("StringConcat", times).apply("StringConcat", np.array(":0:0"))
    numbers = _pieces(filled, ":").take(np.arange(3), axis=1).cast(np.float64)
    return (numbers * np.array([3600, 60, 1])).sum(axis=1)


def _days(dates: Value) -> Value:
    """Years that start in March have the leap day last. Whole numbers divide without a rest."""
    numbers = _pieces(dates, "-").cast(np.int64)
    year, month, day = (numbers.take(place, axis=1) for place in range(3))
    year -= (month < 3).cast(np.int64)
    months_since_march = (month + 9).apply("Mod", 12)
    day_of_year = (months_since_march * 153 + 2) / 5 + day - 1
    return year * 365 + year / 4 - year / 100 + year / 400 + day_of_year - _DAYS_TO_1970
