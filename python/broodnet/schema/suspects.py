"""Columns that would flatter a model: identifiers, and those that give the label away."""

import re
from collections.abc import Collection

import numpy as np

from .sampling import shuffled_rows

_FEWEST_ROWS = 10
# Names that say "identifier", including those that readers give to a column of row names.
_SURE = re.compile(r"(.* )?(id|uuid|guid|identifier)|id .*|unnamed 0|row ?(names?|number|id)|.*아이디|")
# Names that a measurement might have too.
_POSSIBLE = re.compile(
    r"(.* )?(no|nr|num|number|index|idx|key|code|serial|row|record|obs|case|sample|subject|patient|customer)"
    r"|.*(id|번호|순번|연번)"
)
_ROW_NAMES = re.compile(r"X(\.\d)?|\.\.\.1")


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def is_text_identifier(name: str, n_distinct: int, n_present: int) -> bool:
    """Text that hardly ever repeats can teach nothing about new rows."""
    share = 0.5 if _SURE.fullmatch(_words(name)) else 0.95
    return n_present >= _FEWEST_ROWS and n_distinct > share * n_present


def is_number_identifier(name: str, values: np.ndarray, names: Collection[str]) -> bool:
    """Values alone never show it, since doses and years count up too: the name must agree."""
    words = _words(name)
    sure = _SURE.fullmatch(words)
    row_names = _ROW_NAMES.fullmatch(name) and "Y" not in names
    if not (sure or row_names or _POSSIBLE.fullmatch(words)):
        return False
    values = values[np.isfinite(values)]
    if len(values) < _FEWEST_ROWS or (values != np.floor(values)).any():
        return False
    distinct = np.unique(values)
    if sure:
        return len(distinct) > len(values) / 2
    span = float(distinct[-1]) - float(distinct[0]) + 1
    # So many measurements in so narrow a range would have had ties.
    crowded = span <= (100 * len(values) if row_names else max(len(values), len(values) ** 2 / 20))
    return crowded and len(distinct) == len(values)


class LeakCheck:
    """Sorts rows by one column, and counts how often the label changes from a row to the next."""

    def __init__(self, label_codes: np.ndarray) -> None:
        rows = shuffled_rows(len(label_codes), 4000)  # Ties must not keep the file's order.
        self._rows = rows[label_codes[rows] >= 0]
        self._labels = label_codes[self._rows]
        counts = np.bincount(self._labels)
        self._n_classes = np.count_nonzero(counts)
        self._by_chance = len(self._rows) - (counts**2).sum() / max(1, len(self._rows))

    def gives_label_away(self, values: np.ndarray, ordered: bool) -> bool:
        if self._by_chance < 15:
            return False
        values = np.fmin(values[self._rows], np.inf)  # Missing values sort together, as one value.
        order = values.argsort()
        labels = self._labels[order]
        changes = labels[1:] != labels[:-1]
        n_changes, slack, few = np.count_nonzero(changes), 0.02 * self._by_chance, self._by_chance / 4
        if n_changes > few + slack:
            return False
        # In a small table, an honest measurement may well separate the classes.
        if ordered and len(values) >= 200 and n_changes <= self._n_classes - 1 + slack:
            return True
        values = values[order]
        ties = values[1:] == values[:-1]
        return bool(np.count_nonzero(~ties) <= few / 2 and np.count_nonzero(changes & ties) <= slack)
