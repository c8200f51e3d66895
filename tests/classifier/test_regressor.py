"""Predicting a number. The tables are simulated."""

import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn import metrics
from sklearn.utils.estimator_checks import parametrize_with_checks

import broodnet as bn
from broodnet.data import file_dataset
from broodnet.tasks import Classification, Regression, choose_task


def fit(table, options=None, **vectors):
    return bn.Regressor(random_state=1, **options or {}).fit(table, "y", **vectors)


def simulated(draw, n_rows, seed=0):
    """`draw` makes a target from a generator and the true mean."""
    rng = np.random.default_rng(seed)
    x = pd.DataFrame({"a": rng.uniform(-1, 1, n_rows), "b": rng.uniform(-1, 1, n_rows)})
    x["kind"] = rng.choice(list("uvw"), n_rows)
    mean = 100 * np.exp(1.5 * x.a + 0.5 * (x.kind == "u"))
    return x.assign(y=draw(rng, mean)), mean


TARGETS = {
    "skewed": lambda rng, mean: mean * rng.lognormal(-0.5, 1, len(mean)),
    "counts": lambda rng, mean: rng.poisson(mean / 100) * 100,
    "mostly zero": lambda rng, mean: (rng.random(len(mean)) < 0.15) * rng.gamma(2, mean / 0.3),
}


def uneven(rng, mean):
    return mean - 300 + rng.normal(size=len(mean)) * mean / 5


@pytest.fixture(scope="module")
def table():
    return simulated(uneven, 1500)[0]


@pytest.fixture(scope="module")
def model(table):
    return fit(table)


@pytest.fixture(scope="module")
def new():
    return simulated(uneven, 4000, seed=1)[0]


@pytest.mark.parametrize("name", TARGETS)
def test_predictions_are_means_and_never_negative(name):
    train, _ = simulated(TARGETS[name], 4000)
    new, means = simulated(TARGETS[name], 4000, seed=1)
    model = fit(train)
    predicted = model.predict(new)
    assert predicted.mean() == pytest.approx(train.y.mean(), rel=0.05)
    assert metrics.r2_score(means, predicted) > 0.85
    low, high = model.predict_interval(new).T
    assert predicted.min() >= 0 and low.min() >= 0
    assert np.mean((low <= new.y) & (new.y <= high)) > 0.88


@pytest.mark.parametrize("level", [0.5, 0.9])
def test_intervals_hold_where_noise_is_small_and_where_it_is_large(model, new, level):
    low, high = model.predict_interval(new, level).T
    is_covered = (low <= new.y) & (new.y <= high)
    quiet, noisy = new.a < -0.5, new.a > 0.5
    assert all(is_covered[rows].mean() == pytest.approx(level, abs=0.06) for rows in (quiet, noisy))
    assert (high - low)[noisy].mean() > 4 * (high - low)[quiet].mean()


def test_intervals_follow_a_noise_that_the_mean_does_not():
    rng = np.random.default_rng(0)
    x = pd.DataFrame({"a": rng.normal(size=3000), "is_noisy": rng.random(3000) < 0.5})
    model = fit(x.assign(y=x.a + rng.normal(size=3000) * np.where(x.is_noisy, 2, 0.2)))
    widths = np.diff(model.predict_interval(pd.DataFrame({"a": 0.0, "is_noisy": [False, True]}))).ravel()
    np.testing.assert_allclose(widths, 3.29 * np.array([0.2, 2]), rtol=0.3)


def test_a_known_subject_has_a_narrower_interval_and_both_hold():
    rng = np.random.default_rng(0)
    effects = rng.normal(0, 3, 2000)

    def visits(patients):
        x = rng.normal(size=len(patients))
        return pd.DataFrame(
            {"patient_id": patients, "x": x, "y": x + effects[patients] + rng.normal(size=len(x))}
        )

    model = fit(visits(np.arange(300).repeat(8)))
    widths = []
    for rows in (visits(np.arange(300).repeat(5)), visits(np.arange(300, 2000))):
        low, high = model.predict_interval(rows).T
        assert 0.86 < np.mean((low <= rows.y) & (rows.y <= high)) < 0.95
        widths.append(np.mean(high - low))
    assert widths[0] < 0.55 * widths[1]
    assert model.oof_.rmse > 2.7 and model.oof_.others[0].rmse < 1.6


def test_an_interval_holds_its_prediction_where_most_targets_are_zero():
    rng = np.random.default_rng(0)
    x = pd.DataFrame({"a": rng.normal(size=800), "is_hit": rng.random(800) < 0.05})
    model = fit(x.assign(y=x.is_hit * rng.normal(1000, 50, 800) + rng.poisson(0.05, 800)))
    (_, quiet), (low, high) = model.predict_interval(pd.DataFrame({"a": 0.0, "is_hit": [False, True]}))
    assert quiet < 50 and 500 < low < 1000 < high


