import math

import numpy as np
import pytest

from broodnet import InputError
from broodnet.validation.folds import fold_numbers, holdout_rows


def random_codes(rng, rows):
    classes = rng.integers(1, 9)
    return rng.choice(classes, rows, p=rng.dirichlet(np.full(classes, 0.5)))


def class_by_fold(codes, numbers, folds):
    return np.bincount(codes * folds + numbers, minlength=(codes.max() + 1) * folds).reshape(-1, folds)


def test_holdout_has_keras_size_and_leaves_every_class_a_row():
    rng = np.random.default_rng(0)
    for _ in range(300):
        codes, fraction = random_codes(rng, rng.integers(1, 200)), rng.uniform(0, 0.95)
        kept, held = holdout_rows(codes, fraction, rng)
        assert sorted([*kept, *held]) == list(range(len(codes)))
        assert set(codes[kept]) == set(codes)
        assert len(kept) == max(math.floor(len(codes) * (1 - fraction)), len(set(codes)))


def test_holdout_is_stratified_and_shuffled():
    codes = np.repeat([0, 1, 2], [80, 120, 40])
    _, held = holdout_rows(codes, 0.2, np.random.default_rng(0))
    assert np.bincount(codes[held]).tolist() == [16, 24, 8]
    assert held.tolist() != holdout_rows(codes, 0.2, np.random.default_rng(1))[1].tolist()


def test_holdout_ignores_how_classes_are_numbered():
    codes = np.repeat([0, 1, 2], 11)
    for seed in range(10):
        one, other = (holdout_rows(c, 0.3, np.random.default_rng(seed))[1] for c in (codes, 5 - codes))
        assert one.tolist() == other.tolist()


def test_folds_differ_by_at_most_a_row_in_each_class_and_in_all():
    rng = np.random.default_rng(1)
    for _ in range(100):
        codes = random_codes(rng, rng.integers(5, 200))
        table = class_by_fold(codes, fold_numbers(codes, 5, rng), 5)
        assert np.ptp(table, axis=1).max() <= 1
        assert np.ptp(table.sum(axis=0)) <= 1


@pytest.mark.parametrize(("n_groups", "tolerance"), [(60, 0.03), (3000, 0.01), (50_000, 0.005)])
@pytest.mark.parametrize("one_class_a_group", [False, True])
def test_groups_stay_together_and_classes_stay_balanced(n_groups, tolerance, one_class_a_group):
    rng = np.random.default_rng(2)
    groups = rng.integers(n_groups, size=40_000)
    codes = rng.choice(3, 50_000, p=[0.5, 0.2, 0.3])[groups if one_class_a_group else np.arange(40_000)]
    numbers = fold_numbers(codes, 5, rng, groups)
    assert len(set(zip(groups, numbers, strict=True))) == len(set(groups))
    table = class_by_fold(codes, numbers, 5)
    assert np.abs(table / table.sum(axis=1, keepdims=True) - 0.2).max() < tolerance * (1 + one_class_a_group)


def test_as_many_groups_as_folds_fill_every_fold():
    groups = np.repeat(np.arange(5), [100, 1, 1, 3, 1])
    codes = np.r_[np.zeros(105, dtype=int), 2]
    assert set(fold_numbers(codes, 5, np.random.default_rng(0), groups)) == set(range(5))
    with pytest.raises(InputError, match="`groups` has 5"):
        fold_numbers(codes, 6, np.random.default_rng(0), groups)


def test_folds_ignore_how_groups_are_spelt():
    rng = np.random.default_rng(3)
    codes, groups = rng.integers(2, size=200), rng.integers(30, size=200)
    one, other = (fold_numbers(codes, 4, np.random.default_rng(0), g) for g in (groups, groups.astype(str)))
    assert one.tolist() == other.tolist()
