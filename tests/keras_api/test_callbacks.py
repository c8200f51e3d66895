"""Callbacks decide as Keras' do, and checkpoints are safe."""

from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import broodnet as bn

CODES = np.arange(60) % 2
X = np.eye(2)[CODES]


@pytest.fixture(scope="module")
def keras():
    import keras

    return keras


class Puppet:
    """A model whose weights are the number of the epoch."""

    def __init__(self):
        self.optimizer = SimpleNamespace(learning_rate=1.0)
        self.stop_training, self.epoch, self.restored, self.saves = False, None, None, []

    def get_weights(self):
        return [self.epoch]

    def set_weights(self, weights):
        self.restored = weights

    def saves_as_keras(self, path):
        return False

    def save(self, path, **options):
        self.saves.append((self.epoch, str(path)))


def play(callback, values):
    puppet, rates = Puppet(), []
    if isinstance(callback, bn.Callback):
        callback.model = puppet
    else:
        callback.set_model(puppet)
    callback.on_train_begin({})
    for puppet.epoch, value in enumerate(values):
        callback.on_epoch_begin(puppet.epoch, {})
        callback.on_epoch_end(puppet.epoch, {"val_loss": value})
        rates.append(round(float(np.log2(float(puppet.optimizer.learning_rate))), 4))
        if puppet.stop_training:
            break
    callback.on_train_end({})
    return rates, puppet.restored, puppet.saves


@pytest.mark.parametrize("name", ["EarlyStopping", "ReduceLROnPlateau", "ModelCheckpoint"])
def test_decisions_on_scripted_losses_are_keras(name, keras, tmp_path):
    rng, outcomes = np.random.default_rng(0), set()

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    for _ in range(200):
        # Eighths are exact, so ties are real ties.
        values = (4 + rng.integers(-2, 3, 15).cumsum() / 8).tolist()
        waiting = {"patience": pick(0, 1, 3), "min_delta": pick(0, 0.125, 0.2)}
        options = {
            "EarlyStopping": waiting
            | {
                "baseline": pick(None, 3.5, 4.25),
                "restore_best_weights": pick(True, False),
                "start_from_epoch": pick(0, 4),
            },
            "ReduceLROnPlateau": waiting | {"factor": 0.5, "cooldown": pick(0, 1, 3), "min_lr": pick(0, 0.2)},
            "ModelCheckpoint": {
                "filepath": str(tmp_path / "{epoch:02d}-{val_loss:.2f}.keras"),
                "save_best_only": pick(True, False),
            },
        }[name] | {"mode": pick("auto", "min", "max")}
        ours = play(getattr(bn, name)(**options), values)
        assert ours == play(getattr(keras.callbacks, name)(**options), values), (options, values)
        outcomes.add(repr(ours))
    assert len(outcomes) > 10


def model(optimizer=None):
    net = bn.Sequential([bn.Dense(2, "softmax", input_dim=2)])
    net.compile(optimizer or bn.Adam(0.2), "sparse_categorical_crossentropy", ["accuracy"])
    return net


def fit(net, *callbacks, **options):
    # Validation labels are reversed, so the first epoch is the best.
    options = {"epochs": 8, "validation_data": (X, 1 - CODES), "verbose": 0, "seed": 1} | options
    return net.fit(X, CODES, batch_size=4, callbacks=list(callbacks), **options)


def test_early_stopping_restores_the_best_weights():
    net = model()
    history = fit(net, bn.EarlyStopping(patience=2, restore_best_weights=True))
    assert history.epoch == [0, 1, 2]
    assert net.evaluate(X, 1 - CODES, verbose=0)[0] == history.history["val_loss"][0]


def test_the_old_name_of_accuracy_is_watched_upwards():
    stopping = bn.EarlyStopping("acc", patience=3)
    history = fit(model(), stopping)
    assert stopping.best == max(history.history["accuracy"]) > history.history["accuracy"][0]


def test_a_reduced_rate_reaches_the_engine():
    history = fit(model(), bn.ReduceLROnPlateau(factor=0, patience=1), epochs=4).history
    assert history["learning_rate"] == [0.2, 0.2, 0, 0]
    assert history["val_loss"][0] < history["val_loss"][1] == history["val_loss"][3]


