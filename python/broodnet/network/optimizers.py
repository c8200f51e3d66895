"""Optimisers, with Keras' names, options and defaults."""

from dataclasses import KW_ONLY, InitVar, dataclass

from ..arguments import flag, number, one_of
from ..errors import InputError
from ..public import public
from .settings import Setting, rebuild, strict

_LEAST_EPSILON = 1e-30  # It guards a division, so it must stay above zero in float32.


@dataclass
class Optimizer(Setting):
    """`lr` is the older spelling of `learning_rate`. `weight_decay` is decoupled, as in AdamW."""

    learning_rate: float = 0.001
    _: KW_ONLY
    lr: InitVar[float | None] = None
    weight_decay: float = 0.0

    def __post_init__(self, lr: float | None) -> None:
        if lr is not None:
            if self.learning_rate != type(self).learning_rate:
                raise InputError("Give `learning_rate` or `lr`, not both.")
            self.learning_rate = lr
        if self.weight_decay is None:
            self.weight_decay = 0.0
        for name, value in self.options().items():
            if name == "nesterov":
                setattr(self, name, flag(value, name))
            elif name in ("beta_1", "beta_2", "momentum", "rho"):
                setattr(self, name, number(value, name, below=1))
            elif name == "epsilon":
                setattr(self, name, number(value, name, least=_LEAST_EPSILON))
            else:
                setattr(self, name, number(value, name))


# Callbacks read and set `optimizer.lr`. As a class member it would be taken for the option's default.
Optimizer.lr = property(  # type: ignore[attr-defined]
    lambda self: self.learning_rate, lambda self, rate: setattr(self, "learning_rate", rate)
)


@public
@strict
@dataclass
class Adam(Optimizer):
    """Steps along a running mean of the gradient, scaled by its running size.

    Parameters
    ----------
    learning_rate : float, default=0.001
        The size of a step.
    beta_1 : float, default=0.9
        The share of the gradient's running mean that a step keeps.
    beta_2 : float, default=0.999
        The same for the running mean of its square.
    epsilon : float, default=1e-7
        Keeps the division by the gradient's size finite.
    lr : float, default=None
        The older spelling of `learning_rate`.
    weight_decay : float, default=0.0
        Each step shrinks the weights by this times the learning rate, apart from the gradient.

    Examples
    --------
    >>> import broodnet as bn
    >>> x, y = [[0.0], [0.2], [0.8], [1.0]], [0, 0, 1, 1]
    >>> model = bn.Sequential([bn.Dense(2, activation="softmax", input_dim=1)])
    >>> model.compile(bn.Adam(0.1), "sparse_categorical_crossentropy", metrics=["accuracy"])
    >>> model.fit(x, y, epochs=50, verbose=0, seed=0).history["accuracy"][-1]
    1.0
    """

    beta_1: float = 0.9
    beta_2: float = 0.999
    epsilon: float = 1e-7


@public
@strict
@dataclass
class AdamW(Adam):
    """Adam with weight decay.

    Parameters
    ----------
    learning_rate : float, default=0.001
        The size of a step.
    weight_decay : float, default=0.004
        Each step shrinks the weights by this times the learning rate, apart from the gradient.
    beta_1 : float, default=0.9
        The share of the gradient's running mean that a step keeps.
    beta_2 : float, default=0.999
        The same for the running mean of its square.
    epsilon : float, default=1e-7
        Keeps the division by the gradient's size finite.
    lr : float, default=None
        The older spelling of `learning_rate`.

    Examples
    --------
    >>> import broodnet as bn
    >>> x, y = [[0.0], [0.2], [0.8], [1.0]], [0, 0, 1, 1]
    >>> model = bn.Sequential([bn.Dense(2, activation="softmax", input_dim=1)])
    >>> model.compile(bn.AdamW(0.1), "sparse_categorical_crossentropy", metrics=["accuracy"])
    >>> model.fit(x, y, epochs=50, verbose=0, seed=0).history["accuracy"][-1]
    1.0
    """

    weight_decay: float = 0.004  # the second argument, as in Keras


@public
@strict
@dataclass
class SGD(Optimizer):
    """Gradient descent, with momentum if asked.

    Parameters
    ----------
    learning_rate : float, default=0.01
        The size of a step.
    momentum : float, default=0.0
        The share of the last step that carries over into the next.
    nesterov : bool, default=False
        Whether to use Nesterov's form of momentum.
    lr : float, default=None
        The older spelling of `learning_rate`.
    weight_decay : float, default=0.0
        Each step shrinks the weights by this times the learning rate, apart from the gradient.

    Examples
    --------
    >>> import broodnet as bn
    >>> x, y = [[0.0], [0.2], [0.8], [1.0]], [0, 0, 1, 1]
    >>> model = bn.Sequential([bn.Dense(2, activation="softmax", input_dim=1)])
    >>> model.compile(bn.SGD(0.5, momentum=0.9), "sparse_categorical_crossentropy", metrics=["accuracy"])
    >>> model.fit(x, y, epochs=50, verbose=0, seed=0).history["accuracy"][-1]
    1.0
    """

    learning_rate: float = 0.01
    momentum: float = 0.0
    nesterov: bool = False


@public
@strict
@dataclass
class RMSprop(Optimizer):
    """Steps along the gradient, scaled by its running size.

    Parameters
    ----------
    learning_rate : float, default=0.001
        The size of a step.
    rho : float, default=0.9
        The share of the squared gradient's running mean that a step keeps.
    momentum : float, default=0.0
        The share of the last step that carries over into the next.
    epsilon : float, default=1e-7
        Keeps the division by the gradient's size finite.
    lr : float, default=None
        The older spelling of `learning_rate`.
    weight_decay : float, default=0.0
        Each step shrinks the weights by this times the learning rate, apart from the gradient.

    Examples
    --------
    >>> import broodnet as bn
    >>> x, y = [[0.0], [0.2], [0.8], [1.0]], [0, 0, 1, 1]
    >>> model = bn.Sequential([bn.Dense(2, activation="softmax", input_dim=1)])
    >>> model.compile(bn.RMSprop(0.1), "sparse_categorical_crossentropy", metrics=["accuracy"])
    >>> model.fit(x, y, epochs=50, verbose=0, seed=0).history["accuracy"][-1]
    1.0
    """

    rho: float = 0.9
    momentum: float = 0.0
    epsilon: float = 1e-7


_BY_NAME: dict[str, type[Optimizer]] = {cls.__name__.lower(): cls for cls in (Adam, AdamW, SGD, RMSprop)}


def as_optimizer(value: object) -> Optimizer:
    if isinstance(value, Optimizer):
        return value
    if isinstance(value, dict):
        return rebuild(value, *_BY_NAME.values())
    name = value.lower() if isinstance(value, str) else value
    return _BY_NAME[one_of(name, "optimizer", _BY_NAME)]()
