import pickle

import numpy as np
import pytest
from sklearn.base import clone

import broodnet as bn


@pytest.mark.parametrize("last", [bn.Dense(1, "sigmoid"), bn.Dense(2, "softmax")])
def test_a_sequential_learns_a_mixed_table(mixed, last, tmp_path):
    network = bn.Sequential([bn.Dense(16, "relu"), last])
    model = clone(bn.Classifier(network=network, epochs=60, random_state=0)).fit(*mixed())
    table, labels = mixed(seed=1)
    assert model.evaluate(table, labels).roc_auc > 0.8
    model.save(tmp_path / "m.brood")
    loaded = bn.load(tmp_path / "m.brood")
    np.testing.assert_array_equal(loaded.predict_proba(table), model.predict_proba(table))
    np.testing.assert_array_equal(loaded.fit(*mixed()).predict_proba(table), model.predict_proba(table))


def test_a_wrong_number_of_units_is_refused(mixed):
    with pytest.raises(bn.InputError, match=r"3 output units.*2 classes"):
        bn.Classifier(network=bn.Sequential([bn.Dense(3, "softmax")])).fit(*mixed())


def test_a_keras_cnn_sees_images_in_their_shape(tmp_path):
    import keras

    def build():
        layers = keras.layers
        stack = [layers.Conv2D(8, 3, activation="relu"), layers.GlobalMaxPooling2D(), layers.Dense(2)]
        return keras.Sequential([keras.Input((8, 8, 1)), *stack])

    # Simulated: a bar that lies or stands, inside a border that never varies.
    rng = np.random.default_rng(0)
    images, standing = np.zeros((300, 8, 8)), rng.random(300) < 0.5
    images[:, 1:7, 1:7] = rng.random((300, 6, 6)) * 50
    images[np.arange(300), rng.integers(1, 7, 300), 1:7] = 255
    images[standing] = images[standing].transpose(0, 2, 1)
    model = bn.Classifier(network=build, folds=2, epochs=40, batch_size=16, random_state=0)
    assert model.fit(images[:200], standing[:200]).score(images[200:], standing[200:]) > 0.95
    model.save(tmp_path / "m.brood")
    loaded = pickle.loads(pickle.dumps(bn.load(tmp_path / "m.brood")))
    np.testing.assert_array_equal(loaded.predict_proba(images), model.predict_proba(images))


def test_the_default_runs_on_tensorflow_and_exports(model, mixed):
    table, labels = mixed(seed=1)
    exported = model.to_keras()(model.network_inputs(table))
    np.testing.assert_allclose(exported, model.predict_proba(table), atol=1e-5)
    other = bn.Classifier(engine="tensorflow", folds=2, random_state=1).fit(*mixed())
    assert other.evaluate(table, labels).log_loss < model.evaluate(table, labels).log_loss + 0.04


def test_the_export_has_the_order_of_classes(mixed):
    table, labels = mixed()
    model = bn.Classifier(epochs=2, folds=2, random_state=1).fit(table, labels.map({"yes": "10", "no": "2"}))
    assert model.classes_.tolist() == ["10", "2"]
    exported = model.to_keras()(model.network_inputs(table))
    np.testing.assert_allclose(exported, model.predict_proba(table), atol=1e-5)
