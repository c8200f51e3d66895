"""The public names, and how they compare with Keras' own."""

import inspect
import queue
import sys
from _thread import start_new_thread
from importlib import import_module

import pytest

import broodnet as bn

MODULES = [
    "backend",
    "callbacks",
    "initializers",
    "layers",
    "losses",
    "metrics",
    "models",
    "optimizers",
    "regularizers",
    "utils",
]


def test_every_public_name_loads():
    assert {"Classifier", "Dense", "load", *MODULES} <= set(dir(bn))
    assert all(getattr(bn, name) for name in bn.__all__)


@pytest.mark.parametrize("name", MODULES)
def test_scripts_import_from_keras_modules(name):
    module, keras_module = import_module(f"broodnet.{name}"), getattr(import_module("keras"), name)
    assert module is getattr(bn, name)
    assert module.__all__
    for member in module.__all__:
        # Metrics have the names of losses, and functions those of scikit-learn's.
        if name not in ("initializers", "metrics") and (
            name != "losses" or inspect.isclass(getattr(module, member))
        ):
            assert getattr(module, member) is getattr(bn, member)
        assert hasattr(keras_module, member)


def counterparts():
    keras = import_module("keras")
    for name in MODULES:
        for member in set(getattr(bn, name).__all__) - {"History", "load_model", "Model", "Sequential"}:
            yield getattr(getattr(bn, name), member), getattr(getattr(keras, name), member)
    for member in bn.optimizers.schedules.__all__:
        yield getattr(bn.optimizers.schedules, member), getattr(keras.optimizers.schedules, member)
    # `compile` has Keras 2's order, with `metrics` third.
    for method in ("__init__", "add", "build", "fit", "evaluate", "predict", "set_weights"):
        yield getattr(bn.Sequential, method), getattr(keras.Sequential, method)


def test_arguments_have_keras_places_and_defaults():
    for pair in counterparts():
        ours, theirs = (inspect.signature(each).parameters for each in pair)
        places, expected = (
            [name for name, each in parameters.items() if each.kind is each.POSITIONAL_OR_KEYWORD]
            for parameters in (ours, theirs)
        )
        assert places == expected[: len(places)], pair
        for name in ours.keys() & theirs.keys():
            # Keras makes up a name where its default is None.
            is_made_up = name == "name" and theirs[name].default is None
            if ours[name].default is not inspect.Parameter.empty and not is_made_up:
                assert (ours[name].default or None) == (theirs[name].default or None), (pair, name)


@pytest.mark.parametrize(
    ("module", "name", "remedy"),
    [
        ("broodnet", "Conv2D", r"Classifier\(network"),
        ("broodnet", "plot_confusion", "Did you mean 'plot_confusion_matrix'"),
        ("broodnet.layers", "Conv2D", r"It has Activation.*Classifier\(network"),
        ("broodnet.layers", "Concatenate", r"Classifier\(network"),
        ("broodnet.callbacks", "CSVLogger", "subclass of `Callback`"),
        ("broodnet.losses", "LogCosh", "to_keras"),
        ("broodnet.metrics", "accuracy_score", "accuracy.*sklearn.metrics"),
        ("broodnet.optimizers", "Lion", "It has SGD.*to_keras"),
        ("broodnet.optimizers.schedules", "PolynomialDecay", "a callback"),
        ("broodnet.initializers", "Orthogonal", "set_weights"),
        ("broodnet.regularizers", "OrthogonalRegularizer", "to_keras"),
        ("broodnet.utils", "plot_model", "from Keras"),
        ("broodnet.backend", "epsilon", "from Keras"),
    ],
)
def test_a_name_that_broodnet_lacks_comes_with_a_remedy(module, name, remedy):
    message = f"no '{name}'.*{remedy}"
    with pytest.raises(ImportError, match=message):
        exec(f"from {module} import {name}")
    with pytest.raises(AttributeError, match=message):
        getattr(import_module(module), name)


def test_a_caller_that_is_not_python_gets_the_same_answer(monkeypatch):
    # As when R asks through reticulate, no Python frame lies below the module's `__getattr__`.
    raised = queue.Queue()
    monkeypatch.setattr(sys, "unraisablehook", lambda event: raised.put(event.exc_type))
    start_new_thread(getattr, (bn, "Conv2D"))
    assert raised.get(timeout=30) is AttributeError
