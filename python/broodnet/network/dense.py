"""A checked stack of layers on a known input shape."""

import copy
import math
from collections.abc import Sequence

import numpy as np

from ..aliases import State
from ..errors import InputError
from .crosses import Crosses
from .encoding import Encoding
from .initializers import Shape
from .layer import Layer, Weight, as_shape
from .layers import Activation, BatchNormalization, Dense, Dropout, Flatten, Input
from .normalization import Normalization
from .rectifiers import LeakyReLU, ReLU
from .settings import rebuild
from .weighted import Weighted

MAX_LAYERS = 1000
KERAS_LAYERS: tuple[type[Layer], ...] = (
    Activation,
    BatchNormalization,
    Dense,
    Dropout,
    Flatten,
    LeakyReLU,
    Normalization,
    ReLU,
)


def layer_from_dict(state: State) -> Layer:
    return rebuild(state, Crosses, Encoding, Input, *KERAS_LAYERS)


class DenseNetwork(Weighted):
    """`shapes[i]` goes into `layers[i]`, which owns `layer_weights[i]`."""

    def __init__(self, input_shape: Shape, layers: Sequence[Layer]) -> None:
        if len(layers) > MAX_LAYERS:
            raise InputError(f"The network has {len(layers):,} layers; the limit is {MAX_LAYERS:,}.")
        self.input_shape = as_shape(input_shape, "shape")
        self.layers = [copy.copy(layer) for layer in layers if not isinstance(layer, Input)]
        if any(isinstance(layer, Crosses | Encoding) for layer in self.layers[1:]):
            raise InputError("A Crosses or Encoding layer must come first.")
        self.shapes = [self.input_shape]
        self.layer_weights: list[list[Weight]] = []
        for layer in self.layers:
            if isinstance(layer, Normalization) and any(self.layer_weights):
                raise InputError(
                    "`Normalization` must come before the layers that learn. Between them, use "
                    "`BatchNormalization`."
                )
            self.layer_weights.append(layer.weights(self.shapes[-1]))
            self.shapes.append(layer.output_shape(self.shapes[-1]))
        super().__init__([weight for weights in self.layer_weights for weight in weights])
        self.units = math.prod(self.shapes[-1])
        last = getattr(self.layers[-1], "activation", None) if self.layers else None
        # Losses start from the logits, so a closing sigmoid or softmax is kept apart from the layers.
        self.output_activation = last if last in ("sigmoid", "softmax") else "linear"

    @property
    def work(self) -> int:
        first = self.layers[0]
        return first.work if isinstance(first, Crosses) else self.size

    def check_runnable(self) -> None:
        if not self.weights or len(self.shapes[-1]) != 1:
            raise InputError(
                "The network has no output layer. Add a Dense layer with a unit for each class or amount."
            )
        if any(getattr(layer, "activation", None) == "softmax" for layer in self.layers[:-1]):
            raise InputError('`activation` "softmax" belongs on the last layer only. Use "relu" before it.')

    def activation_of(self, layer: Layer) -> str:
        """What `layer` applies on the way to the logits."""
        if layer is self.layers[-1] and self.output_activation != "linear":
            return "linear"
        if isinstance(layer, ReLU | LeakyReLU):
            return "leaky_relu" if layer.negative_slope else "relu"
        return getattr(layer, "activation", "linear")

    def initial_weights(self, rng: np.random.Generator) -> list[np.ndarray]:
        return [weight.draw(rng) for weight in self.weights]

    def to_dict(self) -> State:
        return {"input_shape": self.input_shape, "layers": [layer.to_dict() for layer in self.layers]}

    @classmethod
    def from_dict(cls, state: State) -> "DenseNetwork":
        return cls(state["input_shape"], [layer_from_dict(layer) for layer in state["layers"]])
