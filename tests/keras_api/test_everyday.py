"""Rectifiers, optimisers, schedules, initialisers and the metrics for classes, against Keras' own."""

import pickle

import keras
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import roc_auc_score

import broodnet as bn
from broodnet.keras_api import trainable

pytestmark = pytest.mark.filterwarnings("ignore:The network learned nothing")

X = np.random.default_rng(0).normal(size=(50, 3)).astype(np.float32)
CODES = (X + np.random.default_rng(1).normal(size=X.shape)).argmax(axis=1)
ONE_HOT = np.eye(3)[CODES]
BINARY = ONE_HOT[:, :1]


def binary(k):
    layers = k.layers
    hidden = [layers.Dense(6), layers.LeakyReLU(0.1), layers.Dense(5, "swish"), layers.Dense(4, "leaky_relu")]
    model = k.Sequential([k.Input((3,)), *hidden, layers.Dense(1, "sigmoid")])
    rate = k.optimizers.schedules.CosineDecay(0.01, 12, alpha=0.1, warmup_target=0.05, warmup_steps=3)
    metrics = [
        k.metrics.AUC(name="auc"),
        "accuracy",
        k.metrics.AUC(50, "PR", name="area"),
        k.metrics.Precision(0.4, name="precision"),
        "Recall",
    ]
    model.compile(
        k.optimizers.Nadam(rate, epsilon=1e-3, weight_decay=0.1), "binary_crossentropy", metrics=metrics
    )
    return model, BINARY


def three_classes(k):
    layers = k.layers
    x = inputs = k.Input((3,))
    for layer in layers.Dense(6), layers.ReLU(), layers.Dense(5), layers.ReLU(negative_slope=0.5):
        x = layer(x)
    model = k.Model(inputs, layers.Dense(3, "softmax")(x))
    rate = k.optimizers.schedules.ExponentialDecay(0.3, 5, 0.5, staircase=True)
    metrics = ["AUC", "precision", k.metrics.Recall(class_id=2, name="third")]
    model.compile(k.optimizers.Adagrad(rate, 0.05), "categorical_crossentropy", metrics=metrics)
    return model, ONE_HOT


def fit(model, y, epochs=2, **options):
    held = X[:30], y[:30]
    return model.fit(X, y, 16, epochs, 0, validation_data=held, shuffle=False, **options).history


@pytest.fixture(scope="module", params=[binary, three_classes])
def course(request):
    """A way to build a model, its first weights, and Keras' model and history after four epochs."""
    bn.set_random_seed(1)
    weights = request.param(bn)[0].get_weights()
    theirs, y = request.param(keras)
    theirs.set_weights(weights)
    theirs.run_eagerly = True
    return request.param, weights, theirs, fit(theirs, y, epochs=4)


@pytest.mark.parametrize("engines", [("numba", "tensorflow"), ("tensorflow", "numba")])
def test_a_fit_follows_keras_across_a_pickle_and_both_engines(course, engines):
    build, weights, theirs, expected = course
    ours, y = build(bn)
    ours.set_weights(weights)
    first = fit(ours, y, engine=engines[0])
    ours = pickle.loads(pickle.dumps(ours))
    assert ours.optimizer.learning_rate == pytest.approx(float(theirs.optimizer._learning_rate(8)))
    second = fit(ours, y, engine=engines[1])
    assert first.keys() == expected.keys()
    for name in expected:
        assert_allclose(first[name] + second[name], expected[name], rtol=1e-4, err_msg=name)
    assert ours.optimizer.learning_rate == pytest.approx(float(theirs.optimizer.learning_rate))
    for own, other in zip(ours.layers, theirs.layers[-len(ours.layers) :], strict=True):
        for pair in zip(own.get_weights(), other.get_weights(), strict=True):
            assert_allclose(*pair, atol=1e-5)
    scores = theirs.evaluate(X, y, verbose=0, return_dict=True)
    assert_allclose(ours.evaluate(X, y, verbose=0), [scores[name] for name in ours.metrics_names], rtol=1e-4)


