from importlib import import_module

import pytest

import broodnet as bn

MODULES = ["backend", "callbacks", "layers", "losses", "models", "optimizers", "regularizers", "utils"]


@pytest.mark.parametrize("name", MODULES)
def test_scripts_import_from_keras_modules(name):
    module, keras_module = import_module(f"broodnet.{name}"), getattr(import_module("keras"), name)
    assert module is getattr(bn, name)
    assert module.__all__
    for member in module.__all__:
        assert getattr(module, member) is getattr(bn, member)
        assert hasattr(keras_module, member)


def test_another_layer_points_to_the_way_that_takes_it():
    with pytest.raises(AttributeError, match=r"no 'Conv2D'.*Classifier\(network"):
        bn.layers.Conv2D(8, 3)
