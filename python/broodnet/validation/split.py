"""Training rows and held-out rows, which need not be each other's complement."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..aliases import State
from ..arguments import whole_number
from ..storage.checks import array
from .folds import fold_numbers

USUAL_FOLDS = 5
_MOST_NUMBER = 1000


@dataclass(frozen=True, eq=False)
class Split:
    """Two masks over the rows. Within one repeat, a row is held out at most once."""

    training: np.ndarray
    held_out: np.ndarray
    repeat: int
    fold: int

    def among(self, rows: np.ndarray, n_rows: int) -> "Split":
        """The same split in a table of `n_rows`, where its own rows have these numbers."""
        training, held_out = np.zeros((2, n_rows), bool)
        training[rows] = self.training
        held_out[rows] = self.held_out
        return Split(training, held_out, self.repeat, self.fold)

    def to_dict(self) -> State:
        masks = np.packbits([self.training, self.held_out], axis=1)
        return {"masks": masks, "repeat": self.repeat, "fold": self.fold}

    @classmethod
    def from_dict(cls, stored: State, n_rows: int) -> Self:
        packed = array(stored["masks"], np.uint8, (2, -(-n_rows // 8)))
        training, held_out = np.unpackbits(packed, axis=1, count=n_rows).view(bool)
        repeat, fold = (
            whole_number(stored[name], name, 0, n_rows + _MOST_NUMBER) for name in ("repeat", "fold")
        )
        return cls(training, held_out, repeat, fold)


def random_splits(
    strata: np.ndarray, groups: np.ndarray | None, folds: int | None, repeats: int, rng: np.random.Generator
) -> list[Split]:
    """Each leaves out one fold. Strata are spread evenly, and the rows of a group stay together."""
    n_groups = len(strata) if groups is None else len(np.unique(groups))
    folds = min(folds or max(2, min(USUAL_FOLDS, n_groups)), len(strata))
    splits = []
    for repeat in range(repeats):
        numbers = fold_numbers(strata, folds, rng, groups)
        splits += [Split(numbers != fold, numbers == fold, repeat, fold) for fold in range(folds)]
    return splits


def fold_of_row(splits: list[Split]) -> np.ndarray:
    """The number of the first split that holds each row out, or -1."""
    folds = np.full(len(splits[0].held_out), -1, np.int32)
    for number, split in reversed(list(enumerate(splits))):
        folds[split.held_out] = number
    return folds