@pytest.mark.parametrize("suffix", [".keras", ".h5"])
def test_they_go_to_keras_and_come_back(course, suffix, tmp_path):
    ours, _ = course[0](bn)
    ours.save(tmp_path / f"model{suffix}")
    again = bn.load_model(tmp_path / f"model{suffix}")
    assert (again.optimizer, again.metrics) == (ours.optimizer, ours.metrics)
    assert_array_equal(again.predict(X), ours.predict(X))


def test_nadam_goes_on_long_after_its_momentum_has_risen():
    models = []
    for k in bn, keras:
        model = k.Sequential([k.Input((3,)), k.layers.Dense(1, kernel_initializer="ones")])
        options = {"steps_per_execution": 1200} if k is keras else {}
        model.compile(k.optimizers.Nadam(1e-4, beta_1=0.999), "mse", **options)
        model.fit(np.tile(X, (24, 1)), np.zeros(1200), 1, verbose=0, shuffle=False)
        models.append(model)
    assert_allclose(*(model.get_weights()[0] for model in models), rtol=1e-4)


def test_threads_and_blocks_change_no_count(monkeypatch):
    x = np.random.default_rng(0).normal(size=(9000, 40))
    y = x[:, 0] + np.random.default_rng(1).normal(size=len(x)) > 0
    histories = []
    for threads in 1, 2:
        monkeypatch.setattr(trainable, "thread_count", lambda threads=threads: threads)
        model = bn.Sequential([bn.Dense(400, "swish"), bn.Dense(400), bn.Dense(1, "sigmoid")])
        model.compile(bn.Nadam(1e-4), "binary_crossentropy", [bn.metrics.AUC(100_000)])
        histories.append(model.fit(x, y, 64, validation_data=(x, y), verbose=0, seed=0).history)
    assert histories[0]["auc"] == histories[1]["auc"]
    assert histories[1]["val_auc"][0] == pytest.approx(roc_auc_score(y, model.predict(x)), abs=1e-4)


@pytest.mark.parametrize("y", [BINARY, 0 * BINARY, 0 * BINARY + 1])
def test_logits_and_a_single_class_are_counted_as_in_keras(y):
    def metrics(k):
        areas = [k.metrics.AUC(curve=curve, name=curve, from_logits=True) for curve in ("ROC", "PR")]
        return [*areas, k.metrics.Precision(0), k.metrics.Recall(0)]

    model = bn.Sequential([bn.Dense(1, kernel_initializer="ones")])
    model.compile("adam", bn.BinaryCrossentropy(from_logits=True), metrics(bn))
    expected = [float(metric(y, model.predict(X))) for metric in metrics(keras)]
    assert_allclose(model.evaluate(X, y, verbose=0)[1:], expected, rtol=1e-5)


@pytest.mark.parametrize("monitor", ["val_auc", "val_precision", "recall"])
def test_a_monitor_knows_that_higher_is_better(monitor):
    model, y = binary(bn)
    stop = bn.EarlyStopping(monitor, patience=9)
    values = fit(model, y, epochs=6, callbacks=[stop], seed=1)[monitor]
    assert stop.best == max(values) > min(values)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("RandomNormal", {"mean": 3, "stddev": 0.5, "seed": 4}),
        ("TruncatedNormal", {"mean": -3, "stddev": 1, "seed": 4}),
        ("RandomUniform", {"minval": 1, "maxval": 4, "seed": 4}),
        ("he_normal", {"seed": 4}),
        ("Constant", {"value": 0.25}),
    ],
)
def test_an_initializer_draws_as_in_keras_and_is_kept(name, options):
    ours, theirs = (getattr(k.initializers, name)(**options) for k in (bn, keras))
    model = bn.Sequential([bn.Dense(100, kernel_initializer=ours, input_dim=200)])
    kernel = model.get_weights()[0]
    quantiles = [np.quantile(each, [0.01, 0.2, 0.8, 0.99]) for each in (kernel, theirs((200, 100)))]
    assert_allclose(*quantiles, rtol=0.06)
    assert_array_equal(kernel, ours((200, 100)))
    for copy in model.copy(), bn.from_keras(model.to_keras()):
        assert copy.layers[0].kernel_initializer == ours


