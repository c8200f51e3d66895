"""What every layer has."""

import copy
from collections.abc import Collection
from dataclasses import KW_ONLY, InitVar, dataclass
from typing import ClassVar, NamedTuple, Protocol, cast

import numpy as np

from ..aliases import State
from ..arguments import whole_number
from ..errors import InputError
from .chain import Chain, as_chain
from .initializers import INITIALIZERS, Initializer, Shape
from .regularizers import L1L2
from .settings import Setting

_MOST_AXES = 8


class Weight(NamedTuple):
    """One array of a layer, in Keras' shape."""

    name: str
    shape: Shape
    initializer: Initializer | str
    regularizer: L1L2 | None = None
    trainable: bool = True

    def draw(self, rng: np.random.Generator) -> np.ndarray:
        chosen = self.initializer
        return (INITIALIZERS[chosen] if isinstance(chosen, str) else chosen)(self.shape, rng)


class Home(Protocol):
    """The model that holds a layer's weights."""

    def _weights_of(self, layer: "Layer") -> list[np.ndarray]: ...


def as_shape(value: object, name: str) -> Shape:
    is_sequence = hasattr(value, "__len__") and not isinstance(value, str)
    sizes = cast(Collection[object], value) if is_sequence else [value]
    if not 1 <= len(sizes) <= _MOST_AXES:
        raise InputError(f"`{name}` must hold the sizes of one row, such as (3,), not {value!r}.")
    return tuple(whole_number(size, name) for size in sizes)


@dataclass
class Layer(Setting):
    """The first layer may give `input_shape` or `input_dim`; else the first data decides."""

    is_input: ClassVar[bool] = False
    _: KW_ONLY
    input_shape: Shape | None = None
    input_dim: InitVar[int | None] = None
    name: str | None = None

    def __post_init__(self, input_dim: int | None) -> None:
        if input_dim is not None and self.input_shape is not None:
            raise InputError("Give `input_shape` or `input_dim`, not both.")
        if input_dim is not None:
            self.input_shape = (whole_number(input_dim, "input_dim"),)
        elif self.input_shape is not None:
            self.input_shape = as_shape(self.input_shape, "input_shape")
        if not isinstance(self.name, str | None):
            raise InputError(f"`name` must be text, not {self.name!r}.")
        self.check()
        vars(self)["_finished"] = True

    def __setattr__(self, name: str, value: object) -> None:
        # A network is laid out from its layers once, and would not notice.
        if "_finished" in vars(self):
            raise InputError(
                f"`{name}` can't be set on a finished layer. Build a new model, and give it the weights "
                "with `set_weights`. To freeze layers, train the model that `to_keras` gives."
            )
        super().__setattr__(name, value)

    def __getstate__(self) -> State:
        # A copy of a layer is in no model.
        return {name: value for name, value in vars(self).items() if name != "_home"}

    def __call__(self, inputs: "Layer | Chain") -> Chain:
        """Put this layer after an `Input`, or after what another layer gave, for `Model`."""
        return as_chain(inputs, type(self).__name__).then(self)

    def get_weights(self) -> list[np.ndarray]:
        """Copies of this layer's weights, in the first model that it went into.

        Returns
        -------
        list of ndarray
            In Keras' order and shapes. A layer that learns nothing has none.

        Examples
        --------
        >>> import broodnet as bn
        >>> model = bn.Sequential([bn.Dense(4, input_dim=3), bn.Dense(2)])
        >>> kernel, bias = model.layers[1].get_weights()
        >>> kernel.shape, bias.shape
        ((4, 2), (2,))
        """
        home = home_of(self)
        if home is None:
            raise InputError("This layer has no weights, since it is in no model. Put it into one first.")
        return home._weights_of(self)

    def check(self) -> None:
        """Check this kind of layer's own options, and bring them to their standard form."""

    def output_shape(self, shape: Shape) -> Shape:
        """The shape of one row after this layer.

        Parameters
        ----------
        shape : tuple of int
            The shape of one row that comes in.

        Returns
        -------
        tuple of int
            The shape of one row that goes out.
        """
        return shape

    def weights(self, shape: Shape) -> list[Weight]:
        """Describe the layer's arrays. `get_weights` gives their values.

        Parameters
        ----------
        shape : tuple of int
            The shape of one row that comes in.

        Returns
        -------
        list of Weight
            Each array's name, shape, initializer and penalty, in Keras' order.
        """
        return []

    def _width(self, shape: Shape) -> int:
        if len(shape) != 1:
            raise InputError(
                f"{type(self).__name__} takes flat rows, but gets rows of shape {shape}. "
                "Put a Flatten layer before it."
            )
        return shape[0]


def home_of(layer: Layer) -> Home | None:
    return vars(layer).get("_home")


def settled(layer: Layer, home: Home) -> Layer:
    """The layer as one of `home`'s; or a copy, if it has a home already."""
    own = copy.copy(layer) if home_of(layer) else layer
    # Past `__setattr__`, which guards a finished layer.
    vars(own)["_home"] = home
    return own
