"""Dates and times, as seconds since 1970."""

import datetime
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .durations import CLOCK, clock_seconds
from .keys import MISSING, key_of, spelling_of
from .zones import written_offset

USUAL_FIRST_YEAR = 1969  # Of the hundred that two digits can mean, as POSIX has it.

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:n]: month for month, name in enumerate(_NAMES.split(), 1) for n in (3, 4, 9)}
_DAY = re.compile(
    r"(\d{1,4}|[a-z]{3,9})([-/ ]|[.년年] ?)(\d\d?|[a-z]{3,9})(?:[-/ ]|[.,월月] ?)(\d{1,4})[.일日]?", re.ASCII
)
_PACKED_DAY = re.compile(r"(\d{4})(\d\d|[a-z]{3})(\d\d)", re.ASCII)
_PACKED_TIME = re.compile(r"(\d{8})[t_ ]?(\d\d)(\d\d)(\d\d)(z?)", re.ASCII)
# A month without a day, which stands for its first. Excel writes May-24.
_MONTH = re.compile(
    r"((?:19|20)\d\d)[-/](\d\d)|(\d\d?|[a-z]{3,9})[-/ ]((?:19|20)\d\d)|([a-z]{3,9})-(\d\d)", re.ASCII
)
_QUARTER = re.compile(r"((?:19|20)\d\d)[- ]?q([1-4])", re.ASCII)
_WEEKDAY = re.compile(
    r"\(?\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b\.?\)?,?|\(.\)|.요일", re.ASCII
)
# A time, and the zone after it. Unix's `date` puts the year after both.
_TIME = re.compile(
    rf"(?:t|,? at |,? |(?<=\d{{4}}):|(?<=[a-z]\d\d):|^){CLOCK} ?"
    r"(?:((?:utc|gmt)?[+-]\d\d?(?::?\d\d)?)(?: [a-z]{3,5})?|([a-z][a-z_/]*))? ?(?:[(\[].*[)\]])?( .*)?$",
    re.ASCII,
)
_WITH_MONTH_NAME = re.compile(rf"(?<![a-z])(?:{'|'.join(_MONTHS)})(?![a-z])")
_LONGEST = 100
_FEW_CELLS = 64  # Up to here, a loop is quicker than Arrow.
_EPOCH = datetime.datetime(1970, 1, 1)
_DAY_SECONDS = 86_400

# A cell's items of `Dates`.
_Date = tuple[float, float, float, float, float]
_NO_DATE = (math.nan, math.nan, math.nan, math.nan, 0)


class Dates(NamedTuple):
    """For each of some cells, what it says. Times are by the cell's own clock, and NaN if it is no date."""

    by_day: np.ndarray  # If the day comes first.
    by_month: np.ndarray
    offsets: np.ndarray  # NaN without a zone.
    short_years: np.ndarray  # A year of two digits, or NaN.
    separators: np.ndarray  # The code of the mark in 01/02/2024; 0 if the spelling shows the order.

    @property
    def are_two_way(self) -> np.ndarray:
        return np.abs(self.by_day - self.by_month) > 0

    @property
    def need_day_first(self) -> np.ndarray:
        return np.isnan(self.by_month) & ~np.isnan(self.by_day)

    @property
    def need_month_first(self) -> np.ndarray:
        return np.isnan(self.by_day) & ~np.isnan(self.by_month)

    def day_lead(self) -> int:
        """How many more cells need the day first than the month."""
        lead = int(self.need_day_first.sum() - self.need_month_first.sum())
        if lead == 0 and self.are_two_way.any() and len(np.unique(self.by_day[~np.isnan(self.by_day)])) > 12:
            return are_months(self.by_day) - are_months(self.by_month)  # Not the first days of every January.
        return lead

    def only(self, kept: np.ndarray) -> "Dates":
        return Dates(*(items[kept] for items in self))


