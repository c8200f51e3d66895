"""The user's own folds: a scikit-learn splitter, pairs of row numbers, or a fold for each row."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Protocol, TypeAlias, runtime_checkable

import numpy as np

from ..aliases import Vector
from ..data.cells import as_coded, as_column, cells_of
from ..data.values.keys import key_of
from ..errors import InputError, InputTypeError
from .groups import codes_by_row
from .split import Split

MOST_SPLITS = 500
_NEVER_HELD_OUT = "-1"  # As in scikit-learn's `PredefinedSplit`.

Pair: TypeAlias = Sequence[np.ndarray]


@runtime_checkable
class Splitter(Protocol):
    def split(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> Iterator[Pair]: ...

    def get_n_splits(self) -> int: ...


OwnFolds: TypeAlias = "Splitter | Iterable[Pair] | Vector"


def own_splits(
    given: OwnFolds, strata: np.ndarray, groups: np.ndarray | None, rows: np.ndarray
) -> list[Split]:
    """Splits of the usable `rows`. `given`, `strata` and `groups` are about all the user's rows."""
    pairs = list(islice(_pairs(given, strata, groups), MOST_SPLITS + 1))
    if len(pairs) > MOST_SPLITS:
        raise InputError(f"`folds` gives more than {MOST_SPLITS} splits, and each is trained. Give fewer.")
    splits = []
    repeat = fold = 0
    is_taken = np.zeros(len(rows), bool)
    for number, pair in enumerate(pairs, 1):
        training, held_out = (_mask(part, len(strata), number)[rows] for part in pair)
        if (training & held_out).any():
            row = rows[training & held_out].min() + 1
            raise InputError(f"Split {number} of `folds` both learns from row {row:,} and holds it out.")
        if not (training.any() and held_out.any()):
            continue
        if (held_out & is_taken).any():
            repeat += 1
            fold = 0
            is_taken[:] = False
        splits.append(Split(training, held_out, repeat, fold))
        fold += 1
        is_taken |= held_out
    if not splits:
        raise InputError("No split of `folds` has labelled rows both to learn from and to hold out.")
    return splits


def _pairs(given: OwnFolds, strata: np.ndarray, groups: np.ndarray | None) -> Iterator[Pair]:
    if isinstance(given, Splitter):
        try:
            yield from given.split(np.zeros((len(strata), 1)), strata, groups)
        except ValueError as error:
            raise InputError(f"`folds` can't split these rows: {error}") from None
    elif isinstance(given, Iterator) or (isinstance(given, list | tuple) and given and _is_pair(given[0])):
        for pair in given:
            if not _is_pair(pair):
                raise InputError("Each split in `folds` must be a pair: training rows and held-out rows.")
            yield pair
    elif hasattr(given, "__len__"):
        yield from _pairs_of_labels(given, len(strata))
    else:
        raise InputTypeError(f"`folds` must be a number, a splitter or a fold for each row, not {given!r}.")


def _is_pair(item: object) -> bool:
    return isinstance(item, list | tuple) and len(item) == 2


def _pairs_of_labels(labels: Vector, n_rows: int) -> Iterator[Pair]:
    codes = codes_by_row(labels, n_rows, "folds")
    coded = as_coded(as_column(cells_of(labels)))
    keys = [key_of(coded.values[coded.codes[row]]) for row in np.unique(codes, return_index=True)[1]]
    named = [(key, code) for key, code in zip(keys, np.unique(codes), strict=True) if code >= 0]
    # By length first, so that fold 10 follows fold 9.
    for key, code in sorted(named, key=lambda fold: (len(fold[0]), fold[0])):
        if key != _NEVER_HELD_OUT:
            yield codes != code, codes == code


def _mask(rows: np.ndarray, n_rows: int, number: int) -> np.ndarray:
    rows = np.atleast_1d(rows)
    if rows.dtype == bool and rows.shape == (n_rows,):
        return rows
    if rows.size and (rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= n_rows):
        raise InputError(f"Split {number} of `folds` names rows that the table's {n_rows:,} do not include.")
    mask = np.zeros(n_rows, bool)
    mask[rows.astype(np.intp)] = True
    return mask
