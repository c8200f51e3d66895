"""What broodnet has of `keras.metrics`: three errors for amounts. `compile` takes accuracy by its name.

Examples
--------
>>> import broodnet as bn
>>> bn.metrics.RootMeanSquaredError().name
'root_mean_squared_error'
"""

from .names import IN_KERAS, only
from .network.losses.regression import mean_absolute_error, mean_squared_error
from .network.metrics import MeanAbsoluteError, MeanSquaredError, RootMeanSquaredError

# Keras 2's short names, which `tf.keras` still has.
mae = MAE = mean_absolute_error
mse = MSE = mean_squared_error

__all__ = [
    "MeanAbsoluteError",
    "MeanSquaredError",
    "RootMeanSquaredError",
    "mean_absolute_error",
    "mean_squared_error",
]
__getattr__ = only(__name__, __all__, f'For accuracy, write `metrics=["accuracy"]`. {IN_KERAS}')