def test_an_initializer_without_a_seed_draws_what_its_name_does():
    kernels = []
    for given in "he_uniform", "HeUniform", bn.initializers.HeUniform, bn.initializers.HeUniform():
        bn.set_random_seed(2)
        kernels.append(bn.Sequential([bn.Dense(2, kernel_initializer=given, input_dim=3)]).get_weights()[0])
    assert_array_equal(kernels[1:], [kernels[0]] * 3)


@pytest.mark.parametrize("options", [{}, {"axis": 0}, {"order": 1}, {"order": np.inf}])
def test_normalize_agrees_with_keras(options):
    rows = np.vstack([X, np.zeros(3)])
    assert_allclose(bn.normalize(rows, **options), keras.utils.normalize(rows, **options), rtol=1e-6)


def scored(metric, loss="binary_crossentropy", activation="sigmoid", y=ONE_HOT):
    model = bn.Sequential([bn.Dense(3, activation)])
    model.compile("adam", loss, [metric])
    model.evaluate(X, y)


def with_a_schedule_as_network(k):
    network, y = binary(k)
    bn.Classifier(network=network).fit(X, y[:, 0])


LOGITS = bn.BinaryCrossentropy(from_logits=True)
schedules = bn.optimizers.schedules


@pytest.mark.parametrize(
    ("attempt", "named"),
    [
        (lambda: scored("auc", LOGITS, None), "`from_logits` true"),
        (lambda: scored(bn.metrics.AUC(from_logits=True)), "`from_logits` false"),
        (lambda: scored("recall", LOGITS, None), "`thresholds` 0"),
        (lambda: scored("auc", "sparse_categorical_crossentropy", y=CODES), "to_categorical"),
        (lambda: scored("auc", "mse"), '"auc" is for classes'),
        (lambda: scored(bn.metrics.Recall(class_id=3)), "`class_id`.*0 to 2"),
        (lambda: bn.metrics.Precision([0.3, 0.5]), "`thresholds`"),
        (lambda: bn.metrics.Precision(top_k=2), "`top_k`"),
        (lambda: bn.metrics.AUC(curve="DET"), "`curve`"),
        (lambda: bn.ReLU(6), "`max_value`"),
        (lambda: bn.ReLU(threshold=1), "`threshold`"),
        (lambda: bn.LeakyReLU(0.1, alpha=0.2), "not both"),
        (lambda: bn.initializers.RandomUniform(1, 0), "`maxval`"),
        (lambda: bn.initializers.Constant([1, 2]), "`value`"),
        (lambda: bn.initializers.HeNormal(seed=-1), "`seed`"),
        (lambda: schedules.ExponentialDecay(0.1, 0, 0.5), "`decay_steps`"),
        (lambda: schedules.CosineDecay(0.1, 9, warmup_steps=3), "`warmup_target`"),
        (lambda: fit(*binary(bn), callbacks=[bn.ReduceLROnPlateau(patience=0, min_delta=9)]), "a schedule"),
        (lambda: with_a_schedule_as_network(bn), "compiled with a schedule"),
        (lambda: with_a_schedule_as_network(keras), "compiled with a schedule"),
        (lambda: bn.normalize(X, axis=2), "`axis`"),
        (lambda: fit(*binary(bn), nb_epoch=3), "`nb_epoch`. Write `epochs` instead"),
        (lambda: fit(*binary(bn), epoch=3), "Did you mean `epochs`"),
        (lambda: bn.Dense(output_dim=3), "Write `units` instead"),
        (lambda: bn.SGD(decay=1e-6), "ExponentialDecay"),
    ],
)
def test_what_cannot_be_done_is_named(attempt, named):
    with pytest.raises(bn.InputError, match=named):
        attempt()
