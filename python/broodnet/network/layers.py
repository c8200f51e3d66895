"""The layers of a dense network, with Keras' names, options and defaults."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

from ..arguments import flag, number, one_of, whole_number
from ..public import public
from .initializers import Initializer, Shape, as_initializer
from .layer import Layer, Weight, as_shape
from .regularizers import L1L2, as_regularizer
from .settings import strict

ACTIVATIONS = ("linear", "relu", "sigmoid", "tanh", "elu", "selu", "gelu", "silu", "leaky_relu", "softmax")


def _as_activation(value: object) -> str:
    # Scripts also pass functions, such as tf.nn.relu.
    if getattr(value, "__module__", "").startswith(("keras.", "tensorflow.")):
        value = getattr(value, "__name__", value)
    name = one_of("linear" if value is None else value, "activation", (*ACTIVATIONS, "swish"))
    return "silu" if name == "swish" else name


@public
@strict
@dataclass
class Input(Layer):
    """Declares the shape of one row. It starts a `Sequential`, or the chain of layers for a `Model`.

    Parameters
    ----------
    shape : tuple of int, default=None
        The shape, without the axis of rows. Give this, `input_shape` or `input_dim`.
    input_shape : tuple of int, default=None
        Another name for `shape`.
    input_dim : int, default=None
        Short for `shape=(input_dim,)`.
    name : str, default=None
        Accepted as in Keras. `summary` does not list this layer.

    Examples
    --------
    >>> import broodnet as bn
    >>> bn.Sequential([bn.Input((3,)), bn.Dense(2)]).count_params()
    8
    """

    is_input = True
    shape: Shape | None = None

    def check(self) -> None:
        given = self.input_shape if self.shape is None else self.shape
        self.shape = self.input_shape = as_shape(given, "shape")


@public
@strict
@dataclass
class Dense(Layer):
    """A fully connected layer: `activation(x @ kernel + bias)`.

    Parameters
    ----------
    units : int
        The number of outputs.
    activation : str or callable, default=None
        "linear", "relu", "sigmoid", "tanh", "elu", "selu", "gelu", "swish" (or "silu"), "leaky_relu" or,
        on the last layer only, "softmax". Keras' function of that name does too. None is "linear".
    use_bias : bool, default=True
        Whether to add a bias.
    kernel_initializer : str or initialiser, default="glorot_uniform"
        How the first weights are drawn: "glorot_", "he_", "lecun_" or "random_" followed by "uniform" or
        "normal"; or "uniform", "normal", "truncated_normal", "zeros" or "ones"; or an object from
        `broodnet.initializers`.
    bias_initializer : str or initialiser, default="zeros"
        The same for the bias.
    kernel_regularizer : L1L2, "l1" or "l2", default=None
        A penalty on the kernel.
    bias_regularizer : L1L2, "l1" or "l2", default=None
        A penalty on the bias.
    input_shape : tuple of int, default=None
        The shape of one row, for a first layer. Without it, the first data decides.
    input_dim : int, default=None
        Short for `input_shape=(input_dim,)`.
    name : str, default=None
        The layer's name in `summary`.

    Examples
    --------
    >>> import broodnet as bn
    >>> model = bn.Sequential([bn.Dense(4, activation="relu", input_dim=3)])
    >>> [array.shape for array in model.get_weights()]
    [(3, 4), (4,)]
    """

    units: int
    activation: str | Callable[..., object] | None = None
    use_bias: bool = True
    kernel_initializer: Initializer | str = "glorot_uniform"
    bias_initializer: Initializer | str = "zeros"
    kernel_regularizer: L1L2 | str | None = None
    bias_regularizer: L1L2 | str | None = None

    def check(self) -> None:
        self.units = whole_number(self.units, "units")
        self.activation = _as_activation(self.activation)
        self.use_bias = flag(self.use_bias, "use_bias")
        self.kernel_initializer = as_initializer(self.kernel_initializer, "kernel_initializer")
        self.bias_initializer = as_initializer(self.bias_initializer, "bias_initializer")
        self.kernel_regularizer = as_regularizer(self.kernel_regularizer, "kernel_regularizer")
        self.bias_regularizer = as_regularizer(self.bias_regularizer, "bias_regularizer")

    def output_shape(self, shape: Shape) -> Shape:
        return (self.units,)

    def weights(self, shape: Shape) -> list[Weight]:
        size = (self._width(shape), self.units)
        # `check` has turned any name into its penalty.
        assert not isinstance(self.kernel_regularizer, str) and not isinstance(self.bias_regularizer, str)
        kernel = Weight("kernel", size, self.kernel_initializer, self.kernel_regularizer)
        bias = Weight("bias", (self.units,), self.bias_initializer, self.bias_regularizer)
        return [kernel, bias] if self.use_bias else [kernel]


@public
@strict
@dataclass
class Activation(Layer):
    """An activation on its own, as after `BatchNormalization`.

    Parameters
    ----------
    activation : str, callable or None
        "linear", "relu", "sigmoid", "tanh", "elu", "selu", "gelu", "swish" (or "silu"), "leaky_relu" or,
        on the last layer only, "softmax". Keras' function of that name does too. None is "linear".
    input_shape : tuple of int, default=None
        The shape of one row, for a first layer. Without it, the first data decides.
    input_dim : int, default=None
        Short for `input_shape=(input_dim,)`.
    name : str, default=None
        The layer's name in `summary`.

    Examples
    --------
    >>> import broodnet as bn
    >>> model = bn.Sequential([bn.Dense(1, use_bias=False, input_dim=1), bn.Activation("relu")])
    >>> model.set_weights([[[1.0]]])
    >>> model.predict([[-2], [3]]).tolist()
    [[0.0], [3.0]]
    """

    activation: str | Callable[..., object] | None

    def check(self) -> None:
        self.activation = _as_activation(self.activation)


@public
@strict
@dataclass
class Dropout(Layer):
    """In training, zeroes each value with probability `rate` and scales up the rest.

    Parameters
    ----------
    rate : float
        At least 0 and below 1.
    input_shape : tuple of int, default=None
        The shape of one row, for a first layer. Without it, the first data decides.
    input_dim : int, default=None
        Short for `input_shape=(input_dim,)`.
    name : str, default=None
        The layer's name in `summary`.

    Examples
    --------
    >>> import broodnet as bn
    >>> model = bn.Sequential([bn.Dropout(0.5, input_dim=1), bn.Dense(1, kernel_initializer="ones")])
    >>> model.predict([[3]]).tolist()  # Nothing is dropped in prediction.
    [[3.0]]
    """

    rate: float

    def check(self) -> None:
        self.rate = number(self.rate, "rate", below=1)


@public
@strict
@dataclass
class Flatten(Layer):
    """Lays each row, such as an image, out as one line of numbers.

    Parameters
    ----------
    input_shape : tuple of int, default=None
        The shape of one row, for a first layer. Without it, the first data decides.
    input_dim : int, default=None
        Short for `input_shape=(input_dim,)`.
    name : str, default=None
        The layer's name in `summary`.

    Examples
    --------
    >>> import broodnet as bn
    >>> bn.Sequential([bn.Flatten(input_shape=(28, 28)), bn.Dense(10)]).count_params()
    7850
    """

    def output_shape(self, shape: Shape) -> Shape:
        return (math.prod(shape),)


@public
@strict
@dataclass
class BatchNormalization(Layer):
    """Standardises each unit over the batch in training, and by moving averages afterwards.

    Parameters
    ----------
    momentum : float, default=0.99
        The share of each moving average that a step keeps.
    epsilon : float, default=0.001
        Added to the variance, so that nothing is divided by zero.
    input_shape : tuple of int, default=None
        The shape of one row, for a first layer. Without it, the first data decides.
    input_dim : int, default=None
        Short for `input_shape=(input_dim,)`.
    name : str, default=None
        The layer's name in `summary`.

    Examples
    --------
    >>> import broodnet as bn
    >>> [weight.name for weight in bn.BatchNormalization().weights((8,))]
    ['gamma', 'beta', 'moving_mean', 'moving_variance']
    """

    _: KW_ONLY
    momentum: float = 0.99
    epsilon: float = 0.001

    def check(self) -> None:
        self.momentum = number(self.momentum, "momentum", below=1)
        self.epsilon = number(self.epsilon, "epsilon")

    def weights(self, shape: Shape) -> list[Weight]:
        size = (self._width(shape),)
        return [
            Weight("gamma", size, "ones"),
            Weight("beta", size, "zeros"),
            Weight("moving_mean", size, "zeros", trainable=False),
            Weight("moving_variance", size, "ones", trainable=False),
        ]
