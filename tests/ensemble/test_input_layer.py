import numpy as np

from broodnet.columns.kind import Input
from broodnet.engines import make_predictor
from broodnet.ensemble.input_layer import InputProfile, View
from broodnet.network.dense import DenseNetwork
from broodnet.network.encoding import Encoding


def features(x, inputs, view, weights=None):
    x = np.ascontiguousarray(x, np.float32)
    terms, first = InputProfile(x, inputs).encoding(view, np.random.default_rng(0))
    network = DenseNetwork((len(inputs),), [Encoding(terms)])
    return make_predictor("numba", network, [first if weights is None else weights(first)])(x)


def test_ramps_are_centred_and_reach_past_a_common_value():
    x = np.r_[np.zeros(950), np.linspace(1, 3, 50)][:, None]
    only_ramps = lambda first: (first == 0).astype(np.float32)  # noqa: E731
    curve = features(x, [Input("a", "number")], View(16, rise=1), only_ramps)[:, 0]
    assert abs(curve.mean()) < 1e-3
    assert curve[-1] - curve[950] > 6


def test_whitening_takes_out_correlation():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(2000, 1)) + rng.normal(0, 0.5, (2000, 3))
    whitened = features(x, [Input(name, "number") for name in "abc"], View(whitened=True))[:, 3:]
    np.testing.assert_allclose(np.corrcoef(whitened.T), np.eye(3), atol=0.05)


def test_few_levels_are_one_hot_and_an_unseen_one_is_zero():
    x = np.array([[0], [2], [1], [-1]])
    np.testing.assert_array_equal(features(x, [Input("a", "code", 3)], View()), x == np.arange(3))
