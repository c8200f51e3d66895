"""Users' own Keras networks, from their description to their predictions."""

import gzip
import json
import random

import keras
import numpy as np
import pytest
from engine_cases import NO_WEIGHTS
from keras import layers

import broodnet as bn
from broodnet.engines.protocol import Block, Objective
from broodnet.engines.tensorflow import (
    Predictor,
    Trainer,
    blend_to_keras,
    describe_keras,
    initial_weights,
    to_keras,
)
from broodnet.errors import InputError
from broodnet.network.keras_network import KerasNetwork
from broodnet.network.losses import SparseCategoricalCrossentropy
from broodnet.network.optimizers import Adam

OBJECTIVE = Objective(SparseCategoricalCrossentropy(), Adam(0.003))
X = np.random.default_rng(0).random((20, 6), np.float32) * 4


def fashion(folder, part, count):
    with (
        gzip.open(folder / f"{part}-images-idx3-ubyte.gz") as images,
        gzip.open(folder / f"{part}-labels-idx1-ubyte.gz") as labels,
    ):
        x = np.frombuffer(images.read(16 + count * 784)[16:], np.uint8).reshape(count, -1) / np.float32(255)
        codes = np.frombuffer(labels.read(8 + count)[8:], np.uint8)
    return Block(x, codes[:, None].astype(np.float32), NO_WEIGHTS, np.arange(count))


def stack(*hidden, shape=(6,), units=3):
    return keras.Sequential([keras.Input(shape), *hidden, layers.Dense(units, activation="softmax")])


def residual(n_inputs, n_classes):
    inputs = keras.Input((n_inputs,))
    x = inputs + layers.Dense(n_inputs, activation="gelu", kernel_regularizer="l2")(inputs) * 0.5
    x = layers.Concatenate()([layers.BatchNormalization()(x), layers.GaussianNoise(0.1)(x[:, :2])])
    return keras.Model(inputs, keras.Sequential([layers.Dense(n_classes), layers.Softmax()])(x))


def recurrent():
    return stack(layers.Embedding(4, 3), layers.Bidirectional(layers.GRU(3, dropout=0.1)))


def unbuilt():
    return keras.Sequential([layers.Dense(4), layers.LeakyReLU(), layers.Dense(3)])


def test_a_small_cnn_learns_fashion_mnist(fashion_folder):
    def cnn():
        features = layers.Conv2D(8, 3, activation="relu"), layers.MaxPooling2D(), layers.Flatten()
        return stack(*features, layers.Dropout(0.2), shape=(28, 28, 1), units=10)

    network = describe_keras(cnn, 784, 10)
    train, test = fashion(fashion_folder, "train", 6010), fashion(fashion_folder, "t10k", 1000)
    trainer = Trainer(network, initial_weights(network, 1), OBJECTIVE, 32, 1)
    trainer.train(train, np.full(188, 0.005, np.float32), 1)
    hits = (Predictor(network, trainer.get_weights())(test.x).argmax(1) == test.labels[:, 0]).sum()
    assert hits == trainer.score(test).correct > 750


