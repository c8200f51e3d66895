"""Learning from earlier rows, and scoring later ones."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from .folds import fold_numbers
from .split import USUAL_FOLDS, Split

_FIRST_SHARE = 0.4  # The earliest rows are only learned from.
# Where keeping groups apart would cost a period more of its training rows, it is scored in several parts.
_MOST_LOST_SHARE, _PARTS = 0.2, 3
# Rows that are close in time share their luck. Intervals treat a stretch as one group: the shortest
# stretches, unless longer ones show this much more variance.
_STRETCHES, _CLEARLY_MORE = (30, 12, 6), 1.3


def forward_splits(
    times: np.ndarray, groups: np.ndarray | None, folds: int | None, repeats: int, rng: np.random.Generator
) -> list[Split]:
    """Each holds out a period, and trains on the earlier rows of other groups. Equal times stay together."""
    shares = np.linspace(_FIRST_SHARE, 1, (folds or USUAL_FOLDS) + 1)[:-1]
    starts = np.unique(np.quantile(times, shares, method="higher"))
    starts = starts[starts > times.min()]
    if not len(starts):
        starts = np.unique(times)[1:2]
    masks = []
    for start, end in pairwise([*starts, np.inf]):
        masks += _apart(times < start, (times >= start) & (times < end), groups, rng)
    splits = [Split(training, held_out, 0, fold) for fold, (training, held_out) in enumerate(masks)]
    return [replace(split, repeat=repeat) for repeat in range(repeats) for split in splits]


def _apart(
    earlier: np.ndarray, period: np.ndarray, groups: np.ndarray | None, rng: np.random.Generator
) -> list[tuple[np.ndarray, np.ndarray]]:
    if groups is None:
        return [(earlier, period)]
    parts = [period]
    n_groups = len(np.unique(groups[period]))
    if np.isin(groups[earlier], groups[period]).mean() > _MOST_LOST_SHARE and n_groups > 1:
        part_of_row = np.full(len(groups), -1)
        one_stratum = np.zeros(np.count_nonzero(period), np.intp)
        part_of_row[period] = fold_numbers(one_stratum, min(_PARTS, n_groups), rng, groups[period])
        parts = [part_of_row == part for part in range(part_of_row.max() + 1)]
    masks = [(earlier & ~np.isin(groups, groups[part]), part) for part in parts]
    return [(training, held_out) for training, held_out in masks if training.any()]


def stretches(times: np.ndarray, outcomes: np.ndarray, groups: np.ndarray | None) -> np.ndarray:
    """The grouping under which `outcomes` (row, measure) vary most: stretches of time, or `groups`."""
    spreads = outcomes.std(axis=0)
    standard = (outcomes - outcomes.mean(axis=0)) / np.where(spreads > 0, spreads, 1)

    def variance(grouping: np.ndarray) -> float:
        count = len(np.unique(grouping))
        squares = sum(float((np.bincount(grouping, measure) ** 2).sum()) for measure in standard.T)
        return squares * count / max(count - 1, 1)

    options = [] if groups is None else [groups]
    for count in _STRETCHES:
        options.append(np.quantile(times, np.arange(1, count) / count).searchsorted(times))
    best, *others = options
    for option in others:
        if variance(option) > _CLEARLY_MORE * variance(best):
            best = option
    return best
