"""What was noticed about the columns, gathered so that each kind is said once."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ..errors import warn
from ..messages import listed, note, plural

_WARNINGS = {
    "stray": "Some cells are not of their column's kind, and count as missing: {}. "
    "Mend them, or give such a column another role in training with `roles`.",
    "mixed": "Columns that mix numbers with text are used as categories: {}. "
    'If they are measurements, mend the text or give them the role "number" in `roles`.',
    "date order": "Some dates could have the day or the month first, and are read with the month first: {}. "
    "Set `day_first` in `reading` to true or false, or write them as year-month-day.",
    "ticks": "A comma could mark decimals or part a list of codes, and is taken for the latter: {}. "
    'If they are numbers, give the column the role "number" in `roles`.',
    "leak": "The label can be read off {} alone. If that is not known before the label is, "
    'give it the role "ignore" in `roles`: the scores would flatter the model.',
    "infinite": "Some cells are infinite, and count as the most extreme value of their column: {}.",
    "unseen": "Some categories were not seen in training, and add nothing to the prediction: {}.",
    "far": "Some values lie far outside those of training, so their rows' predictions may be poor: {}. "
    "If one is a code for missing, leave its cell empty.",
    "empty": "Some rows are empty where training rows hardly ever were, so their predictions may be poor: "
    "{}. Fill those cells in, or train on rows with such gaps too.",
    "shift": "Some columns look unlike their training values, so predictions may be poor: {}. "
    "Check their units and coding.",
}
_NOTES = {
    "twins": "Columns with two common spellings of one number are used as categories: {}. "
    'If they are measurements, give them the role "number" in `roles`.',
    "declared": "A factor is a category, even where its values look like measurements or dates: {}. "
    'To use one as those, give it the role "number" or "date" in `roles`.',
    "slips": "Some rare values differ from a common one only in letter case or a detail of spelling, and "
    'count as it: {}. To keep them apart, give the column the role "category" in `roles`.',
}
_OF_SINGLE_ROWS = ("far", "empty")  # Not worth saying of a column that has shifted as a whole.
_MOST_COLUMNS, _MOST_ROWS = 8, 5


class _Finding(NamedTuple):
    detail: str
    rows: list[int]  # The first few, counted from 1.

    def text(self, column: str) -> str:
        detail = f" ({self.detail})" if self.detail else ""
        rows = f" in {plural('row', len(self.rows))} {listed(self.rows, _MOST_ROWS)}" if self.rows else ""
        return f"{column!r}{detail}{rows}"


class Findings:
    """Without `are_wanted`, checks that only serve a warning are skipped.

    `names_rows` is for tables that are gone through from the user's first row on, and not for a sample.
    """

    def __init__(self, are_wanted: bool = True, names_rows: bool = True) -> None:
        self.are_wanted = are_wanted
        self.n_rows = 0  # Before those that are being looked at.
        self._names_rows = names_rows
        self._found: dict[str, dict[str, _Finding]] = defaultdict(dict)

    def add(self, kind: str, column: str, detail: str = "", rows: np.ndarray | None = None) -> None:
        """With no `rows`, the finding is about the whole column. With empty `rows`, there is none."""
        if rows is None or len(rows):
            self._add(kind, column, detail, [] if rows is None else (rows[: _MOST_ROWS + 1] + 1).tolist())

    def _add(self, kind: str, column: str, detail: str, rows: list[int]) -> None:
        named = self._found[kind].setdefault(column, _Finding(detail, [])).rows
        if self._names_rows and len(named) <= _MOST_ROWS:
            named += [self.n_rows + row for row in rows]

    def include(self, other: "Findings") -> None:
        """`other` is about the rows that come next."""
        for kind, columns in other._found.items():
            for column, finding in columns.items():
                self._add(kind, column, *finding)
        self.n_rows += other.n_rows

    def warn(self) -> None:
        for kind, columns in self._found.items():
            items = [each.text(name) for name, each in columns.items() if not self._is_covered(kind, name)]
            rest = f"; and {len(items) - _MOST_COLUMNS:,} more" if len(items) > _MOST_COLUMNS else ""
            if items:
                say = note if kind in _NOTES else warn
                say((_WARNINGS | _NOTES)[kind].format("; ".join(items[:_MOST_COLUMNS]) + rest))

    def _is_covered(self, kind: str, column: str) -> bool:
        if kind not in _OF_SINGLE_ROWS:
            return False
        is_stray = kind == "empty" and column in self._found.get("stray", ())
        return is_stray or column in self._found.get("shift", ())