@pytest.mark.filterwarnings("ignore")
def test_intervals_hold_on_a_small_table():
    shares = []
    for seed in range(40):
        x, noise = np.random.default_rng(seed).normal(size=(2, 520, 1))
        y = (x + noise).ravel()
        low, high = bn.Regressor(random_state=1).fit(x[:20], y[:20]).predict_interval(x[20:]).T
        shares.append(np.mean((low <= y[20:]) & (y[20:] <= high)))
    assert 0.88 < np.mean(shares) < 0.95


@pytest.mark.filterwarnings("ignore:Some values")
@pytest.mark.parametrize("n_rows, slip", [(30, 1), (500, 1000)])
def test_a_line_is_found_in_few_rows_and_past_a_mistyped_input(n_rows, slip):
    rng = np.random.default_rng(0)
    area = rng.uniform(50, 150, n_rows)
    table = pd.DataFrame({"area": area, "y": 3 * area + rng.normal(0, 10, n_rows)})
    table.loc[0, "area"] *= slip
    assert fit(table).predict(pd.DataFrame({"area": [400]})) == pytest.approx(1200, rel=0.08)


def test_one_mistyped_target_does_not_ruin_the_fit(table, model, new):
    mistyped = table.assign(y=table.y.where(table.index != 16, 1e6))
    with pytest.warns(bn.BroodnetWarning, match="row 17"):
        assert fit(mistyped).evaluate(new).rmse < 1.1 * model.evaluate(new).rmse


def test_real_large_values_count_in_the_mean():
    rng = np.random.default_rng(0)
    y = np.where(rng.random(3000) < 0.01, rng.lognormal(9, 0.5, 3000), rng.lognormal(3, 0.5, 3000))
    x = rng.normal(size=(3000, 3))
    assert bn.Regressor(random_state=1).fit(x, y).predict(x).mean() == pytest.approx(y.mean(), rel=0.1)


@pytest.mark.filterwarnings("ignore:Some (values|columns)", "ignore:The label can be read")
@pytest.mark.parametrize("law", ["normal", "lognormal", "uniform"])
def test_a_straight_relation_stays_straight(law):
    rng = np.random.default_rng(0)
    x = pd.DataFrame({"a": getattr(rng, law)(size=1500), "b": rng.uniform(-3, 3, 1500)})
    slope = 3 / x.a.std()
    model = fit(x.assign(y=20 + slope * x.a + np.sin(x.b) + rng.normal(0, 0.5, 1500)))
    far = x.a.max() * np.array([0.9, 2])
    np.testing.assert_allclose(model.predict(pd.DataFrame({"a": far, "b": 0.0})) - 20, slope * far, rtol=0.07)


@pytest.mark.filterwarnings("ignore:Some values")
def test_a_relation_that_levels_off_is_not_drawn_on():
    rng = np.random.default_rng(0)
    a = rng.uniform(0, 4, 1500)
    model = fit(pd.DataFrame({"a": a, "y": np.tanh(a) + rng.normal(0, 0.1, 1500)}))
    assert model.predict(pd.DataFrame({"a": [12]})) == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("factor, shift", [(1e-9, 0), (1e9, 0), (1, -1e10)])
def test_the_unit_plays_no_part(table, model, new, factor, shift):
    moved = fit(table.assign(y=table.y * factor + shift))
    assert np.abs((moved.predict(new) - shift) / factor - model.predict(new)).mean() < 3
    assert moved.oof_.rmse / factor == pytest.approx(model.oof_.rmse, rel=0.03)


def test_scores_are_those_of_scikit_learn(model, new):
    weights = np.linspace(0.1, 3, len(new))
    scores = model.evaluate(new, sample_weight=weights)
    pair = new.y, model.predict(new)
    assert scores.rmse == pytest.approx(metrics.root_mean_squared_error(*pair, sample_weight=weights))
    assert scores.mae == pytest.approx(metrics.mean_absolute_error(*pair, sample_weight=weights))
    assert scores.r2 == pytest.approx(model.score(new, sample_weight=weights))
    assert model.evaluate(new).rsq == pytest.approx(np.corrcoef(*pair)[0, 1] ** 2)


def test_the_scores_intervals_cover_the_truth():
    rng = np.random.default_rng(0)
    truths = {"rmse": 1, "mae": np.sqrt(2 / np.pi), "r2": 0.5, "rsq": 0.5}
    studies = [bn.RegressionEvaluation(x + rng.normal(size=200), x) for x in rng.normal(size=(300, 200))]
    for name, truth in truths.items():
        assert (
            0.91
            < np.mean([low <= truth <= high for low, high in (x.intervals[name] for x in studies)])
            < 0.99
        )


