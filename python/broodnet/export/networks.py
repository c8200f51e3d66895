"""A dense network's layers in ONNX's operators."""

import math
from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np

from ..aliases import PathLike
from ..network.crosses import Crosses
from ..network.dense import DenseNetwork
from ..network.encoding import Encoding
from ..network.layer import Layer
from ..network.layers import Activation, BatchNormalization, Dense, Dropout, Flatten
from ..network.normalization import LEAST_DEVIATION, Normalization
from ..network.rectifiers import LeakyReLU, ReLU, negative_slope
from .first_layers import crossed, encoded
from .graph import Graph, Value

_ACTIVATIONS: dict[str, Callable[[Value], Value]] = {
    "linear": lambda x: x,
    "relu": lambda x: x.apply("Relu"),
    "sigmoid": lambda x: x.apply("Sigmoid"),
    "tanh": lambda x: x.apply("Tanh"),
    "elu": lambda x: x.apply("Elu"),
    "selu": lambda x: x.apply("Selu"),
    "gelu": lambda x: x * ((x / math.sqrt(2)).apply("Erf") + 1) * 0.5,
    "silu": lambda x: x * x.apply("Sigmoid"),
    "softmax": lambda x: x.apply("Softmax"),
}


def save_network(network: DenseNetwork, weights: Sequence[np.ndarray], path: PathLike) -> None:
    """A step-by-step network knows no columns, so it has one input."""
    graph = Graph(["input"])
    rows = graph.input("input", np.float32, "The rows, as `predict` takes them.", network.input_shape)
    outputs = _ACTIVATIONS[network.output_activation](logits_of(rows.apply("Flatten"), network, weights))
    name = "prediction" if network.output_activation == "linear" else "probabilities"
    graph.output(name, outputs, [network.units])
    graph.save(path)


def logits_of(x: Value, network: DenseNetwork, weights: Sequence[np.ndarray]) -> Value:
    """From flat rows of float32."""
    remaining = iter(weights)
    for layer, own in zip(network.layers, network.layer_weights, strict=True):
        x = _before_activation(x, layer, list(islice(remaining, len(own))))
        activation = network.activation_of(layer)
        if activation == "leaky_relu":
            x = x.apply("LeakyRelu", alpha=float(negative_slope(layer)))
        else:
            x = _ACTIVATIONS[activation](x)
    return x


def _before_activation(x: Value, layer: Layer, weights: list[np.ndarray]) -> Value:
    match layer:
        case Dense():
            return x.apply("Gemm", *weights)
        case BatchNormalization():
            gamma, beta, mean, variance = weights
            return (x - mean) * (gamma / np.sqrt(variance + layer.epsilon)) + beta
        case Normalization():
            return (x - np.asarray(layer.mean)) / np.sqrt(np.asarray(layer.variance)).clip(LEAST_DEVIATION)
        case Encoding():
            return encoded(x, layer, *weights)
        case Crosses():
            return crossed(x, layer, *weights)
        case Activation() | Dropout() | Flatten() | LeakyReLU() | ReLU():
            return x
    raise TypeError(f"the layer {type(layer).__name__} has no form in ONNX")
