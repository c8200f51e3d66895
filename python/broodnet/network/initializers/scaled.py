"""Initialisers whose spread follows the layer's size."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ...public import public_in
from ..settings import strict
from .initializer import Initializer, Shape, truncated_normal, uniform

# The standard deviation of a unit normal that is cut off at two.
_TRUNCATED_SPREAD = 0.87962566103423978


@dataclass
class _Scaled(Initializer):
    # The variance is `gain` over the number of inputs, or over that of inputs and units together.
    gain: ClassVar[int]
    counts_units: ClassVar[bool] = False
    is_normal: ClassVar[bool]
    seed: int | None = None

    def _draw(self, shape: Shape, rng: np.random.Generator) -> np.ndarray:
        fan = shape[0] + shape[-1] if self.counts_units else shape[0]
        spread = math.sqrt(self.gain / fan)
        if self.is_normal:
            return truncated_normal(shape, rng) * (spread / _TRUNCATED_SPREAD)
        return uniform(shape, rng) * (spread * math.sqrt(3))


@public_in("initializers")
@strict
@dataclass
class GlorotUniform(_Scaled):
    """Uniform draws with the variance `2 / (inputs + units)`.

    Parameters
    ----------
    seed : int, default=None
        Gives the same array whenever the shape is the same. With None, the model's seed decides.

    Examples
    --------
    >>> import broodnet as bn
    >>> round(float(bn.initializers.GlorotUniform(seed=1)((200, 600)).var()), 4)
    0.0025
    """

    gain = 2
    counts_units = True
    is_normal = False


@public_in("initializers")
@strict
@dataclass
class GlorotNormal(_Scaled):
    """Normal draws, cut off at two deviations, with the variance `2 / (inputs + units)`.

    Parameters
    ----------
    seed : int, default=None
        Gives the same array whenever the shape is the same. With None, the model's seed decides.

    Examples
    --------
    >>> import broodnet as bn
    >>> round(float(bn.initializers.GlorotNormal(seed=1)((200, 600)).var()), 4)
    0.0025
    """

    gain = 2
    counts_units = True
    is_normal = True


@public_in("initializers")
@strict
@dataclass
class HeUniform(_Scaled):
    """Uniform draws with the variance `2 / inputs`.

    Parameters
    ----------
    seed : int, default=None
        Gives the same array whenever the shape is the same. With None, the model's seed decides.

    Examples
    --------
    >>> import broodnet as bn
    >>> round(float(bn.initializers.HeUniform(seed=1)((200, 600)).var()), 4)
    0.01
    """

    gain = 2
    is_normal = False


@public_in("initializers")
@strict
@dataclass
class HeNormal(_Scaled):
    """Normal draws, cut off at two deviations, with the variance `2 / inputs`.

    Parameters
    ----------
    seed : int, default=None
        Gives the same array whenever the shape is the same. With None, the model's seed decides.

    Examples
    --------
    >>> import broodnet as bn
    >>> round(float(bn.initializers.HeNormal(seed=1)((200, 600)).var()), 4)
    0.01
    """

    gain = 2
    is_normal = True


@public_in("initializers")
@strict
@dataclass
class LecunUniform(_Scaled):
    """Uniform draws with the variance `1 / inputs`.

    Parameters
    ----------
    seed : int, default=None
        Gives the same array whenever the shape is the same. With None, the model's seed decides.

    Examples
    --------
    >>> import broodnet as bn
    >>> round(float(bn.initializers.LecunUniform(seed=1)((200, 600)).var()), 4)
    0.005
    """

    gain = 1
    is_normal = False


@public_in("initializers")
@strict
@dataclass
class LecunNormal(_Scaled):
    """Normal draws, cut off at two deviations, with the variance `1 / inputs`.

    Parameters
    ----------
    seed : int, default=None
        Gives the same array whenever the shape is the same. With None, the model's seed decides.

    Examples
    --------
    >>> import broodnet as bn
    >>> round(float(bn.initializers.LecunNormal(seed=1)((200, 600)).var()), 4)
    0.005
    """

    gain = 1
    is_normal = True
