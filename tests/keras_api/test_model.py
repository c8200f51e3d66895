"""Sequential as a Keras user meets it."""

import copy
import pickle
import subprocess
import sys
import tracemalloc
import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import broodnet as bn

SPARSE, ONE_HOT, BINARY = "sparse_categorical_crossentropy", "categorical_crossentropy", "binary_crossentropy"
CODES = np.repeat([0, 1, 2], 40)  # sorted by class
X = (np.eye(3)[CODES] + np.random.default_rng(0).normal(0, 0.2, (120, 3))).astype(np.float32)


def model(loss=SPARSE, optimizer=None, units=3):
    bn.set_random_seed(1)
    last = bn.Dense(units, "sigmoid" if units == 1 else "softmax")
    net = bn.Sequential([bn.Dense(8, "relu", input_shape=(3,)), last])
    net.compile(optimizer or bn.Adam(0.05), loss, ["accuracy"])
    net.get_weights()
    return net


def fit(net, x=X, y=CODES, **options):
    return net.fit(x, y, **{"verbose": 0, "seed": 1} | options)


def same_weights(one, other, tolerance=0):
    pairs = zip(one.get_weights(), other.get_weights(), strict=True)
    return all(np.allclose(a, b, rtol=0, atol=tolerance) for a, b in pairs)


@pytest.mark.parametrize(
    "first",
    [
        [bn.Dense(units=8, activation="relu", input_shape=(3,))],
        [bn.layers.Dense(8, activation="relu", input_dim=3)],
        [bn.Dense(8.0, "relu", input_shape=[3])],
        [bn.Input(shape=(3,)), bn.Dense(8), bn.Activation("relu")],
        [bn.Flatten(input_shape=(3, 1)), bn.Dense(8, "relu")],
        [bn.Dense(8, "relu")],
    ],
)
@pytest.mark.parametrize(
    "optimizer", ["adam", "Adam", bn.Adam(lr=0.001), bn.optimizers.Adam(learning_rate=1e-3)]
)
def test_every_spelling_gives_the_same_model(first, optimizer):
    bn.backend.clear_session()
    net = bn.models.Sequential()
    for layer in [*first, bn.Dense(3, activation="softmax")]:
        net.add(layer)
    net.compile(optimizer=optimizer, loss=ONE_HOT, metrics=["acc"])
    history = fit(net, y=bn.utils.to_categorical(CODES), validation_split=0.2).history
    plain = bn.Sequential([bn.Dense(8, "relu"), bn.Dense(3, "softmax")])
    plain.compile("adam", ONE_HOT)
    fit(plain, y=np.eye(3)[CODES], validation_split=0.2)
    assert same_weights(net, plain, 1e-6)
    assert net.metrics_names == ["loss", "accuracy"]
    assert list(history) == ["accuracy", "loss", "val_accuracy", "val_loss"]
    assert history["val_acc"] == history["val_accuracy"]


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    "form", [np.ndarray.tolist, np.asfortranarray, np.float64, pd.DataFrame, read_only, np.ma.masked_invalid]
)
def test_every_form_of_rows_gives_the_same_model(form):
    net, plain = model(), model()
    fit(net, form(X), form(CODES.astype(np.float32)), sample_weight=read_only(np.ones(120, np.float32)))
    fit(plain)
    assert same_weights(net, plain)
    assert_array_equal(net.predict(form(X)), plain.predict(X))


@pytest.mark.parametrize(
    ("inputs", "sizes", "count"),
    [
        (3, [16, 16, 3], 387),
        (12, [48, 24, 12, 2], 2126),
        (784, [128, 10], 101_770),
        (4, [256, 128, 32, 3], 38_403),
    ],
)
def test_parameter_counts(inputs, sizes, count, capsys):
    net = bn.Sequential([bn.Input((inputs,)), *map(bn.Dense, sizes)])
    net.summary()
    assert net.count_params() == count
    assert f"Total params: {count:,}" in capsys.readouterr().out


def test_validation_is_stratified_on_sorted_rows():
    net = model(optimizer=bn.SGD(0))
    for code in range(3):
        *rest, kernel, _ = net.get_weights()
        net.set_weights([*rest, 0 * kernel, np.eye(3)[code]])
        assert fit(net, validation_split=0.2).history["val_accuracy"] == [pytest.approx(1 / 3)]