def test_it_is_stored_and_exported_whole(tmp_path):
    table, _ = simulated(TARGETS["skewed"], 600)
    table["y"] += 400 * (table.b + 1)
    model = fit(table)
    assert {member.ceiling is None for member in model.model_.ensemble.members} == {True, False}
    model.save(tmp_path / "model.brood")
    for copy in (bn.load(tmp_path / "model.brood"), pickle.loads(pickle.dumps(model))):
        assert isinstance(copy, bn.Regressor) and str(copy) == str(model)
        np.testing.assert_array_equal(copy.predict(table), model.predict(table))
        np.testing.assert_array_equal(copy.predict_interval(table[7:8]), model.predict_interval(table)[7:8])
    np.testing.assert_allclose(
        model.to_keras()(model.network_inputs(table))[:, 0], model.predict(table), rtol=1e-4
    )


def test_streams_weights_time_and_text(table, new, monkeypatch, tmp_path):
    monkeypatch.setattr(file_dataset, "MOST_CELLS_IN_MEMORY", 100)
    words = np.array([f"w{x}{y}" for x in "abcdefghij" for y in "abcdefghij"])

    def with_note(rows):
        rng = np.random.default_rng(len(rows))
        notes = pd.Series([" ".join(row) for row in rng.choice(words, (len(rows), 8))])
        return rows.assign(
            note=notes, y=rows.y + 300 * notes.str.contains("wa"), day=rows.index, w=1 + rows.index % 2
        )

    with_note(table).to_csv(tmp_path / "rows.csv", index=False)
    model = fit(tmp_path / "rows.csv", {"roles": {"day": "ignore"}}, sample_weight="w", time="day")
    assert "later" in model.oof_.scope and model.evaluate(with_note(new)).r2 > 0.8
    with_note(new[:50]).to_csv(tmp_path / "new.csv", index=False)
    assert model.predict_interval([tmp_path / "new.csv"] * 2).shape == (100, 2)


def test_the_other_engine_and_an_own_network(table, new):
    options = {"epochs": 3, "folds": 2, "dropout": 0, "hidden": 8}
    own = bn.Sequential([bn.Dense(16, activation="relu"), bn.Dense(1)])
    model = fit(table, {"network": own})
    assert model.score(new) > 0.8 and model.predict_interval(new).shape == (4000, 2)
    small = fit(table[:200], options)
    expected = small.predict_interval(new[:20])
    np.testing.assert_allclose(
        small.set_params(engine="tensorflow").predict_interval(new[:20]), expected, atol=0.05
    )
    for activation in ("sigmoid", "relu"):
        with pytest.raises(bn.InputError, match="linear"):
            fit(table, {"network": bn.Sequential([bn.Dense(1, activation=activation)])})


def test_explanations_and_the_report(model, table, new, tmp_path):
    assert bn.permutation_importance(model, new)["column"].tolist() == ["a", "kind", "b"]
    dependence = bn.partial_dependence(model, new, "a", [-0.5, 0.5])
    np.testing.assert_allclose(dependence["prediction"], 121.6 * np.exp([-0.75, 0.75]) - 300, atol=10)
    assert (
        bn.plot_partial_dependence(dependence, Figure().subplots()).axes[0].get_ylabel() == "Mean prediction"
    )
    page = bn.write_report(model, tmp_path / "report.html", table, new).read_text()
    assert f"off by {model.evaluate(new).mae:.4g}" in page
    assert "clearly better than the linear regression" in page


@pytest.mark.parametrize(
    "y, task",
    [
        (np.arange(400) % 20, Classification),
        (np.arange(400.0) % 101, Regression),
        (np.arange(400) % 3 / 2, Regression),
        (pd.Categorical(np.arange(400) % 50), Classification),
        (np.arange(400) % 2 == 0, Classification),
        (["1.5", "2"] * 200, Classification),
    ],
)
def test_without_a_mode_the_target_decides(y, task):
    assert choose_task(None, y) is task


@pytest.mark.parametrize(
    "y, message",
    [
        (["1", "2", "many"] * 10, "'many' in row 3"),
        ([1, np.inf, 2] * 10, "infinity .* in row 2"),
        (pd.date_range("2020", periods=30), "not dates"),
    ],
)
def test_a_bad_target_is_named(y, message):
    with pytest.raises(bn.InputError, match=message):
        bn.Regressor().fit(np.zeros((30, 1)), y)


def test_a_level_out_of_reach_is_refused(model, new):
    for level, message in ((90, "such as 0.9"), (0.9999, "needs 9,999 held-out rows")):
        with pytest.raises(bn.InputError, match=message):
            model.predict_interval(new, level)


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks(
    [bn.Regressor(folds=2, random_state=0)],
    expected_failed_checks=lambda _: {
        f"check_sample_weight_equivalence_on_{kind}_data": "repeated rows change folds and batches"
        for kind in ("dense", "sparse")
    },
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)
