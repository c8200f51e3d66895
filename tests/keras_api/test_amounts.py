"""Step-by-step regression: its names, its files, its refusals, and targets of any size."""

import pickle

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal

import broodnet as bn

X = np.random.default_rng(0).normal(size=(200, 3)).astype(np.float32)
Y = X @ [1, -2, 0.5] + 0.3
quietly = pytest.mark.filterwarnings("ignore:The network learned nothing")


def model_for(loss="mse", metrics=None, optimizer=None, units=1, activation=None):
    model = bn.Sequential([bn.Dense(8, "relu", input_dim=3), bn.Dense(units, activation)])
    model.compile(optimizer or bn.Adam(0.02), loss, metrics)
    return model


def fit(model, y=Y, x=X, **options):
    return model.fit(x, y, **{"epochs": 10, "verbose": 0, "seed": 0} | options).history


def line(weights, optimizer):
    model = bn.Sequential([bn.Dense(1, input_dim=3)])
    model.set_weights([np.reshape(weights[:3], (3, 1)), weights[3:]])
    model.compile(optimizer, "mse")
    return model


@pytest.mark.parametrize(
    ("loss", "spellings"),
    [
        (bn.MeanSquaredError(), ["mse", "MSE", "mean_squared_error", "MeanSquaredError", bn.losses.mse]),
        (bn.MeanAbsoluteError(), ["mae", "MAE", "mean_absolute_error", "MeanAbsoluteError", bn.losses.MAE]),
        (bn.Huber(), ["huber", "huber_loss", "Huber", bn.losses.huber]),
    ],
)
def test_each_spelling_gives_its_loss(loss, spellings):
    assert [model_for(each).loss for each in spellings] == [loss] * len(spellings)


def test_a_history_answers_to_the_short_and_the_long_name_and_plots_each_once():
    model = model_for(metrics=["mae", "mean_squared_error", "rmse"])
    history = fit(model, validation_split=0.2)
    assert history["val_mean_absolute_error"] is history["val_mae"]
    assert history["mse"] is history["mean_squared_error"]
    assert_allclose(np.square(history["val_rmse"]), history["val_loss"], rtol=1e-6)
    figure = bn.plot_history(model.history, Figure().subplots())
    panels = [panel.get_ylabel() for panel in figure.axes if panel.get_ylabel()]
    assert panels == model.metrics_names == ["loss", "mae", "mean_squared_error", "rmse"]


@pytest.mark.parametrize("monitor", ["val_mae", "val_mean_absolute_error", "val_accuracy"])
def test_callbacks_know_that_an_error_should_fall_whatever_its_name(monitor):
    stop = bn.EarlyStopping(monitor, patience=10)
    model = model_for(metrics=["mae", bn.metrics.RootMeanSquaredError("accuracy")])
    values = fit(model, validation_split=0.2, callbacks=[stop])[monitor]
    assert stop.best == min(values) < values[0]


def test_a_file_and_a_pickle_go_on_where_the_model_stood(tmp_path):
    metrics = ["mae", bn.metrics.RootMeanSquaredError("spread")]
    model, y = model_for(bn.Huber(0.3), metrics, units=2), np.c_[Y, -Y]
    fit(model, y, validation_split=0.2)
    model.save(tmp_path / "model.brood")
    copies = bn.load(tmp_path / "model.brood"), pickle.loads(pickle.dumps(model))
    expected = fit(model, y, validation_split=0.2, seed=1)
    for copy in copies:
        assert fit(copy, y, validation_split=0.2, seed=1) == expected
        assert_array_equal(copy.predict(X), model.predict(X))
    assert pickle.loads(pickle.dumps(metrics)) == metrics
    assert b"broodnet.network" not in pickle.dumps([metrics, model.loss])


def test_the_split_is_shuffled_and_takes_no_notice_of_the_amounts():
    def held_out_mean(y):
        model = line([0, 0, 0, 0], bn.SGD(0.0))
        model.compile(model.optimizer, "mae")
        return fit(model, y, validation_split=0.25, epochs=1)["val_loss"][0]

    # The last quarter has a mean of 174.5. As classes, the rows would be all alike, or each alone.
    places = np.arange(200)
    assert 80 < held_out_mean(places) < 120
    for unit in 1e-6, -1, 1e9:
        assert held_out_mean(places * unit) == pytest.approx(held_out_mean(places) * abs(unit))


@pytest.mark.parametrize("unit", [1e-6, 1, 1e7])
def test_descent_finds_a_line_in_any_unit_without_a_word(unit):
    model = line([0, 0, 0, 0], bn.SGD(0.1))
    fit(model, Y * unit)
    assert_allclose(model.predict(X)[:, 0] / unit, Y, atol=1e-3)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e7])
