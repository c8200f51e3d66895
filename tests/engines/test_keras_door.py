"""Models go to Keras and come from it with the same predictions, or are refused by name."""

import subprocess
import sys

import keras
import numpy as np
import pytest
from engine_cases import CASES, Case, every_term, softmax
from keras import layers

import broodnet as bn
from broodnet.engines import make_predictor
from broodnet.engines.tensorflow import blend_to_keras, from_keras, save_keras, to_keras
from broodnet.errors import InputError, ModelFileError
from broodnet.network.initializers import INITIALIZERS
from broodnet.network.layers import Dense
from broodnet.network.losses import BinaryCrossentropy, SparseCategoricalCrossentropy
from broodnet.network.optimizers import Adam

PLAIN_KERAS = """
import sys, keras, numpy as np
sys.modules["broodnet"] = None
for path in sys.argv[2:]:
    np.save(path + ".npy", keras.saving.load_model(path).predict(np.load(sys.argv[1]), verbose=0))
"""


def predicted(case, activate=True, x=None):
    return make_predictor("numba", case.network, case.weights)(case.block.x if x is None else x, activate)


def stack(*hidden, **compiling):
    model = keras.Sequential([keras.Input((4,)), *hidden, layers.Dense(3, activation="softmax")])
    if compiling:
        model.compile(**{"loss": "categorical_crossentropy"} | compiling)
    return model


def test_plain_keras_loads_an_encoding_and_a_blend(tmp_path):
    cases = CASES["encoding"], Case((4,), [every_term(), softmax()]), CASES["normalization last"]
    x, shares = cases[0].block.x, [0.5, 0.9, 0.2]
    blend = blend_to_keras([(case.network, case.weights) for case in cases], shares)
    grown = np.exp(sum(share * predicted(case, False, x) for share, case in zip(shares, cases, strict=True)))
    plain = CASES["normalization between, short batch"]
    expected = {
        "one.keras": (to_keras(cases[0].network, cases[0].weights), predicted(cases[0])),
        "blend.keras": (blend, grown / grown.sum(1, keepdims=True)),
        "plain.h5": (to_keras(plain.network, plain.weights, plain.loss), predicted(plain, x=x)),
    }
    np.save(tmp_path / "x.npy", x)
    for name, (model, _) in expected.items():
        save_keras(model, tmp_path / name)
    subprocess.run([sys.executable, "-c", PLAIN_KERAS, "x.npy", *expected], cwd=tmp_path, check=True)
    for name, (_, probabilities) in expected.items():
        np.testing.assert_allclose(np.load(tmp_path / f"{name}.npy"), probabilities, atol=1e-6)
    with pytest.raises(InputError, match=r"in \.keras instead"):
        save_keras(blend, tmp_path / "blend.h5")


