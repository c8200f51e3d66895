"""Calibration lines, net benefit, weighted kappa and subgroups."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit, logit
from sklearn import metrics
from sklearn.linear_model import LinearRegression, LogisticRegression

import broodnet as bn


def scored(y, chances, **options):
    return bn.Evaluation(
        y.astype(int), np.column_stack([1 - chances, chances]), 1 * (chances > 0.5), [0, 1], **options
    )


def bold(n_rows=3000, seed=0):
    rng = np.random.default_rng(seed)
    log_odds = rng.normal(-4, 1.5, n_rows)
    return rng.random(n_rows) < expit(log_odds), expit(1.6 * log_odds + 1), rng.uniform(0.2, 3, n_rows)


@pytest.mark.parametrize("is_weighted", [False, True])
def test_the_line_and_the_net_benefit_agree_with_scikit_learn(is_weighted):
    y, chances, weights = bold()
    chances = chances.round(3).clip(0.001)  # Some lie on a threshold.
    weights = weights if is_weighted else None
    scores = scored(y, chances, weights=weights)
    line = LogisticRegression(C=1e12, tol=1e-10).fit(logit(chances)[:, None], y, weights)
    assert scores.calibration_slope == pytest.approx(line.coef_[0, 0], abs=1e-5)
    shifted = expit(logit(chances) + scores.calibration_intercept)
    assert np.average(shifted - y, weights=weights) == pytest.approx(0, abs=1e-9)
    for threshold, benefit, of_all in list(zip(*scores.decision_curve.values(), strict=True))[::9]:
        shares = metrics.confusion_matrix(y, chances >= threshold, sample_weight=weights, normalize="all")
        odds = threshold / (1 - threshold)
        assert benefit == pytest.approx(shares[1, 1] - odds * shares[0, 1])
        assert of_all == pytest.approx(shares[1].sum() - odds * shares[0].sum())


def test_the_slopes_interval_holds_the_truth_also_for_copied_rows():
    n_held = 0
    for seed in range(100):
        y, chances, _ = bold(1500, seed)
        found = scored(y.repeat(3), chances.repeat(3), groups=np.arange(4500) // 3).estimates[
            "calibration_slope"
        ]
        n_held += found.lower < 1 / 1.6 < found.upper
    assert 89 <= n_held <= 99


def test_a_line_that_the_rows_can_not_tell_is_undefined():
    y = np.array([False, False, True, True])
    for chances in ([0.1, 0.2, 0.8, 0.9], [0.5] * 4, [0, 0, 1, 1]):
        scores = scored(y, np.array(chances, float))
        assert math.isnan(scores.calibration_slope) and "undefined" in str(scores)
        json.dumps(scores.to_dict(), allow_nan=False)
    assert math.isnan(scored(y[:2], np.array([0.1, 0.2])).calibration_intercept)


def test_a_rare_class_spreads_over_the_calibration_plot():
    from matplotlib.figure import Figure

    y, chances, _ = bold()
    scores = scored(y, chances)
    assert scores.calibration["count"].tolist() == [300] * 10
    for plot in (bn.plot_calibration, bn.plot_decision_curve):
        plot(scores, ax := Figure().subplots())
        assert ax.get_ylim()[1] < 0.4


def test_the_line_of_amounts():
    rng = np.random.default_rng(0)
    predicted, weights = rng.normal(size=200), rng.uniform(1, 3, 200)
    truth = 2 + 0.7 * predicted + rng.normal(size=200)
    scores = bn.RegressionEvaluation(truth, predicted, weights=weights)
    line = LinearRegression().fit(predicted[:, None], truth, weights)
    assert scores.calibration_slope == pytest.approx(line.coef_[0])
    assert scores.calibration_intercept == pytest.approx(np.average(truth - predicted, weights=weights))


def test_weighted_kappa_follows_the_declared_order(tmp_path):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(400, 2))
    steps = np.digitize(x[:, 0] + rng.normal(size=400) / 2, [-1, 0, 1])
    levels = ["low", "mid", "unused", "high", "top"]
    labels = np.array(["low", "mid", "high", "top"])[steps]

    def fitted(y):
        bn.Classifier(random_state=1, epochs=5).fit(x, y).save(tmp_path / "model.brood")
        return bn.load(tmp_path / "model.brood")

    for y, order in ((pd.Series(pd.Categorical(labels, levels, True)), levels), (steps * 5, None)):
        model = fitted(y)
        predicted = model.classes_[model.oof_.predicted]
        expected = metrics.cohen_kappa_score(y, predicted, labels=order, weights="quadratic")
        assert model.oof_.weighted_kappa == pytest.approx(expected) and "Weighted kappa" in str(model)
    assert math.isnan(fitted(pd.Categorical(labels, levels)).oof_.weighted_kappa)


@pytest.fixture(scope="module")
def visits():
    train, test = bn.simulate_visits()
    train.loc[::40, "admitted"] = None
    return train, test, bn.Classifier(random_state=1, epochs=3).fit(train, "admitted", groups="patient")


def test_a_subgroup_scores_as_its_rows_alone(visits, tmp_path):
    _, test, model = visits
    test = test.assign(site=pd.Categorical.from_codes(test.index % 3 - 1, ["West", "<b>East"]))
    scores = model.evaluate(test, by="site")
    assert list(scores.subgroups) == ["West", "<b>East", "(missing)"]
    alone = model.evaluate(test[test["site"] == "West"])
    assert_allclose(list(scores.subgroups["West"].estimates.values()), list(alone.estimates.values()))
    assert scores.to_frame()["n_rows"].tolist() == [
        len(test),
        *((test.index % 3 == x).sum() for x in (1, 2, 0)),
    ]
    assert "&lt;b&gt;East" in scores._repr_html_() and "<b>" not in scores._repr_html_()

    paths = [tmp_path / "first.csv", tmp_path / "second.csv"]
    test[:900].to_csv(paths[0], index=False)
    test[900:].to_csv(paths[1], index=False)
    from_files = model.evaluate(paths, by="site").subgroups
    assert {name: x.roc_auc for name, x in from_files.items()} == {
        n: x.roc_auc for n, x in scores.subgroups.items()
    }


def test_subgroups_out_of_fold(visits):
    train, _, model = visits
    is_old = train["age"] > 70
    rows = is_old & train["admitted"].notna()
    expected = metrics.roc_auc_score(train["admitted"][rows], model.oof_proba_[rows, 1])
    assert model.evaluate(by=is_old).subgroups["True"].roc_auc == pytest.approx(expected)
    for by, message in (
        ("sex", "keeps no rows"),
        (is_old[1:], "one value for each"),
        (train["marker"], "bands"),
    ):
        with pytest.raises(bn.InputError, match=message):
            model.evaluate(by=by)


def test_subgroups_of_amounts_and_tables_in_a_notebook(visits):
    train = visits[0].rename(columns={"sex": "<sex>"})
    model = bn.Regressor(random_state=1, epochs=2).fit(train, "pressure", groups="patient")
    scores = model.evaluate(by=train["<sex>"])
    rows = train["<sex>"] == "male"
    expected = metrics.root_mean_squared_error(train["pressure"][rows], model.oof_prediction_[rows])
    assert scores.subgroups["male"].rmse == pytest.approx(expected) and f"{expected:.3f}" in str(scores)
    page = model._repr_mimebundle_()["text/html"]
    assert page == model._repr_html_() and "&lt;sex&gt;" in page and "RMSE" in page
    assert "Regressor" in bn.Regressor()._repr_mimebundle_()["text/html"]
