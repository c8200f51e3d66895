import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import broodnet as bn
from broodnet.data.dataset import as_dataset
from broodnet.report import rows
from broodnet.report.baselines import Comparison, clear_lead, comparisons


def comparison_of(model, table, y=None):
    return comparisons(model.model_, rows.training_rows(model.model_, as_dataset(table), y), None)[0]


def test_the_logistic_regression_has_the_same_folds_and_inputs(model, patients):
    used = model.fold_ >= 0
    inputs = pd.DataFrame(model.schema_.transform(patients[used]))
    x = pd.get_dummies(
        inputs, columns=[p for p, each in enumerate(model.schema_.inputs) if each.kind == "code"]
    )
    expected = cross_val_predict(
        LogisticRegression(tol=1e-8, max_iter=1000),
        x.to_numpy(float),
        patients["state"][used],
        cv=PredefinedSplit(model.fold_[used]),
        method="predict_proba",
    )
    comparison = comparison_of(model, patients)
    np.testing.assert_allclose(comparison.linear.probabilities, expected, atol=0.01)
    assert comparison.constant.accuracy == pytest.approx((patients["state"][used] == "well").mean())
    assert comparison.model.accuracy == model.oof_.accuracy


def test_the_lead_follows_the_evidence():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(400, 2))
    ring, noise = np.hypot(*x.T) > 1.2, rng.random(400) > 0.5
    clear = comparison_of(bn.Classifier(random_state=0).fit(x, ring), x, ring)
    assert clear.lead == 1 and clear.beats_guessing
    assert not comparison_of(bn.Classifier(random_state=0).fit(x, noise), x, noise).beats_guessing


def test_the_logistic_regression_gets_the_same_goal(patients):
    model = bn.Classifier(random_state=1, threshold={"sensitivity": 0.9}).fit(patients, "state")
    comparison = comparison_of(model, patients)
    assert comparison.linear.sensitivity >= 0.9 and comparison.linear.threshold != model.threshold_.value
    assert comparison.constant.sensitivity == 0


def test_a_long_table_is_sampled_for_all_three_alike(model, patients, monkeypatch, tmp_path):
    monkeypatch.setattr(rows, "_MOST_ROWS", 200)
    monkeypatch.setattr(rows, "_LEAST_ROWS", 200)
    assert [len(each.truth) for each in comparison_of(model, patients)] == [200] * 3
    page = bn.write_report(model, tmp_path / "report.html", patients).read_text("utf-8")
    assert "a sample of 200 of the 490 training rows" in " ".join(page.split())


def test_a_sure_but_slight_gap_is_no_lead():
    truth = np.arange(1000) % 2
    ours, theirs = (
        bn.Evaluation(truth, np.array([[p, 1 - p], [1 - p, p]])[truth], truth, np.arange(2), 1, "rows")
        for p in (0.702, 0.7)
    )
    assert clear_lead(ours, theirs) == 1 and Comparison(ours, theirs, theirs).lead == 0
