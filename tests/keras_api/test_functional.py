"""A chain of layers as a `Model`, and each layer's own weights."""

import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import broodnet as bn

X = np.random.default_rng(0).normal(size=(20, 3))


def layers():
    normalizer = bn.Normalization(mean=[1, 2, 3], variance=[4, 5, 6])
    return [normalizer, bn.Dense(4), bn.BatchNormalization(), bn.LeakyReLU(alpha=0.1), bn.Dense(1)]


def chained(stack):
    x = inputs = bn.Input((3,))
    for layer in stack:
        x = layer(x)
    return bn.Model(inputs=[inputs], outputs=[x])


def test_a_chain_trains_as_the_same_stack_does():
    models = chained(layers()), bn.Sequential(layers())
    for model in models:
        model.compile("adam", "mse")
        model.fit(X, X[:, 0], verbose=0, seed=1)
    for model in models[0], pickle.loads(pickle.dumps(models[0])), copy.deepcopy(models[0]):
        assert type(model) is bn.Model
        assert_array_equal(model.predict(X), models[1].predict(X))


def test_a_layer_has_the_present_weights_of_its_own_model():
    stack = layers()
    first, second = bn.Sequential(stack), bn.Sequential(stack)
    restored = pickle.loads(pickle.dumps(first))
    for value, model in enumerate([first, second, restored]):
        model.set_weights(
            [np.full_like(array, 10 * value + i) for i, array in enumerate(model.get_weights())]
        )
    assert [len(layer.get_weights()) for layer in stack] == [0, 2, 4, 0, 2]
    assert [model.layers[-1].get_weights()[1].item() for model in (first, second, restored)] == [7, 17, 27]
    stack[-1].get_weights()[1][:] = 0
    assert stack[-1].get_weights()[1].item() == 7


def part_of_another_model():
    inputs = bn.Input((3,))
    code = bn.Dense(2)(inputs)
    bn.Model(inputs, bn.Dense(3)(code))
    bn.Model(inputs, code)


class Own(bn.Model):
    def call(self, x):
        return x


INPUTS = bn.Input((3,))
HIDDEN = bn.Dense(3)(INPUTS)


@pytest.mark.parametrize(
    ("attempt", "named"),
    [
        (lambda: bn.Dense(1)([INPUTS, HIDDEN]), "2 branches.*network="),
        (lambda: bn.Model(INPUTS, [HIDDEN, bn.Dense(1)(HIDDEN)]), "`outputs` gets 2 branches.*network="),
        (lambda: bn.Model([INPUTS, bn.Input((2,))], HIDDEN), "`inputs` gets 2 branches.*network="),
        (lambda: INPUTS + HIDDEN, "computes with.*network="),
        (lambda: chained([bn.Dense(3)] * 2), "called twice.*network="),
        (Own, "`call` of its own.*network="),
        (part_of_another_model, "can't share weights.*to_keras"),
        (lambda: bn.Model(bn.Input((3,)), HIDDEN), "`inputs` must be"),
        (lambda: bn.Model(INPUTS), "`outputs` takes"),
        (lambda: bn.Input((3,))(HIDDEN), "must come first"),
        (lambda: bn.Dense(1)(X), "use a model's `predict`"),
        (lambda: bn.Dense(1).get_weights(), "in no model"),
    ],
)
def test_what_is_no_plain_chain_is_named(attempt, named):
    with pytest.raises(bn.InputError, match=named):
        attempt()
