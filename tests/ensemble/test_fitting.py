import numpy as np
import pytest

import broodnet as bn
from broodnet.columns.kind import Input
from broodnet.ensemble.options import TrainingOptions
from broodnet.tasks.task import Outcomes


def numbers(count):
    return tuple(Input(f"x{place}", "number") for place in range(count))


def log_loss(probabilities, codes):
    return -np.log(probabilities[np.arange(len(codes)), codes]).mean()


def test_it_finds_the_true_chances_and_does_not_flatter_itself(simulated, fit):
    (x, codes, inputs, chances), (new, _, _, new_chances) = simulated(2000), simulated(5000, 1)
    fitted = fit(x, codes, inputs)
    on_new_rows = abs(fitted.probabilities(new)[:, 1] - new_chances).mean()
    assert on_new_rows < 0.04
    assert on_new_rows < abs(fitted.out_of_fold[:, 1] - chances).mean()


def test_noise_gets_the_class_shares(simulated, fit):
    x, codes, inputs, _ = simulated(600)
    codes = np.random.default_rng(0).permutation(codes)
    fitted = fit(x, codes, inputs)
    assert log_loss(fitted.out_of_fold, codes) > 0.68
    assert fitted.probabilities(simulated(600, 1)[0])[:, 1].std() < 0.08


def test_each_row_is_predicted_by_its_own_fold(simulated, fit):
    x, codes, inputs, _ = simulated(200)
    groups = np.arange(200) // 10
    fitted = fit(x, codes, inputs, groups=groups, epochs=2, folds=4)
    assert len(fitted.splits) == 4
    for split in fitted.splits:
        assert set(groups[split.training]).isdisjoint(groups[split.held_out])
        again = fitted.ensemble.of_split(split).predict(x[split.held_out], fitted.task)
        # The blend that scored them is that of the other folds.
        assert np.corrcoef(again[:, 1], fitted.out_of_fold[split.held_out, 1])[0, 1] > 0.98


def test_no_row_is_scored_by_a_blend_that_saw_its_label(simulated, fit):
    x, codes, inputs, _ = simulated(200)
    fitted = fit(x, codes, inputs, epochs=2)
    outputs = np.random.default_rng(0).normal(size=(3, 200, 1))
    parts = np.arange(200) % 2
    outcomes = Outcomes(codes, np.ones(200))
    flipped = Outcomes(np.where(parts == 0, 1 - codes, codes), np.ones(200))
    weightings = [np.ones(200), parts * 1.0]
    whole, without = fitted.task.fit_blends(outputs, outcomes, outcomes, weightings)
    other_whole, other_without = fitted.task.fit_blends(outputs, flipped, outcomes, weightings)
    np.testing.assert_allclose(without.shares, other_without.shares, atol=0.01)
    assert np.abs(whole.shares - other_whole.shares).max() > 0.03


@pytest.mark.parametrize("class_weight", [None, np.array([1.0, 40.0])])
def test_the_tail_is_calibrated(simulated, fit, class_weight):
    (x, codes, inputs, _), (new, _, _, chances) = simulated(8000, shift=-5), simulated(20_000, 1, shift=-5)
    predicted = fit(x, codes, inputs, class_weight=class_weight, epochs=8).probabilities(new)
    assert predicted[:, 1].mean() == pytest.approx(chances.mean(), rel=0.15)
    tail = predicted[:, 1] < 0.01
    assert tail.mean() > 0.3
    assert 0.5 < predicted[tail, 1].mean() / chances[tail].mean() < 2


def test_probabilities_follow_the_sample_weights(fit):
    x, codes = np.random.default_rng(0).normal(size=(900, 1)).astype(np.float32), np.arange(900) % 3
    fitted = fit(x, codes, numbers(1), sample_weight=np.array([3e-9, 1e-9, 0])[codes], epochs=2)
    np.testing.assert_allclose(fitted.probabilities(x).mean(axis=0), [0.75, 0.25, 0], atol=0.02)


def test_without_inputs_it_predicts_the_class_shares(fit):
    fitted = fit(np.zeros((4, 0), np.float32), np.array([0, 2, 2, 2]), ())
    np.testing.assert_allclose(fitted.out_of_fold, [[0.25, 0, 0.75]] * 4, atol=1e-7)
    assert "No networks" in fitted.ensemble.describe()


