"""Time zones. A zone is a name such as Asia/Seoul, or an offset such as +09:00. Offsets are in seconds."""

import datetime
import math
import re
from functools import cache, lru_cache

import numpy as np

_OFFSET = re.compile(r"(?:utc|gmt)?([+-])(\d\d?)(?::?(\d\d))?", re.IGNORECASE | re.ASCII)
# An abbreviation means what it does in the first of these that has it: CST is not China's.
_COMMON_ZONES = """
    America/New_York America/Chicago America/Denver America/Los_Angeles America/Anchorage America/Halifax
    America/St_Johns Pacific/Honolulu Europe/London Europe/Lisbon Europe/Berlin Europe/Athens Europe/Moscow
    Asia/Seoul Asia/Tokyo Asia/Hong_Kong Asia/Kolkata Asia/Karachi Asia/Jakarta Asia/Jerusalem
    Australia/Sydney Australia/Adelaide Australia/Perth Pacific/Auckland Africa/Johannesburg Africa/Lagos
    Africa/Nairobi Africa/Maputo America/Santiago America/Sao_Paulo
"""
# The zone database has none of these.
_MORE_ABBREVIATIONS = {
    "ET": "America/New_York", "CT": "America/Chicago", "MT": "America/Denver", "PT": "America/Los_Angeles",
    "BRT": "-03", "ART": "-03", "COT": "-05", "PET": "-05", "TRT": "+03", "GST": "+04", "ICT": "+07",
    "SGT": "+08", "MYT": "+08", "PHT": "+08", "UT": "UTC",
}  # fmt: skip
_WINTER_AND_SUMMER = (datetime.datetime(2020, 1, 15), datetime.datetime(2020, 7, 15))
_EPOCH = datetime.datetime(1970, 1, 1)
_STEP = 900  # Clocks change on a quarter of an hour.
_EARLIEST, _LATEST = -6e10, 2.5e11  # Within the years 1 to 9999.


@lru_cache(maxsize=256)
def find_zone(name: str) -> datetime.tzinfo | None:
    from zoneinfo import ZoneInfo

    try:
        if match := _OFFSET.fullmatch(name):
            ahead = datetime.timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
            return datetime.timezone(-ahead if match[1] == "-" else ahead)
        return datetime.UTC if name.upper() in ("UTC", "GMT", "Z") else ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return None


def zone_name(zone: datetime.tzinfo) -> str:
    """dateutil's zones know only their file."""
    return re.sub(r".*zoneinfo/|'\)$", "", str(zone)).replace("tzutc()", "UTC")


def offsets_in(zone: datetime.tzinfo, seconds: np.ndarray, are_local: bool) -> np.ndarray:
    """How far the zone's clocks are ahead at these times, which are its own or UTC's."""
    if isinstance(zone, datetime.timezone):
        return np.full(len(seconds), zone.utcoffset(None).total_seconds())
    steps, places = np.unique(np.nan_to_num(seconds).clip(_EARLIEST, _LATEST) // _STEP, return_inverse=True)
    moments = [
        (_EPOCH + datetime.timedelta(seconds=step * _STEP)).replace(tzinfo=zone) for step in steps.tolist()
    ]
    return np.array([_offset(each if are_local else zone.fromutc(each)) for each in moments])[places]


def written_offset(text: str, local_seconds: float, home: str = "") -> float:
    """For +09:00, EST or Asia/Seoul after a time; else NaN. `home` has first claim to an abbreviation."""
    if (offset := _abbreviations(home).get(text.upper())) is not None:
        return offset
    zone = find_zone(_MORE_ABBREVIATIONS.get(text.upper(), text))
    if zone is None:
        return math.nan
    return _offset((_EPOCH + datetime.timedelta(seconds=local_seconds)).replace(tzinfo=zone))


def zone_with(offsets: np.ndarray, local_seconds: np.ndarray) -> str | None:
    """A zone whose clocks were so far ahead at those times, if a common one was."""
    if np.ptp(offsets) == 0:
        hours, minutes = divmod(abs(int(offsets[0])) // 60, 60)
        return f"{'-' if offsets[0] < 0 else '+'}{hours:02}:{minutes:02}"
    for name in _COMMON_ZONES.split():
        zone = find_zone(name)
        if zone and (offsets_in(zone, local_seconds - offsets, are_local=False) == offsets).all():
            return name
    return None


def _offset(moment: datetime.datetime) -> float:
    return (moment.utcoffset() or datetime.timedelta()).total_seconds()


@cache
def _abbreviations(home: str) -> dict[str, float]:
    zones = filter(None, map(find_zone, reversed([*home.split(), *_COMMON_ZONES.split()])))
    moments = [moment.replace(tzinfo=zone) for zone in zones for moment in _WINTER_AND_SUMMER]
    return {str(moment.tzname()): _offset(moment) for moment in moments}
