"""Stratified choices of rows. Classes come as codes: whole numbers from 0."""

import math

import numpy as np

from ..errors import InputError

# This many groups are placed one at a time. The rest are small enough to be dealt in bulk.
_LARGE_GROUPS = 1000
_SINGLE_ROWS = 50  # Of the groups with one row, only so many: those of the rarest classes.


def holdout_rows(
    codes: np.ndarray, fraction: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The rows to keep and the rows to hold out, each in ascending order.

    As many are held as Keras' `validation_split` holds, unless that would take a class's last row.
    """
    held = holdout_mask(codes, len(codes) - math.floor(len(codes) * (1.0 - fraction)), rng)
    return np.flatnonzero(~held), np.flatnonzero(held)


def holdout_mask(codes: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """Mark `size` rows, from each class in proportion. Every class keeps a row, so there may be fewer."""
    shuffled, places = _shuffle_within_classes(codes, rng)
    counts = np.bincount(codes)
    counts = counts[counts > 0]
    starts = counts.cumsum() - counts
    size = min(size, len(codes) - len(counts))
    due = counts * size / max(len(codes), 1)
    taken = np.minimum(due.astype(np.intp), counts - 1)
    short = size - taken.sum()
    while short:
        # Largest remainders first. Chance breaks ties, so the numbering of the classes plays no part.
        queue = np.lexsort((places[starts], taken - due))
        can_spare = queue[taken[queue] < counts[queue] - 1]
        taken[can_spare[:short]] += 1
        short = size - taken.sum()
    held = np.empty(len(codes), dtype=bool)
    held[shuffled] = np.arange(len(codes)) < (starts + taken).repeat(counts)
    return held


def fold_numbers(
    codes: np.ndarray, folds: int, rng: np.random.Generator, groups: np.ndarray | None = None
) -> np.ndarray:
    """Each row's fold, from 0. Classes are spread evenly, and the rows of a group stay together."""
    if groups is not None:
        return _fold_groups(codes, folds, rng, groups)
    numbers = np.empty(len(codes), dtype=np.intp)
    shuffled, _ = _shuffle_within_classes(codes, rng)
    numbers[shuffled] = np.arange(len(codes)) % folds
    return numbers


def _shuffle_within_classes(codes: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Rows class by class in random order, and the place that each drew in the shuffle."""
    shuffled = rng.permutation(len(codes))
    # NumPy sorts narrow integers in linear time.
    narrow = codes.astype(np.min_scalar_type(codes.max(initial=0)))
    places = narrow[shuffled].argsort(kind="stable")
    return shuffled[places], places


def _fold_groups(codes: np.ndarray, folds: int, rng: np.random.Generator, groups: np.ndarray) -> np.ndarray:
    _, first_rows, group_of_row = np.unique(groups, return_index=True, return_inverse=True)
    n_groups = len(first_rows)
    if n_groups < folds:
        raise InputError(f"`groups` has {n_groups} distinct values, too few for {folds} folds.")
    # Random numbers, handed out by first appearance so that the spelling of the groups plays no part.
    renumbered = np.empty(n_groups, dtype=np.int64)
    renumbered[first_rows.argsort()] = rng.permutation(n_groups)
    group_of_row = renumbered[group_of_row]

    # One entry for each class within each group, ordered by group.
    totals = np.bincount(codes)
    pairs, counts = np.unique(group_of_row * len(totals) + codes, return_counts=True)
    group, code = np.divmod(pairs, len(totals))
    share = counts / totals[code]
    bounds = np.searchsorted(group, np.arange(n_groups + 1))

    fold_of_group = np.full(n_groups, -1, dtype=np.intp)
    load = np.zeros((folds, len(totals)))
    sizes = np.zeros(folds)
    weight = np.bincount(group, share**2)
    n_plural = int((np.bincount(group, counts) > 1).sum())
    n_large = max(folds, min(_LARGE_GROUPS, n_plural + _SINGLE_ROWS))
    for large in np.argsort(-weight, kind="stable")[:n_large]:
        own = slice(bounds[large], bounds[large + 1])
        # The fold where the sum of squared class shares grows least; of equals, the smallest.
        fold = np.lexsort((sizes, (load[:, code[own]] * share[own]).sum(axis=1)))[0]
        fold_of_group[large] = fold
        load[fold, code[own]] += share[own]
        sizes[fold] += counts[own].sum()

    if n_groups > n_large:
        by_class = np.split(code.argsort(kind="stable"), np.bincount(code).cumsum()[:-1])
        for rare_first in totals.argsort(kind="stable"):
            entries = by_class[rare_first]
            _deal(group[entries], share[entries], fold_of_group, folds)
    return fold_of_group[group_of_row]


def _deal(group: np.ndarray, share: np.ndarray, fold_of_group: np.ndarray, folds: int) -> None:
    """Place the groups of one class that have no fold yet, so that each fold gets what it lacks."""
    free = fold_of_group[group] < 0
    if free.any():
        load = np.bincount(fold_of_group[group[~free]], share[~free], minlength=folds)
        lacking = np.maximum(1 / folds - load, 0).cumsum()
        middles = (share[free].cumsum() - share[free] / 2) / share[free].sum()
        fold_of_group[group[free]] = np.searchsorted(lacking / lacking[-1], middles)
