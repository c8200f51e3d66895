"""Rows that repeat more often than chance would have it, as after a join or oversampling."""

import numpy as np

from ..data.matrix import Matrix
from ..data.sampling import some_rows

_LEAST_SHARE = 0.01  # Fewer repeats than this can't move a score.
_SAMPLE_ROWS, _SAMPLE_CELLS = 20_000, 2_000_000
_FEWEST_SAMPLED = 500
_BLOCK_CELLS = 1_000_000
# A pattern is unlikely if independent columns would give it this many rows, or fewer.
_UNLIKELY = 0.01
# Copies share their label. Patterns whose labels differ by this share of chance recur by nature.
_MOST_DISAGREEMENT = 0.2
# A table has few patterns if each has this many rows, and each column has far fewer values than that.
_ROWS_OF_A_PATTERN, _PATTERNS_OF_A_VALUE = 4, 3
# Among thinly spread patterns, chance leaves many with a single row. Copying a class leaves next to none.
_FEWEST_PATTERNS, _LEAST_SINGLE_SHARE = 20, 0.05
_MOST_COPIES = 20  # A text with more is a stock phrase, or empty.
_FEWEST_TWINS = 0.3  # Of the rows.


class _Patterns:
    """The different rows of a matrix."""

    def __init__(self, checksums: np.ndarray) -> None:
        _, self.first_rows, self.of_row, self.sizes = np.unique(
            checksums, return_index=True, return_inverse=True, return_counts=True
        )


def find_copies(
    x: Matrix, checksums: np.ndarray, strata: np.ndarray, has_sentences: bool
) -> np.ndarray | None:
    """A number for each row that its copies share, or None if the table has too few to matter.

    `x` may lie on disk. Rows that repeat by nature stay apart, since new rows will repeat them too.
    """
    n_rows = len(checksums)
    n_repeats = np.count_nonzero(np.diff(np.sort(checksums)) == 0)
    if not x.shape[1] or n_repeats < max(2, _LEAST_SHARE * n_rows):
        return None
    patterns = _Patterns(checksums)
    if _are_cells_of_a_table(patterns, strata):
        return patterns.of_row
    size = min(_SAMPLE_ROWS, max(_FEWEST_SAMPLED, _SAMPLE_CELLS // x.shape[1]))
    columns = np.sort(x[some_rows(n_rows, size)].T, axis=1)
    if n_rows > _ROWS_OF_A_PATTERN * len(patterns.sizes) and not has_sentences:
        most_values = np.count_nonzero(np.diff(columns), axis=1).max() + 1
        if most_values * _PATTERNS_OF_A_VALUE <= len(patterns.sizes):
            return None
    elif n_rows <= _ROWS_OF_A_PATTERN * len(patterns.sizes) and _has_copied_class(patterns, strata):
        return patterns.of_row

    is_copied = patterns.sizes > 1
    if has_sentences:
        is_copied &= patterns.sizes <= max(_MOST_COPIES, _LEAST_SHARE * n_rows)
    else:
        is_copied[is_copied] = n_rows * _chances(x, patterns.first_rows[is_copied], columns) <= _UNLIKELY
    rows = is_copied[patterns.of_row]
    if rows.sum() - is_copied.sum() < max(2, _LEAST_SHARE * n_rows):
        return None
    if _disagreement(patterns.of_row[rows], strata[rows]) > _MOST_DISAGREEMENT * _chance_disagreement(strata):
        return None
    return np.where(rows, patterns.first_rows[patterns.of_row], np.arange(n_rows))


def _chances(x: Matrix, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Of each of these rows, if the sorted `columns` were independent."""
    logs = np.zeros(len(rows))
    length = max(1, _BLOCK_CELLS // len(columns))
    for start in range(0, len(rows), length):
        part = slice(start, start + length)
        for column, values in zip(columns, x[rows[part]].T, strict=True):
            counts = column.searchsorted(values, "right") - column.searchsorted(values)
            logs[part] += np.log(np.maximum(counts, 1) / len(column))
    return np.exp(logs)


def _are_cells_of_a_table(patterns: _Patterns, strata: np.ndarray) -> bool:
    """A table of counts has each pattern once for each class. A row's twin would teach the opposite label."""
    has_twin = patterns.sizes[patterns.of_row] > 1
    n_cells = len(np.unique(patterns.of_row * (strata.max() + 1) + strata))
    return n_cells == len(strata) and has_twin.mean() > _FEWEST_TWINS


def _has_copied_class(patterns: _Patterns, strata: np.ndarray) -> bool:
    n_strata = strata.max() + 1
    pairs, sizes = np.unique(patterns.of_row * n_strata + strata, return_counts=True)
    n_patterns = np.bincount(pairs % n_strata)
    n_single = np.bincount(pairs % n_strata, sizes == 1)
    return bool(((n_patterns >= _FEWEST_PATTERNS) & (n_single < _LEAST_SINGLE_SHARE * n_patterns)).any())


def _disagreement(pattern: np.ndarray, strata: np.ndarray) -> float:
    """How often two rows of a pattern have different labels."""
    order = np.lexsort((np.random.default_rng(0).random(len(pattern)), pattern))
    is_pair = np.diff(pattern[order]) == 0
    return float((np.diff(strata[order])[is_pair] != 0).mean())


def _chance_disagreement(strata: np.ndarray) -> float:
    return float(1 - ((np.bincount(strata) / len(strata)) ** 2).sum())
