"""Rectifiers as layers, which have a slope of their own below zero."""

from dataclasses import KW_ONLY, InitVar, dataclass

from ..arguments import number
from ..errors import InputError
from ..names import OTHER_NETWORKS
from ..public import public
from .layer import Layer
from .settings import strict

# Keras' activation "leaky_relu" has another slope than its layer.
_SLOPE_OF_LEAKY_RELU = 0.2


@public
@strict
@dataclass
class ReLU(Layer):
    """Passes on what is above zero.

    Parameters
    ----------
    max_value : None, default=None
        Only None is supported.
    negative_slope : float, default=0.0
        The factor on what is below zero.
    threshold : float, default=0.0
        Only 0 is supported.
    input_shape : tuple of int, default=None
        The shape of one row, for a first layer. Without it, the first data decides.
    input_dim : int, default=None
        Short for `input_shape=(input_dim,)`.
    name : str, default=None
        The layer's name in `summary`.

    Examples
    --------
    >>> import broodnet as bn
    >>> model = bn.Sequential([bn.Dense(1, kernel_initializer="ones"), bn.ReLU()])
    >>> model.predict([[-2], [3]]).tolist()
    [[0.0], [3.0]]
    """

    max_value: None = None
    negative_slope: float = 0.0
    threshold: float = 0.0

    def check(self) -> None:
        self.negative_slope = number(self.negative_slope, "negative_slope")
        for option, is_usual in ("max_value", self.max_value is None), ("threshold", self.threshold == 0):
            if not is_usual:
                raise InputError(f"ReLU does not support `{option}`. {OTHER_NETWORKS}")


@public
@strict
@dataclass
class LeakyReLU(Layer):
    """Passes on what is above zero, and a share of what is below.

    Parameters
    ----------
    negative_slope : float, default=0.3
        The factor on what is below zero.
    alpha : float, default=None
        The older spelling of `negative_slope`.
    input_shape : tuple of int, default=None
        The shape of one row, for a first layer. Without it, the first data decides.
    input_dim : int, default=None
        Short for `input_shape=(input_dim,)`.
    name : str, default=None
        The layer's name in `summary`.

    Examples
    --------
    >>> import broodnet as bn
    >>> model = bn.Sequential([bn.Dense(1, kernel_initializer="ones"), bn.LeakyReLU(0.25)])
    >>> model.predict([[-2], [3]]).tolist()
    [[-0.5], [3.0]]
    """

    negative_slope: float = 0.3
    _: KW_ONLY
    alpha: InitVar[float | None] = None

    def __post_init__(self, input_dim: int | None, alpha: float | None) -> None:
        if alpha is not None:
            if self.negative_slope != LeakyReLU.negative_slope:
                raise InputError("Give `negative_slope` or `alpha`, not both.")
            self.negative_slope = number(alpha, "alpha")
        super().__post_init__(input_dim)

    def check(self) -> None:
        self.negative_slope = number(self.negative_slope, "negative_slope")


def negative_slope(layer: Layer) -> float:
    """The slope below zero, for a layer that applies "leaky_relu"."""
    return layer.negative_slope if isinstance(layer, ReLU | LeakyReLU) else _SLOPE_OF_LEAKY_RELU
