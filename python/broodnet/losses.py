"""What broodnet has of `keras.losses`: three cross-entropies for classes, and three losses for amounts.

Examples
--------
>>> import broodnet as bn
>>> bn.losses.BinaryCrossentropy().name
'binary_crossentropy'
>>> bn.losses.Huber(delta=2)
Huber(delta=2.0)
"""

from .names import only
from .network.losses import (
    BinaryCrossentropy,
    CategoricalCrossentropy,
    Huber,
    MeanAbsoluteError,
    MeanSquaredError,
    SparseCategoricalCrossentropy,
)
from .network.losses.regression import huber, mean_absolute_error, mean_squared_error

# Keras 2's short names, which `tf.keras` still has.
mae = MAE = mean_absolute_error
mse = MSE = mean_squared_error

__all__ = [
    "BinaryCrossentropy",
    "CategoricalCrossentropy",
    "Huber",
    "MeanAbsoluteError",
    "MeanSquaredError",
    "SparseCategoricalCrossentropy",
    "huber",
    "mean_absolute_error",
    "mean_squared_error",
]
__getattr__ = only(__name__, __all__)