def test_a_blend_takes_flat_rows_offsets_and_a_single_logit():
    for name, offsets in ("flatten, no bias", [0.5, -np.inf, 0]), ("binary", [0.2, -1]):
        case = CASES[name]
        logits = predicted(case, activate=False)
        grown = np.exp(2 * (np.c_[0 * logits, logits] if name == "binary" else logits) + offsets)
        blend = blend_to_keras([(case.network, case.weights)], [2], np.array(offsets))
        np.testing.assert_allclose(blend(case.block.x), grown / grown.sum(1, keepdims=True), atol=1e-6)


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(draft):
        draft.write_text("half")
        raise OSError("disk full")

    model, path = stack(), tmp_path / "model.keras"
    path.write_text("old")
    monkeypatch.setattr(model, "save", fail)
    with pytest.raises(OSError, match="disk full"):
        save_keras(model, path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("suffix", [".keras", ".h5"])
@pytest.mark.parametrize(
    "name",
    ["flatten, no bias", "normalization between, short batch", "penalties, batch of one left", "binary"],
)
def test_there_and_back_through_a_file(name, suffix, tmp_path):
    case, path = CASES[name], tmp_path / f"model{suffix}"
    save_keras(to_keras(case.network, case.weights, case.loss, case.optimizer, ["accuracy"]), path)
    network, weights, *compiled = from_keras(path)
    assert compiled == [case.loss, case.optimizer, ["accuracy"]]
    assert all(np.array_equal(*pair) for pair in zip(weights, case.weights, strict=True))
    assert [each.options() | {"name": None} for each in network.layers] == [e.options() for e in case.layers]


@pytest.mark.parametrize("name", ["adam", "momentum", "rmsprop with momentum", "encoding, rate factors"])
def test_optimisers_keep_their_options(name):
    case, optimizer = CASES["adam"], CASES[name].optimizer
    assert from_keras(to_keras(case.network, case.weights, case.loss, optimizer))[3] == optimizer


@pytest.mark.parametrize("suffix", [None, ".keras", ".h5"])
def test_a_fitted_functional_model_as_people_write_it(suffix, tmp_path):
    x = inputs = keras.Input((4,))
    for layer in [
        layers.Dense(6, kernel_initializer="orthogonal", kernel_regularizer="l2"),
        layers.BatchNormalization(),
        layers.ReLU(),
        layers.Dropout(0.2, seed=1),
        layers.Dense(1, activation=keras.activations.sigmoid),
    ]:
        x = layer(x)
    source = model = keras.Model(inputs, x)
    model.compile("adam", "binary_crossentropy", metrics=[keras.metrics.BinaryAccuracy()])
    rows = np.random.default_rng(0).random((9, 4), np.float32)
    model.train_on_batch(rows, rows[:, :1].round())
    if suffix:
        model.save(source := str(tmp_path / f"model{suffix}"))
    network, weights, *compiled = from_keras(source)
    assert compiled == [BinaryCrossentropy(), Adam(), ["binary_accuracy"]]
    assert network.layers[0].kernel_regularizer.l2 == pytest.approx(0.01)
    np.testing.assert_allclose(make_predictor("numba", network, weights)(rows), model(rows), atol=1e-6)


@pytest.mark.parametrize("name", INITIALIZERS)
def test_each_initializer_draws_as_in_keras(name):
    case = Case((200,), [Dense(100, kernel_initializer=name)])
    theirs = to_keras(case.network, case.weights).layers[0].kernel_initializer
    drawn = type(theirs).from_config(theirs.get_config() | ({"seed": 1} if hasattr(theirs, "seed") else {}))
    ours = case.network.initial_weights(np.random.default_rng(1))[0]
    quantiles = [np.quantile(each, [0.01, 0.2, 0.8, 0.99]) for each in (ours, drawn((200, 100)))]
    np.testing.assert_allclose(*quantiles, rtol=0.06)


def functional(connect):
    inputs = keras.Input((4,))
    return keras.Model(inputs, connect(inputs, layers.Dense(4, name="twice")))


def relu(x):
    return x


@pytest.mark.parametrize(
    ("build", "named"),
    [
        (lambda: stack(layers.LayerNormalization(name="mine")), "LayerNormalization layer 'mine'"),
        (lambda: stack(layers.Dense(2, activation="mish")), "`activation` 'mish'"),
        (lambda: stack(layers.Dense(2, activation=relu)), "`activation` 'relu'"),
        (lambda: stack(layers.Dense(2, kernel_constraint="non_neg")), "`kernel_constraint`"),
        (lambda: stack(layers.Dense(2, activity_regularizer="l2")), "`activity_regularizer`"),
        (lambda: stack(layers.Dense(2, trainable=False)), "`trainable`"),
        (lambda: stack(layers.Dense(2, dtype="float16")), "`dtype`"),
        (lambda: stack(layers.BatchNormalization(scale=False)), "`scale`"),
        (lambda: stack(layers.ReLU(max_value=6)), "`max_value`"),
        (lambda: stack(layers.Dropout(0.1, noise_shape=(1, 4))), "`noise_shape`"),
        (lambda: stack(loss="poisson"), "loss poisson"),
        (lambda: stack(loss=keras.losses.CategoricalCrossentropy(reduction="sum")), "`reduction`"),
        (lambda: stack(optimizer="adamax"), "optimiser Adamax"),
        (lambda: stack(optimizer=keras.optimizers.Adam(clipnorm=1)), "`clipnorm`"),
        (
            lambda: stack(optimizer=keras.optimizers.SGD(keras.optimizers.schedules.PolynomialDecay(1, 9))),
            "schedule",
        ),
        (lambda: stack(metrics=[keras.metrics.AUC(multi_label=True)]), "`multi_label` of the metric AUC"),
        (lambda: functional(lambda x, dense: dense(dense(x))), "single line"),
        (lambda: functional(lambda x, dense: [dense(x), layers.Dense(2)(x)]), "single line|several outputs"),
        (lambda: functional(lambda x, dense: dense(x) * 2), "Multiply"),
        (
            lambda: functional(lambda x, dense: layers.Dropout(0.1)(dense(x), training=True)),
            "always in training",
        ),
        (lambda: keras.Sequential([layers.Dense(2)]), "no weights yet"),
        (lambda: 3, "must be a Keras model"),
    ],
)
def test_what_cannot_be_taken_is_named(build, named):
    with pytest.raises(InputError, match=named):
        from_keras(build())


@pytest.mark.parametrize("suffix", [".keras", ".h5"])
def test_a_file_is_refused_before_keras_loads_it(suffix, tmp_path, monkeypatch):
    path = tmp_path / f"model{suffix}"
    stack(layers.Lambda(lambda x: x, name="code")).save(path)
    monkeypatch.setattr(keras.saving, "load_model", lambda *_, **__: pytest.fail("loaded"))
    with pytest.raises(InputError, match="Lambda layer 'code'"):
        from_keras(path)
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(ModelFileError, match="not a whole model"):
        from_keras(path)
    with pytest.raises(InputError, match="no file"):
        from_keras(tmp_path / "absent.keras")


def test_smoothing_of_codes_crosses_and_means_the_same():
    case, loss = CASES["adam"], SparseCategoricalCrossentropy(label_smoothing=0.1)
    model, codes = to_keras(case.network, case.weights, loss), np.arange(len(case.block.x)) % 3
    assert from_keras(model)[2] == loss
    scores = (each.evaluate(case.block.x, codes, verbose=0) for each in (bn.from_keras(model), model))
    np.testing.assert_allclose(*scores, rtol=1e-5)