@pytest.mark.parametrize(("rows", "width", "classes"), [(2, 1, 2), (3, 2, 3), (300, 5, 100), (40, 2000, 2)])
def test_extreme_shapes(fit, rows, width, classes):
    x, codes = (
        np.random.default_rng(0).normal(size=(rows, width)).astype(np.float32),
        np.arange(rows) % classes,
    )
    fitted = fit(x, codes, numbers(width), epochs=2)
    for probabilities in (fitted.out_of_fold, fitted.probabilities(x)):
        assert probabilities.shape == (rows, classes)
        np.testing.assert_allclose(probabilities.sum(axis=1), 1, rtol=1e-12)


def test_a_class_with_one_row_spoils_nothing(fit):
    codes = np.r_[np.arange(40) % 2, 2]
    x = (codes[:, None] - 1 + np.random.default_rng(0).normal(0, 0.1, (41, 1))).astype(np.float32)
    assert fit(x, codes, numbers(1)).probabilities(x)[np.arange(40), codes[:40]].min() > 0.9


def test_rare_categories_are_learned(fit):
    rng = np.random.default_rng(0)
    x = rng.integers(1500, size=(9000, 1)).astype(np.float32)
    codes = (x[:, 0] % 2).astype(np.intp)
    fitted = fit(x, codes, (Input("shop", "code", 20_000),))
    assert (fitted.out_of_fold.argmax(axis=1) == codes).mean() > 0.95
    assert 0.1 < fitted.probabilities(np.array([[-1]], np.float32))[0, 1] < 0.9


def test_a_level_seen_once_helps_new_rows_as_it_helps_held_out_ones(fit):
    x = np.r_[np.arange(600), np.arange(300)].astype(np.float32)[:, None]
    codes = (x[:, 0] % 2).astype(np.intp)
    fitted = fit(x, codes, (Input("family", "code", 600),))
    assert (fitted.probabilities(x[300:600]).argmax(axis=1) == codes[300:600]).mean() > 0.9


def test_rows_on_disk_give_the_same_model(simulated, fit):
    x, codes, inputs, _ = simulated(300)

    class Stored:
        shape = x.shape

        def __len__(self):
            return len(x)

        def __getitem__(self, rows):
            return x[rows]

    np.testing.assert_array_equal(*(fit(each, codes, inputs, epochs=2).out_of_fold for each in (x, Stored())))


@pytest.mark.parametrize(
    ("units", "activation", "loss"),
    [
        (1, "sigmoid", bn.BinaryCrossentropy()),
        (2, "softmax", bn.CategoricalCrossentropy(label_smoothing=0.2)),
        (2, "softmax", bn.SparseCategoricalCrossentropy()),
    ],
)
def test_a_network_of_ones_own(simulated, fit, units, activation, loss):
    x, codes, inputs, chances = simulated(1500)
    optimizer = bn.Adam(1e-9)
    network = bn.Sequential([bn.Dense(16, "relu"), bn.Dense(units, activation)])
    network.compile(optimizer, loss)
    fitted = fit(x, codes, inputs, network=network, learning_rate=0.02, folds=2, repeats=2)
    assert [member.network.units for member in fitted.ensemble.members] == [units] * 4
    assert abs(fitted.probabilities(x)[:, 1] - chances).mean() < 0.1
    assert optimizer.learning_rate == 1e-9


@pytest.mark.parametrize(
    "option",
    [
        {"hidden": ()},
        {"hidden": 7},
        {"epochs": 3},
        {"dropout": 0},
        {"learning_rate": 0.001},
        {"weight_decay": 0},
        {"batch_size": 8},
        {"folds": 2},
        {"repeats": 2},
    ],
)
def test_each_option_has_an_effect(simulated, fit, option):
    x, codes, inputs, _ = simulated(100)
    usual, changed = (fit(x, codes, inputs, **{"epochs": 2} | each).out_of_fold for each in ({}, option))
    assert abs(usual - changed).max() > 1e-6


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("hidden", "64"),
        ("hidden", (8, 0)),
        ("epochs", 2.5),
        ("dropout", 1),
        ("learning_rate", 0),
        ("weight_decay", -1),
        ("batch_size", 0),
        ("folds", 1),
        ("repeats", None),
    ],
)
def test_a_bad_option_is_named(name, value):
    with pytest.raises(bn.InputError, match=f"`{name}`"):
        TrainingOptions(**{name: value})
