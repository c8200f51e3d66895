"""Initialisers that ignore the layer's size."""

from dataclasses import dataclass

import numpy as np

from ...arguments import number
from ...public import public_in
from ..settings import strict
from .initializer import Initializer, Shape, truncated_normal, uniform

_LARGEST = 1e30  # well within float32


def _weight(value: object, name: str, least: float = -_LARGEST) -> float:
    return number(value, name, least, _LARGEST)


@public_in("initializers")
@strict
@dataclass
class RandomUniform(Initializer):
    """Uniform draws between two bounds.

    Parameters
    ----------
    minval : float, default=-0.05
        The lower bound.
    maxval : float, default=0.05
        The upper bound.
    seed : int, default=None
        Gives the same array whenever the shape is the same. With None, the model's seed decides.

    Examples
    --------
    >>> import broodnet as bn
    >>> bn.initializers.RandomUniform(2, 3)((3,)).astype(int).tolist()
    [2, 2, 2]
    """

    minval: float = -0.05
    maxval: float = 0.05
    seed: int | None = None

    def _check(self) -> None:
        self.minval = _weight(self.minval, "minval")
        self.maxval = _weight(self.maxval, "maxval", least=self.minval)

    def _draw(self, shape: Shape, rng: np.random.Generator) -> np.ndarray:
        centre = (self.minval + self.maxval) / 2
        return centre + (self.maxval - centre) * uniform(shape, rng)


@public_in("initializers")
@strict
@dataclass
class RandomNormal(Initializer):
    """Normal draws.

    Parameters
    ----------
    mean : float, default=0.0
        The centre.
    stddev : float, default=0.05
        The standard deviation.
    seed : int, default=None
        Gives the same array whenever the shape is the same. With None, the model's seed decides.

    Examples
    --------
    >>> import broodnet as bn
    >>> round(float(bn.initializers.RandomNormal(stddev=2, seed=1)((100, 100)).std()), 1)
    2.0
    """

    mean: float = 0.0
    stddev: float = 0.05
    seed: int | None = None

    def _check(self) -> None:
        self.mean = _weight(self.mean, "mean")
        self.stddev = _weight(self.stddev, "stddev", least=0)

    def _draw(self, shape: Shape, rng: np.random.Generator) -> np.ndarray:
        return self.mean + self.stddev * rng.standard_normal(shape, np.float32)


@public_in("initializers")
@strict
@dataclass
class TruncatedNormal(RandomNormal):
    """Normal draws, drawn again if they lie over two deviations from the mean.

    Parameters
    ----------
    mean : float, default=0.0
        The centre.
    stddev : float, default=0.05
        The standard deviation, before any is drawn again.
    seed : int, default=None
        Gives the same array whenever the shape is the same. With None, the model's seed decides.

    Examples
    --------
    >>> import broodnet as bn
    >>> round(float(bn.initializers.TruncatedNormal(stddev=1, seed=1)((100, 100)).max()), 1)
    2.0
    """

    def _draw(self, shape: Shape, rng: np.random.Generator) -> np.ndarray:
        return self.mean + self.stddev * truncated_normal(shape, rng)


@public_in("initializers")
@strict
@dataclass
class Constant(Initializer):
    """One value throughout, such as the log odds of a rare class for the last bias.

    Parameters
    ----------
    value : float, default=0.0
        The value. An array of one number does too.

    Examples
    --------
    >>> import broodnet as bn
    >>> layer = bn.Dense(1, bias_initializer=bn.initializers.Constant(-3), input_dim=1)
    >>> bn.Sequential([layer]).predict([[0]]).tolist()
    [[-3.0]]
    """

    value: float = 0.0

    def _check(self) -> None:
        values = np.ravel(np.asarray(self.value, object))
        self.value = _weight(values[0] if len(values) == 1 else self.value, "value")

    def _draw(self, shape: Shape, rng: np.random.Generator) -> np.ndarray:
        return np.full(shape, self.value, np.float32)


@public_in("initializers")
@strict
@dataclass
class Zeros(Initializer):
    """Zeros throughout.

    Examples
    --------
    >>> import broodnet as bn
    >>> bn.initializers.Zeros()((2,)).tolist()
    [0.0, 0.0]
    """

    def _draw(self, shape: Shape, rng: np.random.Generator) -> np.ndarray:
        return np.zeros(shape, np.float32)


@public_in("initializers")
@strict
@dataclass
class Ones(Initializer):
    """Ones throughout.

    Examples
    --------
    >>> import broodnet as bn
    >>> bn.initializers.Ones()((2,)).tolist()
    [1.0, 1.0]
    """

    def _draw(self, shape: Shape, rng: np.random.Generator) -> np.ndarray:
        return np.ones(shape, np.float32)
