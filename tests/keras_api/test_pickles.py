"""A pickle names broodnet's classes by their public address only, so that modules are free to move."""

import copy
import io
import pickle

import numpy as np
import pytest
from sklearn.base import clone

import broodnet as bn
from broodnet.loading import to_bytes

X = np.linspace(-1, 1, 24).reshape(12, 2)
Y = np.arange(12) // 6


def names_in(value):
    """The broodnet names that the pickle's GLOBAL and STACK_GLOBAL instructions look up."""
    names = set()

    class Recorder(pickle.Unpickler):
        def find_class(self, module, name):
            names.add(f"{module}.{name}")
            return super().find_class(module, name)

    for protocol in range(2, pickle.HIGHEST_PROTOCOL + 1):
        Recorder(io.BytesIO(pickle.dumps(value, protocol))).load()
    return {name for name in names if name.startswith("broodnet")}


def unbuilt():
    return bn.Sequential([bn.Dense(2, "softmax", kernel_regularizer="l2")], name="small")


def untrained():
    model = unbuilt()
    model.build((None, 2))
    model.compile("adam", "sparse_categorical_crossentropy", ["acc"])
    return model


def trained():
    model = untrained()
    model.fit(X, Y, validation_split=0.25, verbose=0, seed=0)
    return model


def test_every_public_class_has_the_public_address():
    classes = {getattr(bn, name) for name in bn.__all__ if isinstance(getattr(bn, name), type)}
    assert {cls.__name__ for cls in classes if cls.__module__ != "broodnet"} == set()


@pytest.mark.parametrize("make", [bn.Sequential, unbuilt, untrained, trained])
def test_a_pickled_model_is_its_file(make):
    model = make()
    content = to_bytes(model)
    assert content in pickle.dumps(model)
    assert names_in(model) == {"broodnet.Sequential"}
    twins = [pickle.loads(pickle.dumps(model)), copy.copy(model), copy.deepcopy(model)]
    for twin in [*twins, clone(bn.Classifier(network=model)).network]:
        assert twin is not model
        assert to_bytes(twin) == content


def test_training_a_deep_copy_leaves_the_original():
    model = trained()
    before = to_bytes(model)
    copy.deepcopy(model).fit(X, Y, verbose=0)
    assert to_bytes(model) == before


def test_a_pickled_history_still_knows_the_old_spelling():
    history = trained().history
    assert names_in(history) == {"broodnet.History"}
    restored = pickle.loads(pickle.dumps(history))
    assert restored == history
    assert restored.history["val_acc"] == history.history["val_accuracy"]


@pytest.mark.parametrize(
    "value",
    [
        bn.classification_report(truth=[0, 1], predicted=[0, 1]),
        bn.confusion_matrix(truth=[0, 1], predicted=[0, 1]),
        bn.RangeScaler().fit(X),
        bn.EarlyStopping(),
        bn.Dense(2),
        bn.AdamW(),
        bn.BinaryCrossentropy(),
        bn.l2(),
        bn.InputError("wrong"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_other_objects_name_only_their_own_class(value):
    assert names_in(value) == {f"broodnet.{type(value).__name__}"}
