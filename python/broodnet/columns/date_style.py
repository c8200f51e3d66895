"""How a column's dates were written in training, which is how they are read from then on."""

import datetime
from typing import NamedTuple

import numpy as np

from ..aliases import State
from ..arguments import one_of, whole_number
from ..data.cells import Coded
from ..data.sampling import sample
from ..data.tags import Tag, tag_of, tagged
from ..data.values.centuries import first_of_short_years, first_year_around
from ..data.values.dates import USUAL_FIRST_YEAR, Dates, read_dates, seconds_of
from ..data.values.zones import find_zone, offsets_in, zone_with
from ..errors import InputError
from ..messages import listed
from ..storage.checks import typed
from .findings import Findings

_ORDERS = ("day first", "month first", "unknown")
_SEVERAL_ZONES = "several"
_TIMES_FOR_ZONE = 200
_CENTURY = 100 * 366 * 86_400
_TAIL = 0.005  # Of the dates, at either end, that have no say in the century.


def is_datetime(column: np.ndarray) -> bool:
    return column.dtype.kind == "M"


class DateStyle(NamedTuple):
    """With a zone, a column's seconds are UTC's. Without one, they are those of each cell's own clock."""

    order: str = "unknown"  # Of day and month, in dates with one of the `separators`.
    separators: str = ""
    first_year: int = USUAL_FIRST_YEAR
    zone: str = ""

    @classmethod
    def of_moments(cls, moments: np.ndarray) -> tuple["DateStyle", np.ndarray]:
        return cls(zone=tag_of(moments).zone), seconds_of(moments)

    @classmethod
    def of_text(cls, name: str, coded: Coded, findings: Findings) -> tuple["DateStyle", np.ndarray]:
        """Also the seconds of each of the column's values."""
        dates = read_dates(coded.values)
        style = cls()
        is_short = ~np.isnan(dates.short_years) & ~np.isnan(np.fmax(dates.by_day, dates.by_month))
        if is_short.any():
            style = style._replace(first_year=first_of_short_years(dates.short_years[is_short]))
            dates = read_dates(coded.values, style.first_year)
        stated = coded.context.day_first
        lead = dates.day_lead() if stated is None else 2 * stated - 1
        if lead == 0 and dates.are_two_way.any():
            findings.add("date order", name, _examples(coded, dates.are_two_way))
            lead = -1
        separators = "".join(chr(int(code)) for code in np.unique(dates.separators) if code)
        if lead and separators:
            style = style._replace(order="day first" if lead > 0 else "month first", separators=separators)
        local = dates.by_day if lead > 0 else dates.by_month
        is_zoned = ~np.isnan(dates.offsets + local)
        if is_zoned.any():
            some = sample(np.flatnonzero(is_zoned), _TIMES_FOR_ZONE)
            has_plain = (~is_zoned & ~np.isnan(local)).any()
            zone = zone_with(dates.offsets[some], local[some]) or ("UTC" if has_plain else _SEVERAL_ZONES)
            style = style._replace(zone=zone)
        return style, style._seconds(name, local, dates.offsets)

    def around(self, seconds: np.ndarray) -> "DateStyle":
        """Two digits come to mean a year near these moments."""
        present = seconds[~np.isnan(seconds)]
        first_year = first_year_around(present.min(), present.max())
        if np.ptp(present) > _CENTURY:  # Some are placeholders, such as the year 9999.
            first_year = first_year_around(*np.quantile(present, [_TAIL, 1 - _TAIL], method="nearest"))
        return self._replace(first_year=first_year)

    def read_moments(self, name: str, moments: np.ndarray) -> np.ndarray:
        seconds = seconds_of(moments)
        theirs = tag_of(moments).zone
        if bool(theirs) == bool(self.zone):
            return seconds
        if theirs:
            return seconds + offsets_in(_known_zone(name, theirs), seconds, are_local=False)
        return self._seconds(name, seconds, np.full(len(seconds), np.nan))

    def as_moments(self, seconds: np.ndarray) -> np.ndarray:
        """The opposite of `read_moments`, by the clock of training."""
        zone = find_zone(self.zone) if self.zone else None
        local = seconds + offsets_in(zone, seconds, are_local=False) if zone else seconds
        moments = np.round(local * 1000).astype("datetime64[ms]")
        return tagged(moments, Tag(zone="UTC")) if self.zone and not zone else moments

    def read_text(self, name: str, coded: Coded) -> np.ndarray:
        """The seconds of each of a column's values."""
        dates = read_dates(coded.values, self.first_year, self.zone)
        local = self._in_order(name, coded, dates) if np.count_nonzero(dates.separators) else dates.by_day
        return self._seconds(name, local, dates.offsets)

    def _in_order(self, name: str, coded: Coded, dates: Dates) -> np.ndarray:
        if (stated := coded.context.day_first) is not None:
            return dates.by_day if stated else dates.by_month
        is_familiar = np.isin(dates.separators, [0, *map(ord, self.separators)])
        is_day_first = self.order == "day first"
        familiar = dates.only(is_familiar)
        if (familiar.need_month_first.sum() - familiar.need_day_first.sum()) * (2 * is_day_first - 1) > 0:
            contrary = is_familiar & (dates.need_month_first if is_day_first else dates.need_day_first)
            raise _order_error(
                name, f"had the {self.order} in training, but now has", _examples(coded, contrary)
            )
        local = dates.by_day if is_day_first else dates.by_month
        if is_familiar.all():
            return local
        return np.where(is_familiar, local, _as_the_table_shows(name, coded, dates, ~is_familiar))

    def _seconds(self, name: str, local: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        if not self.zone:
            return local
        is_plain = np.isnan(offsets) & ~np.isnan(local)
        if is_plain.any():
            offsets = offsets.copy()
            offsets[is_plain] = offsets_in(_known_zone(name, self.zone), local[is_plain], are_local=True)
        return local - offsets

    @classmethod
    def from_dict(cls, stored: State) -> "DateStyle":
        return cls(
            one_of(stored["order"], "order", _ORDERS),
            typed(stored["separators"], str),
            whole_number(typed(stored["first_year"], int), "first_year", 1000, 9900),
            typed(stored["zone"], str),
        )


def _as_the_table_shows(name: str, coded: Coded, dates: Dates, are_new: np.ndarray) -> np.ndarray:
    """For dates in a spelling that training lacked."""
    either = np.fmax(dates.by_day, dates.by_month)
    new = dates.only(are_new)
    if not new.are_two_way.any():
        return either
    lead = new.day_lead()
    if not lead and not dates.day_lead():
        lead = coded.context.day_lead()
    if not lead or (new.need_day_first.any() and new.need_month_first.any()):
        examples = _examples(coded, are_new & dates.are_two_way)
        raise _order_error(name, "has dates that could have the day or the month first:", examples)
    return np.where(dates.are_two_way, dates.by_day if lead > 0 else dates.by_month, either)


def _examples(coded: Coded, chosen: np.ndarray) -> str:
    return listed((str(coded.values[index]) for index in np.flatnonzero(chosen)), 2)


def _order_error(name: str, problem: str, examples: str) -> InputError:
    return InputError(
        f"Column {name!r} {problem} {examples}. "
        "Set `day_first` in `reading` to true or false, or write them as year-month-day."
    )


def _known_zone(column: str, name: str) -> datetime.tzinfo:
    zone = find_zone(name)
    if zone is None:
        cause = "training had several" if name == _SEVERAL_ZONES else f"the zone {name!r} is not known"
        raise InputError(
            f"Column {column!r} has times with a zone in one table and without in the other, and {cause}. "
            "Give the times with their zone, as in 2024-03-15 09:30+01:00."
        )
    return zone
