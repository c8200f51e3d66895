"""The same lines, run on broodnet and on Keras from the same weights."""

import keras
import numpy as np
import pytest
from numpy.testing import assert_allclose

import broodnet as bn

SPARSE = "sparse_categorical_crossentropy"
X = np.random.default_rng(0).normal(size=(40, 3)).astype(np.float32)
CODES = (X + np.random.default_rng(1).normal(size=X.shape)).argmax(axis=1)
ONE_HOT = np.eye(3)[CODES]


def twins(units=3, activation="softmax"):
    bn.set_random_seed(1)
    ours, theirs = (
        library.Sequential([library.Input((3,)), library.layers.Dense(units, activation)])
        for library in (bn, keras)
    )
    theirs.set_weights(ours.get_weights())
    return {bn: ours, keras: theirs}


def fit(model, y=CODES, **options):
    return model.fit(X, y, shuffle=False, verbose=0, **options).history


def assert_same_weights(models):
    for pair in zip(*(model.get_weights() for model in models.values()), strict=True):
        assert_allclose(*pair, atol=1e-5)


@pytest.mark.filterwarnings("ignore::broodnet.errors.BroodnetWarning")
def test_a_fit_with_weights_and_callbacks_agrees_epoch_by_epoch():
    models, histories = twins(), []
    for library, model in models.items():
        model.compile(library.optimizers.AdamW(0.1, 0.3), SPARSE, metrics=["accuracy"])
        callbacks = [
            library.callbacks.ReduceLROnPlateau(factor=0.5, patience=1),
            library.callbacks.EarlyStopping(patience=3, restore_best_weights=True),
        ]
        held = X[:9], (CODES[:9] + np.arange(9) % 2) % 3, np.linspace(0.5, 2, 9)
        options = {"class_weight": {0: 2, 2: 0.5}, "validation_data": held, "callbacks": callbacks}
        histories.append(fit(model, epochs=40, initial_epoch=2, **options))
    ours, theirs = histories
    assert 3 < len(ours["loss"]) < 38
    assert ours.keys() == theirs.keys()
    for name in theirs:
        assert_allclose(ours[name], theirs[name], rtol=1e-4)
    assert_same_weights(models)


def test_running_means_last_as_long_as_the_optimiser():
    models = twins()
    for library, model in models.items():
        kept = library.optimizers.Adam(0.05)
        for optimizer in (kept, kept, library.optimizers.Adam(0.05)):
            model.compile(optimizer, SPARSE)
            fit(model)
    assert_same_weights(models)


@pytest.mark.parametrize(
    ("loss", "activation", "y"),
    [
        ("binary_crossentropy", "softmax", ONE_HOT),
        ("binary_crossentropy", "sigmoid", 1.0 * (X > 0)),
        ("categorical_crossentropy", "sigmoid", ONE_HOT),
        (SPARSE, "sigmoid", CODES),
    ],
)
def test_unusual_pairs_of_loss_and_last_layer_score_alike(loss, activation, y):
    scores = []
    for model in twins(activation=activation).values():
        model.compile("sgd", loss, metrics=["acc"])
        found = model.evaluate(X, y, verbose=0, return_dict=True)
        assert "acc" in found
        scores.append([found["loss"], found["acc"]])
    assert_allclose(*scores, rtol=1e-5)


def test_a_single_logit_is_cut_at_zero_which_keras_must_be_told():
    models, scores = twins(1, None), []
    for library, model in models.items():
        metric = "accuracy" if library is bn else keras.metrics.BinaryAccuracy(threshold=1e-9)
        model.compile("sgd", library.losses.BinaryCrossentropy(from_logits=True), metrics=[metric])
        scores.append(model.evaluate(X, CODES % 2, verbose=0))
    assert_allclose(*scores, rtol=1e-5)


@pytest.mark.filterwarnings("ignore::broodnet.errors.BroodnetWarning")
def test_a_measure_of_the_users_own_needs_its_direction():
    for library, model in twins().items():
        model.compile("sgd", SPARSE)
        rising = library.callbacks.LambdaCallback(on_epoch_end=lambda epoch, logs: logs.update(f1=epoch))
        with pytest.raises(ValueError, match="mode"):
            fit(model, epochs=4, callbacks=[rising, library.callbacks.EarlyStopping("f1")])
        stopping = library.callbacks.EarlyStopping("f1", mode="max")
        assert len(fit(model, epochs=4, callbacks=[rising, stopping])["loss"]) == 4


@pytest.mark.parametrize(
    ("owner", "name", "value"),
    [
        (lambda model: model, "trainable", False),
        (lambda model: model.layers[0], "trainable", False),
        (lambda model: model.layers[0], "activation", None),
        (lambda model: model.optimizer, "clipnorm", 1.0),
        (lambda model: model.loss, "reduction", "sum"),
    ],
)
def test_a_setting_that_would_be_ignored_is_refused(owner, name, value):
    model = twins()[bn]
    model.compile("sgd", SPARSE)
    with pytest.raises(bn.InputError, match=f"`{name}`"):
        setattr(owner(model), name, value)


def test_only_add_changes_the_layers():
    for model in twins().values():
        model.layers.pop()
        assert len(model.layers) == 1
    with pytest.raises(bn.InputError, match="already takes"):
        twins()[bn].build((None, 5))


