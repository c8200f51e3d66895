"""Dates and times, as seconds since 1970 in UTC."""

import datetime
import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np

from .keys import key_of

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:n]: month for month, name in enumerate(_NAMES.split(), 1) for n in (3, 4, 9)}
_DATE = re.compile(
    r"(\d{1,4}|[a-z]{3,9})(?:[-/ ]|[.년] ?)(\d\d?|[a-z]{3,9})(?:[-/ ]|[.,월] ?)(\d{1,4})[.일]?"
    r"(?:(?:t|,? )(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)? ?(?:z|utc|gmt|([+-])(\d\d):?(\d\d)?)?)?",
    re.ASCII,
)
# A month without a day, which stands for its first. Excel writes May-24.
_MONTH = re.compile(
    r"((?:19|20)\d\d)[-/](\d\d)|(\d\d?|[a-z]{3,9})[-/ ]((?:19|20)\d\d)|([a-z]{3,9})-(\d\d)", re.ASCII
)
_EPOCH = datetime.datetime(1970, 1, 1)


def seconds_of(moments: np.ndarray) -> np.ndarray:
    """Seconds for an array of datetime64 in any unit, with NaN for NaT."""
    return (moments.astype("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "s")


def are_months(seconds: np.ndarray) -> bool:
    """Whether every moment is the very start of a month."""
    moments = seconds[~np.isnan(seconds)].astype("datetime64[s]")
    return bool((moments == moments.astype("datetime64[M]")).all())


@lru_cache(maxsize=2**14)
def _day(first: str, second: str, third: str, day_first: bool) -> float:
    """Raises ValueError for what is no date."""
    if first.isdigit() and len(first) == 4:
        year, month, day = first, second, third
    elif second in _MONTHS or (day_first and first not in _MONTHS):
        day, month, year = first, second, third
    else:
        month, day, year = first, second, third
    if len(year) not in (2, 4):
        raise ValueError(year)
    century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000
    midnight = datetime.datetime(century + int(year), _MONTHS.get(month) or int(month), int(day))
    return (midnight - _EPOCH).total_seconds()


def parse_date(cell: object, day_first: bool) -> float:
    """A cell's moment, or NaN. `day_first` says how to read 01/02/2024."""
    text = key_of(cell)
    if len(text) == 8 and text.isdigit():
        text = f"{text[:4]}-{text[4:6]}-{text[6:]}"
    elif match := _MONTH.fullmatch(text):
        one, other = filter(None, match.groups())
        text = f"{one}-{other}-1" if match[1] else f"1-{one}-{other}"
        day_first = True
    if not (match := _DATE.fullmatch(text)):
        return math.nan
    first, second, third, hour, minute, seconds, half, sign, zone_hour, zone_minute = match.groups("0")
    hours = int(hour) if half == "0" else int(hour) % 12 + 12 * (half == "pm")
    try:
        midnight = _day(first, second, third, day_first)
    except ValueError:
        return math.nan
    if hours > 24 or int(minute) > 59:
        return math.nan
    ahead = (int(zone_hour) * 3600 + int(zone_minute) * 60) * (-1 if sign == "-" else 1)
    return midnight + hours * 3600 + int(minute) * 60 + float(seconds) - ahead


def parse_dates(cells: Sequence[object], day_first: bool) -> np.ndarray:
    if len(cells) > 64 and isinstance(cells[0], str):
        import pyarrow as pa

        for zone in (None, "UTC"):
            with suppress(pa.ArrowException):  # ISO 8601 needs no Python loop.
                moments = pa.array(cells, pa.string()).cast(pa.timestamp("us", zone))
                return seconds_of(moments.to_numpy(zero_copy_only=False))
    return np.array([parse_date(cell, day_first) for cell in cells], dtype=np.float64)


def two_way_dates(cells: Iterable[object]) -> list[object]:
    """The cells that are one date with the day first and another with the month first."""
    return [cell for cell in cells if abs(parse_date(cell, True) - parse_date(cell, False)) > 0]
