"""How much a trained network relies on each input, as its first layers tell."""

import functools

import numpy as np

from ..engines import make_predictor
from ..network.dense import DenseNetwork
from ..network.encoding import Encoding
from .member import Shape

SAMPLE_ROWS = 256
_LEAST_VARIANCE = 1e-12


def reliance(network: Shape, weights: list[np.ndarray], x: np.ndarray, engine: str) -> np.ndarray | None:
    """Each input's share of the variance that reaches the first dense layer, on the rows `x`.

    None if the network does not begin with an `Encoding`, or that mixes its inputs.
    """
    if not isinstance(network, DenseNetwork) or not isinstance(encoding := network.layers[0], Encoding):
        return None
    terms = encoding.terms
    sources = np.zeros(network.shapes[1], int)
    sources[terms["target"]] = terms["source"]
    if (sources[terms["target"]] != terms["source"]).any():
        return None
    features = make_predictor(engine, _first_layer(network), weights[:1])(x, False)
    variances = features.var(axis=0, dtype=float) * (weights[1] ** 2).sum(axis=1)
    by_input = np.bincount(sources, variances, x.shape[1]) + _LEAST_VARIANCE
    return by_input / by_input.sum()


@functools.lru_cache(1)
def _first_layer(network: DenseNetwork) -> DenseNetwork:
    return DenseNetwork(network.input_shape, network.layers[:1])