def test_later_fits_validate_on_the_same_rows(tmp_path):
    net = model(optimizer=bn.SGD(0))
    first = fit(net, validation_split=0.2).history["val_loss"]
    net.save(tmp_path / "m.brood")
    for again in (net, bn.load(tmp_path / "m.brood")):
        assert fit(again, validation_split=0.2, seed=2).history["val_loss"] == first
    assert fit(model(optimizer=bn.SGD(0)), validation_split=0.2, seed=2).history["val_loss"] != first


@pytest.mark.parametrize(
    "between", [lambda net: net, copy.deepcopy, lambda net: pickle.loads(pickle.dumps(net))]
)
def test_a_second_fit_goes_on_from_the_first(between):
    whole, halves = model(), model()
    fit(whole, epochs=8, shuffle=False)
    fit(halves, epochs=4, shuffle=False)
    halves = between(halves)
    assert fit(halves, epochs=8, initial_epoch=4, shuffle=False).epoch == [4, 5, 6, 7]
    assert same_weights(whole, halves)


def test_a_weight_of_two_equals_a_repeated_row():
    weighted, repeated = model(optimizer=bn.SGD(0.3)), model(optimizer=bn.SGD(0.4))
    fit(weighted, batch_size=120, sample_weight=1 + (CODES == 0))
    rows = np.r_[:120, :40]  # a third more rows share the batch, so the rate is a third higher
    fit(repeated, X[rows], CODES[rows], batch_size=160)
    assert same_weights(weighted, repeated, 1e-6)
    assert not same_weights(weighted, model(), 1e-3)


def test_class_weight_is_a_sample_weight_that_spares_validation():
    by_class, by_row = model(), model()
    fit(by_class, class_weight={0: 3, 2: 0.5})
    fit(by_row, sample_weight=np.array([3, 1, 0.5])[CODES])
    assert same_weights(by_class, by_row)
    plain, heavy = (
        fit(model(optimizer=bn.SGD(0)), validation_split=0.2, class_weight=weights).history
        for weights in (None, dict.fromkeys(range(3), 1e6))
    )
    assert heavy["val_loss"] == plain["val_loss"]
    assert_allclose(heavy["loss"], 1e6 * plain["loss"][0], rtol=1e-5)


def test_evaluate_and_validation_data_agree_with_the_predictions():
    net = model()
    history = fit(net, epochs=3, validation_data=(X[::2], CODES[::2])).history
    chances = net.predict(X[::2])
    expected = [-np.log(chances[np.arange(60), CODES[::2]]).mean(), (chances.argmax(1) == CODES[::2]).mean()]
    assert_allclose(net.evaluate(X[::2], CODES[::2], verbose=0), expected, rtol=1e-5)
    assert_allclose([history["val_loss"][-1], history["val_accuracy"][-1]], expected, rtol=1e-5)


def test_one_sigmoid_unit_and_one_row_as_a_nested_list():
    net = model(BINARY, units=1)
    fit(net, y=CODES == 2, epochs=10)
    assert net.predict([[0, 0, 1]]).shape == (1, 1)
    assert net.predict_classes([[0, 0, 1], [1, 0, 0]]).tolist() == [1, 0]


def spoiled(value):
    x = X.astype(float)
    x[4, 1] = value
    return x


