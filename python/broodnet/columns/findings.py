"""What was noticed about the columns, gathered so that each kind is said once."""

from collections import defaultdict

from ..errors import warn
from ..messages import note

_WARNINGS = {
    "stray": "Some cells are not of their column's kind, and count as missing: {}. "
    "Mend them, or give such a column another role in training with `roles`.",
    "mixed": "Columns that mix numbers with text are used as categories: {}. "
    'If they are measurements, mend the text or give them the role "number" in `roles`.',
    "date order": "Some dates could have the day or the month first, and are read with the month first: {}. "
    "Write them as year-month-day to settle it.",
    "leak": "The label can be read off {} alone. If that is not known before the label is, "
    'give it the role "ignore" in `roles`: the scores would flatter the model.',
    "infinite": "Some cells are infinite, and count as the most extreme value of their column: {}.",
    "unseen": "Some categories were not seen in training, and add nothing to the prediction: {}.",
    "shift": "Some columns look unlike their training values, so predictions may be poor: {}. "
    "Check their units and coding.",
}
_NOTES = {
    "slips": "Some rare values differ from a common one only in letter case or a detail of spelling, and "
    'count as it: {}. To keep them apart, give the column the role "category" in `roles`.',
}
_MOST_COLUMNS = 8


class Findings:
    def __init__(self, are_wanted: bool = True) -> None:
        self.are_wanted = are_wanted  # If not, checks that only serve a warning are skipped.
        self._found: dict[str, dict[str, str]] = defaultdict(dict)

    def add(self, kind: str, column: str, detail: str = "") -> None:
        self._found[kind].setdefault(column, detail)

    def include(self, other: "Findings") -> None:
        for kind, columns in other._found.items():
            self._found[kind].update(columns)

    def warn(self) -> None:
        for kind, columns in self._found.items():
            items = [f"{name!r} ({detail})" if detail else repr(name) for name, detail in columns.items()]
            rest = f" and {len(items) - _MOST_COLUMNS:,} more" if len(items) > _MOST_COLUMNS else ""
            say = note if kind in _NOTES else warn
            say((_WARNINGS | _NOTES)[kind].format(", ".join(items[:_MOST_COLUMNS]) + rest))
