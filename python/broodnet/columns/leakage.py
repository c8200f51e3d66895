"""Noticing a column that gives the label away."""

import numpy as np

from ..data.sampling import shuffled_rows

_CHECKED_ROWS = 4000
_FEWEST_CHANGES = 15  # With fewer changes of label to expect, nothing can be told from chance.
_SLACK_SHARE, _FEW_SHARE = 0.02, 0.25  # Of the changes that chance would give.
_FEWEST_FOR_ORDER = 200  # In a smaller table, an honest measurement may well separate the classes.


class LeakCheck:
    """Sorts rows by one column, and counts how often the label changes from a row to the next."""

    def __init__(self, strata: np.ndarray) -> None:
        self._rows = shuffled_rows(len(strata), _CHECKED_ROWS)  # Ties must not keep the file's order.
        self._labels = strata[self._rows]
        counts = np.bincount(self._labels)
        self._n_classes = np.count_nonzero(counts)
        self._by_chance = len(self._rows) - (counts**2).sum() / max(1, len(self._rows))

    def gives_label_away(self, values: np.ndarray, is_ordered: bool) -> bool:
        if self._by_chance < _FEWEST_CHANGES:
            return False
        slack = _SLACK_SHARE * self._by_chance
        few = _FEW_SHARE * self._by_chance
        values = np.fmin(values[self._rows], np.inf)  # Missing values sort together, as one value.
        order = values.argsort()
        labels = self._labels[order]
        changes = labels[1:] != labels[:-1]
        n_changes = np.count_nonzero(changes)
        if n_changes > few + slack:
            return False
        if is_ordered and len(values) >= _FEWEST_FOR_ORDER and n_changes <= self._n_classes - 1 + slack:
            return True
        values = values[order]
        ties = values[1:] == values[:-1]
        return bool(np.count_nonzero(~ties) <= few / 2 and np.count_nonzero(changes & ties) <= slack)
