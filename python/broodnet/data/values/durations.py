"""Times of day and lengths of time, as seconds."""

import datetime
import math
import re
from collections.abc import Sequence

import numpy as np

from .keys import key_of

# The groups are those that `clock_seconds` takes.
CLOCK = r"(?:(오전|오후) ?)?(\d{1,5}):([0-5]\d)(?::([0-5]\d|60)([.,]\d+)?)? ?(?:([ap])\.?m\b\.?)?"
_SIGNED_CLOCK = re.compile(rf"(-?){CLOCK}", re.ASCII)
_MINUTES_AND_SECONDS = re.compile(r"(\d{1,3}):([0-5]\d(?:\.\d+)?)", re.ASCII)
_PART = r"\d+(?:\.\d+)? ?(?:days?|d|hours?|hrs?|h|minutes?|mins?|m|seconds?|secs?|s)"
_ONE_PART = re.compile(rf"-?{_PART}", re.ASCII)
_PARTS = re.compile(rf"-?(?:{_PART},? ?){{1,4}}(?:\+?\d\d?:\d\d:\d\d(?:\.\d+)?)?", re.ASCII)
_ISO = re.compile(r"p(?=\d+d|t\d)(\d+d)?(t(\d+h)?(\d+m)?([\d.]+s)?)?", re.ASCII)


def clock_seconds(
    korean_half: str | None,
    hour: str,
    minute: str,
    second: str | None,
    fraction: str | None,
    half: str | None,
) -> float:
    hours = int(hour)
    if half or korean_half:
        hours = hours % 12 + 12 * (half == "p" or korean_half == "오후")
    return hours * 3600 + int(minute) * 60 + float(f"{second or 0}.{(fraction or '.')[1:]}")


def parse_duration(cell: object, minutes_first: bool = False) -> float:
    """For 06:20, 6:20:34 PM, 1 days 06:20:34, 1h 30m and PT90M, and Python's own types; else NaN."""
    if isinstance(cell, datetime.timedelta):
        return cell.total_seconds()
    if isinstance(cell, np.timedelta64):
        return float(cell / np.timedelta64(1, "s"))
    text = key_of(cell.replace(tzinfo=None) if isinstance(cell, datetime.time) else cell)
    if (match := _MINUTES_AND_SECONDS.fullmatch(text)) and (minutes_first or "." in text):
        return 60 * int(match[1]) + float(match[2])
    if match := _SIGNED_CLOCK.fullmatch(text):
        seconds = clock_seconds(*match.groups()[1:])
        return -seconds if match[1] else seconds
    text = text.partition(" (~")[0]  # lubridate adds the length in other words.
    if _ISO.fullmatch(text):
        return _by_pandas(text.upper())
    if _PARTS.fullmatch(text):
        text = re.sub(r"(?<![a-z])d(?![a-z])", "days", text)
        return _by_pandas(re.sub(r"(hr|min|sec)s", r"\1", text))
    return math.nan


def have_minutes_first(cells: Sequence[object]) -> bool:
    """Whether 06:20 is minutes and seconds: as in race times, where 59:12 stands beside 1:02:33."""
    texts = [cell.strip() for cell in cells if isinstance(cell, str)]
    short = list(filter(None, map(_MINUTES_AND_SECONDS.fullmatch, texts)))
    if any("." in match[2] for match in short):
        return True
    return any(int(match[1]) > 24 for match in short) and any(text.count(":") == 2 for text in texts)


def is_sure_duration(cell: object) -> bool:
    """Alone, 5m may be metres, and 3 days is a number with a unit."""
    return not _ONE_PART.fullmatch(key_of(cell)) and not math.isnan(parse_duration(cell))


def _by_pandas(text: str) -> float:
    import pandas as pd

    try:
        return pd.Timedelta(text).total_seconds()
    except (ValueError, OverflowError):
        return math.nan