@pytest.mark.parametrize(
    ("metric", "name"),
    [
        ("acc", "accuracy"),
        ("categorical_accuracy", "categorical_accuracy"),
        (keras.metrics.CategoricalAccuracy(name="accuracy"), "accuracy"),
    ],
)
def test_a_metric_comes_from_keras_with_its_name_and_value(metric, name):
    theirs = twins()[keras]
    theirs.compile("sgd", "categorical_crossentropy", metrics=[metric])
    ours = bn.from_keras(theirs)
    assert ours.metrics_names == ["loss", name]
    assert_allclose(*(model.evaluate(X, ONE_HOT, verbose=0) for model in (ours, theirs)), rtol=1e-5)


@pytest.mark.parametrize("metric", ["binary_accuracy", keras.metrics.BinaryAccuracy(name="accuracy")])
def test_binary_accuracy_over_several_units_is_not_swapped_for_another(metric):
    theirs = twins(activation="sigmoid")[keras]
    theirs.compile("sgd", "binary_crossentropy", metrics=[metric])
    with pytest.raises(bn.InputError, match="`metrics`"):
        bn.from_keras(theirs).evaluate(X, X > 0)


@pytest.mark.parametrize("initializer", ["he_normal", "lecun_uniform", "random_normal", "ones"])
def test_an_initialiser_comes_back_from_keras(initializer):
    ours = bn.Sequential([bn.Dense(3, "softmax", kernel_initializer=initializer, input_dim=3)])
    assert bn.from_keras(ours.to_keras()).layers[0].kernel_initializer == initializer


def error_metrics(library):
    metrics = library.metrics
    objects = [metrics.RootMeanSquaredError(), metrics.MeanAbsoluteError(name="miss")]
    return ["mse", "MAE", "MeanSquaredError", library.losses.mean_absolute_error, *objects]


@pytest.mark.filterwarnings("ignore::broodnet.errors.BroodnetWarning")
@pytest.mark.parametrize(
    ("loss", "units", "activation", "unit"),
    [
        (lambda library: "mse", 1, None, 1e6),
        (lambda library: library.losses.MeanAbsoluteError(), 3, "relu", 1),
        (lambda library: library.losses.Huber(0.4), 2, "sigmoid", 1),
    ],
)
def test_a_regression_agrees_epoch_by_epoch(loss, units, activation, unit):
    models, y = twins(units, activation), (X[:, :units] ** 2 * unit).squeeze()
    weights, histories, scores = np.linspace(0, 2, len(X)), [], []
    for library, model in models.items():
        model.compile(library.optimizers.RMSprop(0.02), loss(library), metrics=error_metrics(library))
        slower = library.callbacks.ReduceLROnPlateau("val_miss", 0.5, patience=1, min_delta=0.02 * unit)
        held = X[:9], y[:9], weights[-9:]
        histories.append(
            fit(model, y, epochs=4, sample_weight=weights, validation_data=held, callbacks=[slower])
        )
        scores.append(model.evaluate(X, y, sample_weight=weights, verbose=0))
    ours, theirs = histories
    assert ours.keys() == theirs.keys()
    for name in theirs:
        assert_allclose(ours[name], theirs[name], rtol=1e-4)
    assert_allclose(*scores, rtol=1e-4)
    assert_same_weights(models)


@pytest.mark.parametrize("name", ["mean_squared_error", "mean_absolute_error", "huber"])
def test_the_functions_for_amounts_give_keras_values(name):
    for pair in (X, X[::-1] * 2), (X[:, 0], X[:, 1:2]), (X[:, 0], X[:, 1]):
        assert_allclose(*(getattr(library.losses, name)(*pair) for library in (bn, keras)), rtol=1e-5)


@pytest.mark.parametrize("suffix", [None, ".keras", ".h5"])
@pytest.mark.parametrize("loss", ["mse", keras.losses.Huber(0.4)])
def test_a_regression_comes_from_keras_and_goes_back(loss, suffix, tmp_path):
    source = theirs = twins(1, None)[keras]
    # From an .h5 file Keras itself reads only the long names back.
    metrics = ["mean_absolute_error"] if suffix == ".h5" else error_metrics(keras)
    theirs.compile("sgd", loss, metrics=metrics)
    if suffix:
        theirs.save(source := tmp_path / f"model{suffix}")
    expected = theirs.evaluate(X, CODES, verbose=0, return_dict=True)
    ours = bn.from_keras(source)
    ours.save(again := tmp_path / f"again{suffix or '.brood'}")
    for model in ours, bn.load_model(again) if suffix else ours.to_keras():
        assert dict(model.evaluate(X, CODES, verbose=0, return_dict=True)) == pytest.approx(
            expected, rel=1e-5
        )


def test_a_scripts_own_function_does_not_pass_for_keras():
    def mse(y_true, y_pred):
        return keras.ops.max(y_true - y_pred, axis=-1)

    theirs = twins(1, None)[keras]
    for options in {"loss": mse}, {"loss": "mae", "metrics": [mse]}:
        theirs.compile("sgd", **options)
        with pytest.raises(bn.InputError, match="can't take"):
            bn.from_keras(theirs)