@pytest.mark.parametrize(
    ("loss", "options", "message"),
    [
        (SPARSE, {"x": spoiled(np.nan)}, "missing value .* row 5, column 2"),
        (SPARSE, {"x": np.ma.masked_equal(spoiled(-999), -999)}, "missing value .* row 5, column 2"),
        (SPARSE, {"x": pd.DataFrame(spoiled(np.inf), columns=list("abc"))}, "infinite .* column 'b'"),
        (SPARSE, {"x": spoiled(1e300)}, "too large"),
        (SPARSE, {"x": np.zeros((120, 3), "datetime64[D]")}, "rectangle of numbers"),
        (SPARSE, {"x": [[1, 2, 3], [1]]}, "rectangle of numbers"),
        (SPARSE, {"x": X[:, :2]}, r"rows of shape \(3,\)"),
        (SPARSE, {"x": X[:0]}, "`x` is empty"),
        (SPARSE, {"y": CODES[1:]}, "120 rows but 119 labels"),
        (SPARSE, {"y": None}, "`y` .* missing"),
        (SPARSE, {"y": ["hen"] * 120}, "to_categorical"),
        (SPARSE, {"y": CODES / 2}, "label scaled"),
        (SPARSE, {"y": CODES + 1}, "subtract 1"),
        (SPARSE, {"y": np.eye(3)[CODES]}, "one-hot"),
        (ONE_HOT, {}, "to_categorical"),
        (ONE_HOT, {"y": bn.to_categorical(CODES + 1)}, "start at 1"),
        (ONE_HOT, {"y": bn.to_categorical(CODES % 2)}, "counts classes from the data at hand"),
        (SPARSE, {"validation_data": (spoiled(np.nan), CODES)}, "`validation_data` has a missing"),
        (SPARSE, {"validation_data": (np.full((120, 3), 3e38), CODES)}, "validation rows overflow"),
        (SPARSE, {"validation_split": 1}, "`validation_split`"),
        (SPARSE, {"sample_weight": -np.ones(120)}, "negative"),
        (SPARSE, {"class_weight": {3: 1}}, "names class 3"),
        (SPARSE, {"class_weight": dict.fromkeys(range(3), 0)}, "weight of zero"),
        (SPARSE, {"class_weight": {0: 1e300}}, "`class_weight`"),
        (SPARSE, {"epochs": 2.5}, "`epochs`"),
        (SPARSE, {"verbose": "silent"}, "`verbose`"),
        (SPARSE, {"engine": "torch"}, "`engine`"),
        (SPARSE, {"steps_per_epoch": 3}, "does not support `steps_per_epoch`"),
    ],
)
def test_bad_input_is_refused_with_its_cause(loss, options, message):
    with pytest.raises(bn.InputError, match=message):
        fit(model(loss), **options)


def test_a_scaled_label_is_refused():
    with pytest.raises(bn.InputError, match="merge classes"):
        bn.to_categorical(bn.RangeScaler().fit_transform(CODES[:, None]))


def test_a_metric_that_would_mean_something_else_is_refused():
    net = model()
    net.compile("adam", SPARSE, ["binary_accuracy"])
    with pytest.raises(bn.InputError, match="`metrics`"):
        fit(net)


@pytest.mark.parametrize("call", [lambda net, x: net.predict(x), lambda net, x: net.evaluate(x, [0])])
def test_overflow_at_prediction_is_an_error(call):
    net = model()
    net.set_weights([1 + abs(array) for array in net.get_weights()])
    with pytest.raises(bn.InputError, match="overflows"):
        call(net, [[3e38] * 3])


@pytest.mark.parametrize(
    ("scale", "optimizer", "batch_size"),
    [(1e3, bn.SGD(10), 32), (1e3, bn.Adam(1e3), 32), (1, bn.SGD(1e30), 120), (1e25, bn.Adam(), 32)],
)
def test_divergence_is_an_error_and_leaves_the_model_as_it_was(scale, optimizer, batch_size):
    net = model(optimizer=optimizer)
    with pytest.raises(bn.DivergenceError, match="diverged"):
        fit(net, scale * X, batch_size=batch_size, validation_split=0.2)
    assert same_weights(net, model())


@pytest.mark.parametrize("error", [KeyboardInterrupt, ZeroDivisionError])
def test_a_fit_that_breaks_off_keeps_what_it_learned(error):
    def stop(epoch, logs):
        if epoch == 3:
            raise error

    broken, short = model(), model()
    with pytest.raises(error):
        fit(broken, epochs=9, callbacks=[bn.LambdaCallback(on_epoch_begin=stop)])
    assert broken.history.history == fit(short, epochs=3).history
    assert same_weights(broken, short)


def test_one_progress_bar_or_none(capsys):
    net = model()
    fit(net, epochs=30)
    net.evaluate(X, CODES, verbose=0)
    assert capsys.readouterr() == ("", "")
    fit(
        net,
        epochs=30,
        verbose="auto",
        callbacks=[bn.LambdaCallback(None, lambda _, logs: logs.update(a="b"))],
    )
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert "30/30" in err
    net.evaluate(X, CODES)
    assert "accuracy" in capsys.readouterr().err


