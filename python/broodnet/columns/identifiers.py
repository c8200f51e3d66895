"""Columns that only name their row, and so can teach nothing about new ones."""

import re
from collections.abc import Collection

import numpy as np

from ..data.cells import Coded
from ..data.values.keys import is_blank
from .headers import POSSIBLE_IDENTIFIER, QUANTITY, says_identifier, words_of

_FEWEST_ROWS = 10
# The share of different values above which text is an identifier; and any column, if its name says so.
_DISTINCT_SHARE, _DISTINCT_SHARE_IF_NAMED = 0.95, 0.5
_FEW_VALUES, _MOST_BLANK_SPELLINGS = 100, 1000
# Row names may have gaps, so they span up to this many times their number.
_ROW_NAME_SPAN = 100
_EXPECTED_TIES = 10  # So many would be expected among measurements, where there are none.
_FEWEST_UNNAMED_ROWS = 30
_FIRST_ROWS = 200
_ROW_NAMES = re.compile(r"X(\.\d)?|\.\.\.1")


def is_text_identifier(name: str, coded: Coded) -> bool:
    counts = coded.counts()
    # Repeated blanks, such as R's "", are missing values and no sign of a category.
    repeated = np.flatnonzero(counts > 1)[:_MOST_BLANK_SPELLINGS]
    blanks = [index for index in repeated if is_blank(coded.values[index])]
    n_distinct = len(set(map(str, coded.values))) if len(counts) < _FEW_VALUES else len(counts)
    n_present = counts.sum() - counts[blanks].sum()
    share = _DISTINCT_SHARE_IF_NAMED if says_identifier(name) else _DISTINCT_SHARE
    return n_present >= _FEWEST_ROWS and n_distinct - len(blanks) > share * n_present


def is_number_identifier(name: str, values: np.ndarray, names: Collection[str]) -> bool:
    """Whole numbers that lie close together and yet never tie count the rows, unless named as a quantity."""
    words = words_of(name)
    is_sure = says_identifier(name)
    are_row_names = _ROW_NAMES.fullmatch(name) and "Y" not in names
    is_named = is_sure or are_row_names or POSSIBLE_IDENTIFIER.fullmatch(words)
    if not (is_named or _may_count_rows(name, values, names)):
        return False
    values = values[np.isfinite(values)]
    if len(values) < _FEWEST_ROWS or (values != np.floor(values)).any():
        return False
    distinct = np.unique(values)
    if is_sure:
        return len(distinct) > _DISTINCT_SHARE_IF_NAMED * len(values)
    span = float(distinct[-1]) - float(distinct[0]) + 1
    tied_span = max(len(values), len(values) ** 2 / (2 * _EXPECTED_TIES))
    crowded = span <= (_ROW_NAME_SPAN * len(values) if are_row_names else tied_span)
    return crowded and len(distinct) == len(values)


def _may_count_rows(name: str, values: np.ndarray, names: Collection[str]) -> bool:
    """A quick look at the first rows. A table's only column, and X beside Y, are spared."""
    if len(values) < _FEWEST_UNNAMED_ROWS or len(names) < 2 or _ROW_NAMES.fullmatch(name):
        return False
    first = values[:_FIRST_ROWS]
    if (first != np.floor(first)).any() or len(set(first.tolist())) < len(first):
        return False
    return not QUANTITY.fullmatch(words_of(name))
