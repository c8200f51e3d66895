"""The layer that standardises inputs, against Keras' own."""

import pickle

import keras
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import broodnet as bn

# Columns far from 0, in different units, and one that is constant.
X = np.float32(np.random.default_rng(0).normal(size=(40, 3)) * [300, 0.01, 0] + [2000, 0, 64])
Y = X[:, 1] * 100


def adapted(library=bn, data=X, **options):
    layer = library.layers.Normalization(**options)
    layer.adapt(data)
    return layer


def stack(library, normalizer):
    model = library.Sequential([library.Input((3,)), normalizer, library.layers.Dense(1)])
    model.compile(library.optimizers.SGD(0.1), "mse")
    return model


def fitted(model, **options):
    model.fit(X, Y, epochs=2, shuffle=False, verbose=0, **options)
    return model.predict(X, verbose=0)


@pytest.mark.filterwarnings("ignore:The network learned nothing")
@pytest.mark.parametrize(("axis", "engine"), [(-1, "numba"), (None, "numba"), (-1, "tensorflow")])
def test_a_fit_on_raw_columns_follows_keras(axis, engine):
    ours, theirs = (stack(library, adapted(library, axis=axis)) for library in (bn, keras))
    ours.set_weights(theirs.layers[-1].get_weights())
    assert_allclose(fitted(ours, engine=engine), fitted(theirs), atol=1e-5)
    assert_array_equal(pickle.loads(pickle.dumps(ours)).predict(X), ours.predict(X))


@pytest.mark.parametrize(("axis", "suffix"), [(-1, ".keras"), (-1, ".h5"), (None, ".keras")])
def test_it_comes_from_keras_and_goes_back(axis, suffix, tmp_path):
    theirs, path = stack(keras, adapted(keras, axis=axis)), tmp_path / f"model{suffix}"
    theirs.save(path)
    bn.load_model(path).save(path)
    for model in bn.load_model(path), keras.saving.load_model(path):
        assert_allclose(model.predict(X, verbose=0), theirs(X), atol=1e-5)


@pytest.mark.parametrize("axis", [-1, None])
def test_it_standardises_rows_as_keras_does(axis):
    ours, theirs = (adapted(library, axis=axis) for library in (bn, keras))
    assert_allclose(ours(X).numpy(), theirs(X).numpy(), atol=1e-5)
    assert_array_equal(ours(X[0]), ours(X)[0])


def test_it_follows_a_flatten_and_takes_a_single_column():
    ones = bn.Dense(1, kernel_initializer="ones")
    flat = bn.Sequential([bn.Flatten(), bn.Normalization(mean=1, variance=4), ones])
    assert flat.predict([[[3, 5], [1, 9]]]).item() == 7
    assert bn.Sequential([adapted(data=[2, 6]), ones]).predict([8]).item() == 2


@pytest.mark.parametrize(
    ("attempt", "named"),
    [
        (lambda: stack(bn, bn.Normalization()), "Call `adapt`"),
        (lambda: bn.Normalization()(X), "Call `adapt`"),
        (lambda: adapted()(X[:, :2]), "3 columns, but its rows have 2"),
        (lambda: adapted().adapt(X), "new `Normalization`"),
        (lambda: adapted(data=[[1.0], [np.nan]]), "`data` has a missing value"),
        (lambda: stack(bn, adapted(data=X[:, :2])), "2 columns, but its rows have 3"),
        (lambda: bn.Sequential([bn.Dense(3, input_dim=3), adapted()]), "before the layers that learn"),
        (lambda: bn.Normalization(axis=0), "`axis`"),
        (lambda: bn.Normalization(invert=True), "`invert`"),
        (lambda: bn.Normalization(mean=1), "`variance`"),
        (lambda: bn.Normalization(mean=[1, 2], variance=1), "must both have"),
        (lambda: bn.Normalization(mean=1, variance=-1), "negative"),
        (lambda: bn.from_keras(stack(keras, adapted(keras, invert=True))), "`invert`"),
    ],
)
def test_what_it_cannot_do_is_named(attempt, named):
    with pytest.raises(bn.InputError, match=named):
        attempt()