def test_the_default_path_imports_nothing_heavy(tmp_path):
    script = """if True:
        import sys, broodnet as bn
        net = bn.Sequential([bn.layers.Dense(2, "softmax")])
        net.compile("adam", "categorical_crossentropy")
        x = y = bn.to_categorical([0, 1])
        net.fit(x, y, callbacks=[bn.ModelCheckpoint("m.brood")])
        net.evaluate(x, y)
        bn.models.load_model("m.brood").predict(x)
        assert not {"tensorflow", "keras", "sklearn", "matplotlib"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


def stack(sizes, rate, loss=SPARSE, **options):
    hidden = [bn.Dense(size, "relu", **options) for size in sizes[:-1]]
    net = bn.Sequential([*hidden, bn.Dense(sizes[-1], "sigmoid" if sizes[-1] == 1 else "softmax")])
    net.compile(bn.Adam(rate), loss, ["accuracy"])
    return net


def test_median_chick_accuracy(data):
    train, test = (pd.read_csv(data / f"workflows/ch6-2_{part}.csv") for part in ("train", "test"))
    y_train, y_test = (bn.to_categorical(table.pop("breeds")) for table in (train, test))
    scaler, scores = bn.RangeScaler().fit(train), []
    for seed in range(10):
        net = stack([16, 16, 3], 0.001, ONE_HOT)
        fit(net, scaler.transform(train), y_train, epochs=300, batch_size=16, validation_split=0.2, seed=seed)
        scores.append(net.evaluate(scaler.transform(test), y_test, verbose=0)[1])
    assert np.median(scores) >= 0.92


def test_dead_wine_runs_draw_a_warning_and_live_ones_do_not(data):
    colours = [pd.read_csv(data / f"workflows/winequality-{name}.csv", sep=";") for name in ("red", "white")]
    wine = pd.concat([table.assign(white=code) for code, table in enumerate(colours)])
    y = wine.pop("quality").clip(5, 7).to_numpy() - 5
    x, outcomes = bn.RangeScaler().fit_transform(wine), set()
    for seed, rate in enumerate([0.001, 0.07, 0.2] * 6):
        net = stack([48, 24, 12, 3], rate)
        with warnings.catch_warnings(record=True, action="always") as caught:
            fit(net, x, y, epochs=25, validation_split=0.25, seed=seed)
        dead = net.evaluate(x, y, verbose=0)[1] < np.bincount(y).max() / len(y) + 0.005
        assert [f"lower `learning_rate` than {rate}" in str(each.message) for each in caught] == [True] * int(
            dead
        )
        outcomes.add(dead)
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("units", "loss", "layer", "options"),
    [
        (1, BINARY, {}, {}),
        (1, BINARY, {"kernel_regularizer": "l2"}, {}),
        (2, bn.SparseCategoricalCrossentropy(label_smoothing=0.2), {}, {}),
        (2, SPARSE, {}, {"class_weight": {1: 40}}),
    ],
)
def test_a_rare_class_draws_a_warning_only_from_a_dead_network(data, units, loss, layer, options):
    x = pd.read_csv(data / "tables/mammography.csv")
    y = pd.factorize(x.pop("target"))[0]
    with warnings.catch_warnings(action="error"):
        fit(stack([16, units], 0.001, loss, **layer), x, y, epochs=3, **options)
    with pytest.warns(bn.BroodnetWarning, match="learned nothing"):
        fit(stack([16, units], 0.001, loss, kernel_initializer="zeros", **layer), x, y, **options)


def test_predict_converts_a_large_array_piece_by_piece(monkeypatch):
    net = bn.Sequential([bn.Dense(2, "softmax", input_shape=(784,))])
    pixels = np.random.default_rng(0).integers(0, 256, (60_000, 784), np.uint8)
    expected = net.predict(pixels[-5:].astype(np.float32))
    monkeypatch.setenv("OMP_NUM_THREADS", "2")  # Each thread holds a piece.
    tracemalloc.start()
    found = net.predict(pixels)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_array_equal(found[-5:], expected)
    assert peak < 2 * pixels.nbytes  # A float32 copy would take four times.
    spoilt = pixels[:20_000].astype(np.float16)
    spoilt[19_998, 4] = np.nan
    with pytest.raises(bn.InputError, match="row 19999, column 5"):
        net.predict(spoilt)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("value", "message"), [(1e300, "not finite"), (1j, "real numbers"), ("a", "real")])
def test_weights_that_float32_cannot_hold_are_refused_without_a_warning(value, message):
    net = model()
    with pytest.raises(bn.InputError, match=message):
        net.set_weights([np.full(array.shape, value) for array in net.get_weights()])