@pytest.mark.parametrize(
    ("build", "activation"), [(residual, "softmax"), (recurrent, "softmax"), (unbuilt, "linear")]
)
def test_a_network_survives_as_plain_data_and_repeats_its_bits(build, activation):
    state = random.getstate()
    described = describe_keras(build, 6, 3)
    network = KerasNetwork.from_dict(json.loads(json.dumps(described.to_dict())))
    assert (network.input_shape, network.units, network.output_activation) == ((6,), 3, activation)
    weights, again, other = (initial_weights(described, seed) for seed in (1, 1, 2))
    assert all(map(np.array_equal, weights, again))
    assert not np.array_equal(weights[0], other[0])

    trainer, results = Trainer(network, weights, OBJECTIVE, 8, 1), []
    start = trainer.get_moments()
    for _ in range(2):
        trainer.set_weights(weights)
        trainer.set_moments(start)
        trainer.train(Block(X, X[:, :1] // 2, NO_WEIGHTS, np.arange(20)), np.full(3, 0.01, np.float32), 4)
        results.append(network.checked_weights(trainer.get_weights()))
    assert all(map(np.array_equal, *results))
    assert not np.array_equal(results[0][0], weights[0])

    predict, model = Predictor(network, results[0]), to_keras(network, results[0])
    assert network.size == model.count_params()
    np.testing.assert_allclose(predict(X), model(X), atol=1e-6)
    blend = blend_to_keras([(network, results[0])] * 2, [0.5, 1.5])
    np.testing.assert_allclose(blend(X), keras.ops.softmax(2 * predict(X, activate=False)), atol=1e-6)
    assert random.getstate() == state


def test_adapted_and_frozen_weights_are_kept():
    def build():
        scaling, frozen = layers.Normalization(), layers.Dense(6, trainable=False)
        scaling.adapt(X)
        model = stack(scaling, frozen)
        frozen.set_weights([2 * np.eye(6), np.ones(6)])
        return model

    network = describe_keras(build, 6, 3)
    trainer = Trainer(network, initial_weights(network, 1), OBJECTIVE, 20, 1)
    trainer.train(Block(X, X[:, :1] // 2, NO_WEIGHTS, np.arange(20)), np.float32([0.1]), 0)
    *_, kernel, bias = weights = trainer.get_weights()
    hidden = 2 * (X - X.mean(0)) / X.std(0) + 1
    np.testing.assert_allclose(Predictor(network, weights)(X, False), hidden @ kernel + bias, atol=1e-4)


def test_a_model_given_as_it_is_starts_from_its_weights():
    model = stack(layers.Dense(4))
    assert all(map(np.array_equal, initial_weights(describe_keras(model, 6, 3), 1), model.get_weights()))


def test_what_a_model_was_compiled_with_is_kept_or_refused():
    model = stack()
    model.compile(keras.optimizers.SGD(0.3), keras.losses.CategoricalCrossentropy(label_smoothing=0.1))
    network = describe_keras(model, 6, 3)
    for each in (network, type(network).from_dict(network.to_dict())):
        assert (each.loss, each.optimizer) == (bn.CategoricalCrossentropy(False, 0.1), bn.SGD(0.3))
    model.compile("adam", "poisson")
    with pytest.raises(InputError, match=r"loss poisson.*uncompiled"):
        describe_keras(model, 6, 3)


def test_a_classifier_trains_with_the_optimiser_of_a_compiled_model():
    model = stack()
    model.compile(keras.optimizers.SGD(0.0), "categorical_crossentropy")
    fitted = bn.Classifier(network=model, folds=2, epochs=1, random_state=1).fit(X, np.arange(len(X)) % 3)
    for weights in (member.weights for member in fitted.model_.ensemble.members):
        assert all(map(np.array_equal, weights, model.get_weights()))


class Dense(layers.Dense):
    pass


def tanh(x):
    return x


def averaged():
    inputs = keras.Input((6,))
    return keras.Model(inputs, layers.Average()([stack()(inputs), stack()(inputs)]))


@pytest.mark.parametrize(
    ("build", "named"),
    [
        (lambda: stack(layers.Lambda(lambda x: x, name="code")), "Lambda 'code'"),
        (lambda: stack(keras.Sequential([Dense(2, name="own")])), "Dense 'own'"),
        (lambda: stack(layers.Dense(2, activation=lambda x: x)), "can't restore"),
        (lambda: stack(layers.Dense(2, activation=tanh)), "can't restore|predicts differently"),
        (lambda: stack(layers.IntegerLookup(vocabulary=[1, 2], output_mode="multi_hot")), "IntegerLookup"),
        (lambda: stack(shape=(5,)), r"shape \(5,\), but each row has 6"),
        (lambda: stack(units=4), "there are 3 classes"),
        (lambda: keras.Sequential([layers.Conv2D(2, 3)]), "Start it with an Input"),
        (averaged, "makes its probabilities"),
        (lambda: None, "gave NoneType"),
        (lambda size: None, "no arguments, or two"),
    ],
)
def test_an_unusable_network_is_refused_beforehand(build, named):
    with pytest.raises(InputError, match=named):
        describe_keras(build, 6, 3)


@pytest.mark.parametrize("units", [4, 10**9])
def test_a_configuration_must_fit_the_stored_weights(units):
    network = describe_keras(stack, 6, 3)
    weights = initial_weights(network, 0)
    network.configuration["config"]["layers"][-1]["config"]["units"] = units
    with pytest.raises(InputError, match="does not fit the weights"):
        Predictor(network, weights)