def test_a_users_callback_sees_the_live_model_and_can_stop_it(tmp_path):
    class Watch(bn.callbacks.Callback):
        def on_epoch_end(self, epoch, logs=None):
            assert self.model.evaluate(X, 1 - CODES, verbose=0)[0] == logs["val_loss"]
            seen.append(self.model.predict(X))
            self.model.optimizer.lr = np.float32(0.25)
            self.model.stop_training = epoch == 1

    net, seen = model(), []
    assert fit(net, Watch()).epoch == [0, 1]
    assert (seen[0] != seen[1]).all()
    assert_array_equal(seen[1], net.predict(X))
    net.save(tmp_path / "m.brood")
    assert bn.load(tmp_path / "m.brood").optimizer.learning_rate == 0.25


class ByBatch(bn.Callback):
    def on_batch_end(self, batch, logs=None): ...


class ToldOfTheModel(bn.Callback):
    def set_model(self, model): ...


class Meddler(bn.Callback):
    def __init__(self, act):
        self.act = act

    def on_epoch_end(self, epoch, logs):
        self.act(self.model)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: bn.EarlyStopping("val_los"), "Did you mean 'val_loss'"),
        (lambda: bn.ModelCheckpoint("{auc}.brood"), "`filepath`"),
        (lambda: bn.ModelCheckpoint("m.brood", save_weights_only=True), "`save_weights_only`"),
        (lambda: bn.ModelCheckpoint("m.brood", save_freq=5), "`save_freq`"),
        (lambda: Meddler(lambda net: net.fit(X, CODES)), "can't call `fit`"),
        (lambda: Meddler(lambda net: net.add(bn.Dense(2))), "can't call `add`"),
        (lambda: Meddler(lambda net: setattr(net.optimizer, "lr", -1)), "`learning_rate`"),
        (ByBatch, "on_batch_end"),
        (ToldOfTheModel, "set_model"),
        (object, "`callbacks`"),
    ],
)
def test_what_would_be_ignored_is_refused(make, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(bn.InputError, match=message):
        fit(model(), make())


def test_a_checkpoint_makes_its_folder_and_outlives_a_worse_second_fit(tmp_path):
    net, best = model(), bn.ModelCheckpoint(tmp_path / "new/best.brood", save_best_only=True)
    first = fit(net, best).history["val_loss"][0]
    fit(net, best)
    assert bn.load(best.filepath).evaluate(X, 1 - CODES, verbose=0)[0] == first


def test_divergence_does_not_spoil_a_checkpoint(tmp_path):
    net, path = model(), tmp_path / "m.brood"
    fit(net, bn.ModelCheckpoint(path))
    before = path.read_bytes()
    net.compile(bn.SGD(1e30), "sparse_categorical_crossentropy")
    with pytest.raises(bn.DivergenceError):
        net.fit(1e30 * X, 1 - CODES, batch_size=60, verbose=0, callbacks=[bn.ModelCheckpoint(path)])
    assert path.read_bytes() == before


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("suffix", [".keras", ".h5", ".hdf5"])
@pytest.mark.parametrize("interrupted", [False, True])
def test_keras_checkpoints_are_written_when_the_fit_ends(suffix, interrupted, keras, tmp_path):
    net, path, seen = model(), tmp_path / f"best{suffix}", []

    def watch(epoch, logs):
        assert not path.exists()
        seen.append(net.predict(X))
        if interrupted and epoch == 3:
            raise KeyboardInterrupt

    callbacks = bn.ModelCheckpoint(path, save_best_only=True), bn.LambdaCallback(on_epoch_end=watch)
    if interrupted:
        with pytest.raises(KeyboardInterrupt):
            fit(net, *callbacks)
    else:
        fit(net, *callbacks)
    assert_allclose(keras.saving.load_model(path)(X), seen[0], atol=1e-6)
    assert_allclose(bn.load_model(path).predict(X), seen[0], atol=1e-6)
    assert list(tmp_path.iterdir()) == [path]
