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
    """Steps along a running mean of the gradient, scaled by its running size."""

    beta_1: float = 0.9
    beta_2: float = 0.999
    epsilon: float = 1e-7


@public
@strict
@dataclass
class AdamW(Adam):
    """Adam with weight decay."""

    weight_decay: float = 0.004  # the second argument, as in Keras


@public
@strict
@dataclass
class SGD(Optimizer):
    """Gradient descent, with momentum if asked."""

    learning_rate: float = 0.01
    momentum: float = 0.0
    nesterov: bool = False


@public
@strict
@dataclass
class RMSprop(Optimizer):
    """Steps along the gradient, scaled by its running size."""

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
