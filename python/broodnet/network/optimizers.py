"""Optimisers, with Keras' names, options and defaults."""

from dataclasses import dataclass, replace

import numpy as np

from ..arguments import one_of
from ..public import public
from .optimizer import LearningRate, Optimizer
from .settings import rebuild, strict

# Nadam's momentum starts at half of `beta_1`, and each step leaves this share of the gap.
_NADAM_GAP = 0.96
# After so many steps, a double no longer shows the gap.
_NADAM_RAMP_STEPS = 1000


def _nadam_ramp(steps: np.ndarray) -> np.ndarray:
    return 1 - _NADAM_GAP**steps / 2


_NADAM_RAMP_PRODUCTS = np.cumprod([1, *_nadam_ramp(np.arange(1, _NADAM_RAMP_STEPS + 1))])


@public
@strict
@dataclass
class Adam(Optimizer):
    """Steps along a running mean of the gradient, scaled by its running size.

    Parameters
    ----------
    learning_rate : float or schedule, default=0.001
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
    learning_rate : float or schedule, default=0.001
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
    learning_rate : float or schedule, default=0.01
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

    learning_rate: LearningRate = LearningRate(0.01)  # noqa: RUF009
    momentum: float = 0.0
    nesterov: bool = False


@public
@strict
@dataclass
class RMSprop(Optimizer):
    """Steps along the gradient, scaled by its running size.

    Parameters
    ----------
    learning_rate : float or schedule, default=0.001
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


@public
@strict
@dataclass
class Nadam(Adam):
    """Adam with Nesterov's form of momentum.

    Parameters
    ----------
    learning_rate : float or schedule, default=0.001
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
    >>> model.compile(bn.Nadam(0.1), "sparse_categorical_crossentropy", metrics=["accuracy"])
    >>> model.fit(x, y, epochs=50, verbose=0, seed=0).history["accuracy"][-1]
    1.0
    """


def nadam_momenta(optimizer: Nadam, steps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The momentum of each of `steps`, counting from 1, and the product of all momenta up to there."""
    ramp_products = _NADAM_RAMP_PRODUCTS[np.minimum(steps, _NADAM_RAMP_STEPS)]
    return optimizer.beta_1 * _nadam_ramp(steps), optimizer.beta_1**steps * ramp_products


@public
@strict
@dataclass
class Adagrad(Optimizer):
    """Steps along the gradient, divided by the root of the sum of all its squares so far.

    Parameters
    ----------
    learning_rate : float or schedule, default=0.001
        The size of a step.
    initial_accumulator_value : float, default=0.1
        Where that sum starts.
    epsilon : float, default=1e-7
        Keeps the division finite.
    lr : float, default=None
        The older spelling of `learning_rate`.
    weight_decay : float, default=0.0
        Each step shrinks the weights by this times the learning rate, apart from the gradient.

    Examples
    --------
    >>> import broodnet as bn
    >>> x, y = [[0.0], [0.2], [0.8], [1.0]], [0, 0, 1, 1]
    >>> model = bn.Sequential([bn.Dense(2, activation="softmax", input_dim=1)])
    >>> model.compile(bn.Adagrad(0.5), "sparse_categorical_crossentropy", metrics=["accuracy"])
    >>> model.fit(x, y, epochs=50, verbose=0, seed=0).history["accuracy"][-1]
    1.0
    """

    initial_accumulator_value: float = 0.1
    epsilon: float = 1e-7


def from_zero(optimizer: Adagrad) -> Adagrad:
    """The same steps from a sum that starts at zero, as the engines' moments do."""
    epsilon = optimizer.epsilon + optimizer.initial_accumulator_value
    return replace(optimizer, initial_accumulator_value=0.0, epsilon=epsilon, lr=None)


OPTIMIZERS: tuple[type[Optimizer], ...] = (Adagrad, Adam, AdamW, Nadam, RMSprop, SGD)
_BY_NAME = {cls.__name__.lower(): cls for cls in OPTIMIZERS}


def as_optimizer(value: object) -> Optimizer:
    if isinstance(value, Optimizer):
        return value
    if isinstance(value, dict):
        return rebuild(value, *_BY_NAME.values())
    name = value.lower() if isinstance(value, str) else value
    return _BY_NAME[one_of(name, "optimizer", _BY_NAME)]()
