"""What broodnet has of `keras.initializers`: the ways to draw a layer's first weights.

Examples
--------
>>> import broodnet as bn
>>> bn.Dense(8, kernel_initializer=bn.initializers.HeNormal(seed=1)).kernel_initializer
HeNormal(seed=1)
"""

from .names import only
from .network.initializers.fixed import Constant, Ones, RandomNormal, RandomUniform, TruncatedNormal, Zeros
from .network.initializers.scaled import (
    GlorotNormal,
    GlorotUniform,
    HeNormal,
    HeUniform,
    LecunNormal,
    LecunUniform,
)

# Keras has each under the name that a layer takes as text, too.
glorot_uniform = GlorotUniform
glorot_normal = GlorotNormal
he_uniform = HeUniform
he_normal = HeNormal
lecun_uniform = LecunUniform
lecun_normal = LecunNormal
random_uniform = RandomUniform
random_normal = RandomNormal
truncated_normal = TruncatedNormal
zeros = Zeros
ones = Ones
constant = Constant

__all__ = [
    "Constant",
    "GlorotNormal",
    "GlorotUniform",
    "HeNormal",
    "HeUniform",
    "LecunNormal",
    "LecunUniform",
    "Ones",
    "RandomNormal",
    "RandomUniform",
    "TruncatedNormal",
    "Zeros",
]
__getattr__ = only(__name__, __all__, "Draw any other weights yourself, and give them to `set_weights`.")
