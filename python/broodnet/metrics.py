"""What broodnet has of `keras.metrics`: three for classes, and three for amounts.

`compile` takes accuracy by its name.

Examples
--------
>>> import broodnet as bn
>>> bn.metrics.RootMeanSquaredError().name
'root_mean_squared_error'
"""

from .names import only
from .network.losses.regression import mean_absolute_error, mean_squared_error
from .network.metrics import AUC, MeanAbsoluteError, MeanSquaredError, Precision, Recall, RootMeanSquaredError

# Keras 2's short names, which `tf.keras` still has.
mae = MAE = mean_absolute_error
mse = MSE = mean_squared_error

__all__ = [
    "AUC",
    "MeanAbsoluteError",
    "MeanSquaredError",
    "Precision",
    "Recall",
    "RootMeanSquaredError",
    "mean_absolute_error",
    "mean_squared_error",
]
__getattr__ = only(
    __name__,
    __all__,
    'For accuracy, write `metrics=["accuracy"]`. For any other score, give what `predict` returns to '
    "`classification_report` or to `sklearn.metrics`.",
)