def seconds_of(moments: np.ndarray) -> np.ndarray:
    """Seconds for an array of datetime64 in any unit, with NaN for NaT."""
    return (moments.astype("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "s")


def are_months(seconds: np.ndarray) -> bool:
    """Whether every moment is the very start of a month."""
    moments = seconds[~np.isnan(seconds)].astype("datetime64[s]")
    return bool((moments == moments.astype("datetime64[M]")).all())


def is_date(cell: object) -> bool:
    by_day, by_month, *_ = _read(cell, USUAL_FIRST_YEAR, "")
    return not (math.isnan(by_day) and math.isnan(by_month))


def read_dates(cells: Sequence[object], first_year: int = USUAL_FIRST_YEAR, home: str = "") -> Dates:
    """A year of two digits is one of the hundred from `first_year`. `home` is as for `written_offset`."""
    if len(cells) > _FEW_CELLS and isinstance(cells[0], str) and (dates := _read_iso(cells)):
        return dates
    return Dates(*np.array([_read(cell, first_year, home) for cell in cells], np.float64).reshape(-1, 5).T)


def _read_iso(cells: Sequence[object]) -> Dates | None:
    """ISO 8601 needs no Python loop."""
    import pyarrow as pa
    import pyarrow.compute as pc

    def seconds(texts: pa.Array, zone: str | None) -> np.ndarray:
        return seconds_of(texts.cast(pa.timestamp("us", zone)).to_numpy(zero_copy_only=False))

    absent = np.full(len(cells), np.nan)
    with suppress(pa.ArrowException):
        texts = pa.array(cells, pa.string())
        texts = pc.if_else(pc.is_in(texts, pa.array(list(MISSING))), None, texts)
        with suppress(pa.ArrowException):
            local = seconds(texts, None)
            return Dates(local, local, absent, absent, np.zeros(len(cells)))
        in_utc = seconds(texts, "UTC")
        local = seconds(pc.replace_substring_regex(texts, r"(Z|[+-]\d\d(:?\d\d)?)$", ""), None)
        return Dates(local, local, np.round(local - in_utc), absent, np.zeros(len(cells)))
    return None


def _read(cell: object, first_year: int, home: str) -> _Date:
    text = key_of(cell)
    if len(text) > _LONGEST:
        return _NO_DATE
    if match := _PACKED_TIME.fullmatch(text):
        text = match.expand(r"\1 \2:\3:\4\5")
    match = _TIME.search(text) if ":" in text else None
    if not match:
        return _read_day(text, first_year)
    *clock, offset, zone, rest = match.groups()
    by_day, by_month, _, short_year, separator = _read_day(text[: match.start()] + (rest or ""), first_year)
    seconds = clock_seconds(*clock)
    midnight = by_month if math.isnan(by_day) else by_day
    if seconds > _DAY_SECONDS or math.isnan(midnight):
        return _NO_DATE
    ahead = math.nan
    if offset or zone:
        ahead = written_offset(offset or _with_capitals(zone, cell), midnight + seconds, home)
        if math.isnan(ahead):
            return _NO_DATE
    return by_day + seconds, by_month + seconds, ahead, short_year, separator


def _with_capitals(zone: str, cell: object) -> str:
    match = re.search(zone, spelling_of(cell), re.IGNORECASE) if "/" in zone else None
    return match[0] if match else zone


@lru_cache(maxsize=2**15)
def _read_day(text: str, first_year: int) -> _Date:
    if match := _MONTH.fullmatch(text):
        one, other = filter(None, match.groups())
        year, month = (one, other) if match[1] else (other, one)
        return _in_one_order(year, month, "1", first_year)
    if match := _DAY.fullmatch(text):
        first, separator, second, third = match.groups()
        if (first.isdigit() and len(first) == 4) or separator[0] in "년年":
            return _in_one_order(first, second, third, first_year)
        if second in _MONTHS:
            return _in_one_order(third, second, first, first_year)
        if first in _MONTHS:
            return _in_one_order(third, first, second, first_year)
        by_day = _midnight(third, second, first, first_year)
        by_month = _midnight(third, first, second, first_year)
        return by_day, by_month, math.nan, _short(third), ord(separator[0])
    if match := _PACKED_DAY.fullmatch(text):
        return _in_one_order(match[1], match[2], match[3], first_year)
    if match := _QUARTER.fullmatch(text):
        return _in_one_order(match[1], str(3 * int(match[2]) - 2), "1", first_year)
    if (bare := " ".join(_WEEKDAY.sub(" ", text).split()).strip(",")) != text:
        return _read_day(bare, first_year)
    return _read_words(text, first_year) if _WITH_MONTH_NAME.search(text) else _NO_DATE


def _read_words(text: str, first_year: int) -> _Date:
    """Any other way to write a month's name, a day and a year: 15Mar2020, March 15th, 2020."""
    numbers = re.findall(r"[0-9]+", text)
    has_full_year = any(len(number) == 4 for number in numbers)
    if not (len(numbers) == 2 or (len(numbers) == 1 and has_full_year)):
        return _NO_DATE
    from dateutil import parser

    try:
        day = parser.parse(text, default=datetime.datetime(4, 1, 1), ignoretz=True)
    except (ValueError, OverflowError):
        return _NO_DATE
    # dateutil's century would change with today's date.
    year = str(day.year) if has_full_year else f"{day.year % 100:02}"
    is_whole = day.year > 4 and year in numbers and day.time() == datetime.time()
    return _in_one_order(year, str(day.month), str(day.day), first_year) if is_whole else _NO_DATE


def _in_one_order(year: str, month: str, day: str, first_year: int) -> _Date:
    midnight = _midnight(year, month, day, first_year)
    return midnight, midnight, math.nan, _short(year), 0


def _short(year: str) -> float:
    return int(year) if len(year) == 2 else math.nan


def _midnight(year: str, month: str, day: str, first_year: int) -> float:
    if len(year) not in (2, 4):
        return math.nan
    full_year = int(year) if len(year) == 4 else first_year + (int(year) - first_year) % 100
    try:
        return (
            datetime.datetime(full_year, _MONTHS.get(month) or int(month), int(day)) - _EPOCH
        ).total_seconds()
    except ValueError:
        return math.nan
