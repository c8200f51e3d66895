import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from broodnet.tasks.calibration import calibration_rows, class_logits, fit_blends


def test_with_many_rows_the_blend_is_a_logistic_regression():
    rng = np.random.default_rng(0)
    outputs, weights = rng.normal(size=(2, 50_000, 1)) * 3, rng.uniform(0, 2, 50_000)
    codes = (0.7 * outputs[0, :, 0] + 0.2 * outputs[1, :, 0] - 2 > rng.logistic(size=50_000)).astype(np.intp)
    logits, log_shares = np.array([*map(class_logits, outputs)]), np.log(np.bincount(codes) / len(codes))
    ((shares, offsets),) = fit_blends(logits, codes, [weights], log_shares, np.zeros(2))
    oracle = LogisticRegression(C=1e9, tol=1e-9).fit(outputs[..., 0].T, codes, weights)
    np.testing.assert_allclose(shares, oracle.coef_[0], atol=2e-3)
    np.testing.assert_allclose(np.diff(offsets), oracle.intercept_, atol=5e-3)


def test_a_kind_that_is_always_wrong_is_not_turned_around():
    codes = np.arange(300) % 3
    ((shares, _),) = fit_blends(
        -np.eye(3)[None, codes], codes, [np.ones(300)], np.log(np.ones(3) / 3), np.zeros(3)
    )
    assert 0 < shares[0] < 0.02


def test_the_sample_keeps_rare_classes_and_the_weight_of_common_ones():
    codes = np.repeat([0, 1, 2], [500_000, 40, 1])
    rows, weights = calibration_rows(
        codes, np.ones(len(codes)), np.arange(len(codes)) % 5, np.random.default_rng(0)
    )
    assert len(rows) < 50_000
    assert np.bincount(codes[rows], weights, 3) == pytest.approx([500_000, 40, 0], rel=0.03)
