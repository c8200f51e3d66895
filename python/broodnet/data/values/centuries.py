"""Which hundred years a year of two digits is among."""

import numpy as np

# Years are put as late as they can be, unless they would start or end after these.
_LATEST_START, _LATEST_END = 2029, 2068
_ROUNDING = 5  # Years, so that a model does not tell its earliest and latest.
_FIRST, _LAST = 1000, 9900


def first_of_short_years(short_years: np.ndarray) -> int:
    """The earliest year that they mean. The longest stretch without any lies before it."""
    years = np.unique(short_years).astype(int)
    gaps = np.diff(years, prepend=years[-1] - 100)
    starts = _LATEST_START - (_LATEST_START - years[gaps == gaps.max()]) % 100
    start = int(starts.min())
    return start - 100 if start + 100 - gaps.max() > _LATEST_END else start


def first_year_around(earliest: float, latest: float) -> int:
    """The start of the hundred years that have these moments, in seconds, in their middle."""
    first, last = (
        np.array([earliest, latest]).astype("datetime64[s]").astype("datetime64[Y]").astype(int) + 1970
    )
    start = _ROUNDING * round(((first + last) / 2 - 50) / _ROUNDING)
    return int(np.clip(max(min(start, first), last - 99), _FIRST, _LAST))