def test_divergence_is_seen_in_any_unit(unit):
    model = line([0, 0, 0, 0], bn.SGD(3.0))
    with pytest.raises(bn.DivergenceError, match="inputs and the targets"):
        fit(model, Y * unit)
    assert not model.get_weights()[0].any()


@quietly
def test_one_large_target_is_no_divergence():
    y = np.zeros(200)
    y[1] = 5e6  # Not among the rows that the first loss is taken on.
    assert fit(model_for(), y)["loss"][-1] == pytest.approx(5e6**2 / 200, rel=1e-3)


def test_a_step_away_from_a_perfect_fit_of_millions_is_no_divergence():
    model = line(np.array([1, -2, 0.5, 0.3]) * 1e6, bn.Adam(1000.0))
    assert max(fit(model, Y * 1e6)["loss"]) > 1e4


@pytest.mark.parametrize(
    ("options", "y", "named"),
    [
        ({}, 5e6 + Y * 1e5, "same value.*Scale the targets"),
        ({"loss": "mae"}, np.exp(Y) * 1e-6, "same value.*Scale the targets"),
        ({"activation": "sigmoid"}, Y + 20, "sigmoid stays between 0 and 1"),
        ({"optimizer": bn.SGD(1e-9)}, Y + 5, "`learning_rate`"),
    ],
)
def test_a_fit_that_learns_nothing_says_why(options, y, named):
    with pytest.warns(bn.BroodnetWarning, match=named):
        fit(model_for(**options), y)


@pytest.mark.parametrize("loss", ["mse", "mae", "huber"])
def test_dead_units_are_noticed_though_the_bias_finds_the_best_constant(loss):
    model = model_for(loss, optimizer=bn.SGD(0.05))
    kernel, bias, *rest = model.get_weights()
    model.set_weights([kernel, bias - 100, *rest])
    with pytest.warns(bn.BroodnetWarning, match="learned nothing"):
        fit(model, np.exp(X[:, 0]), epochs=50)


def test_a_fit_is_judged_by_its_own_loss_and_weights():
    y = Y.copy()
    y[:10] = 1e4  # The squared error stays above the variance.
    assert fit(model_for("mae"), y)["loss"][-1] < 500.5
    assert fit(model_for(), y, sample_weight=y < 1e4)["loss"][-1] < 0.5
    assert fit(model_for(), np.full(200, 2.0))["loss"][-1] < 0.5


@pytest.mark.parametrize(
    ("attempt", "named"),
    [
        (lambda: model_for().predict_classes(X), "`predict_classes` is for classes"),
        (lambda: fit(model_for(), class_weight={0: 2}), "`class_weight` is for classes"),
        (lambda: fit(model_for(metrics="accuracy")), '"accuracy" is for classes'),
        (lambda: fit(model_for("binary_crossentropy", "mae", activation="sigmoid"), Y > 0), "is for amounts"),
        (lambda: fit(model_for(units=3, activation="softmax"), X), 'ends in "softmax"'),
        (lambda: fit(model_for("binary_crossentropy", activation="sigmoid")), 'use `loss` "mse"'),
        (lambda: fit(model_for(units=2)), "1 column, but the last layer has 2 units. Give"),
        (lambda: fit(model_for(), np.where(Y[4] == Y, np.nan, Y)), "`y` has a missing.*row 5.*drop that row"),
        (lambda: model_for().predict(X * [1, np.nan, 1]), "column 2 .*drop that row"),
        (lambda: fit(model_for(), Y * 1e20), "`y` has .* in row 1.*larger unit"),
        (lambda: fit(model_for(), ["low"] * 200), "takes amounts"),
        (lambda: model_for("mape"), '`loss` must be one of .*"huber"'),
        (lambda: model_for(bn.metrics.MeanSquaredError()), "`loss` must be one of"),
        (lambda: model_for(metrics=["mape"]), '`metrics` must be one of .*"rmse"'),
        (lambda: model_for(metrics=["mae", bn.metrics.MeanSquaredError("mae")]), "Two `metrics`"),
        (lambda: bn.metrics.MeanSquaredError("loss"), "`name`"),
        (lambda: bn.Huber(0), "`delta` must be above 0"),
        (lambda: bn.Huber(reduction="sum"), "`reduction`"),
        (lambda: bn.MeanSquaredError(reduction="sum"), "`reduction`"),
        (lambda: bn.losses.mse([1, 2], [1, 2, 3]), "`y_true` has shape"),
    ],
)
def test_what_does_not_suit_amounts_is_named(attempt, named):
    with pytest.raises(bn.InputError, match=named):
        attempt()
