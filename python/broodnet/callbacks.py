"""What broodnet has of `keras.callbacks`."""

from .training.callbacks import Callback, EarlyStopping, LambdaCallback, ModelCheckpoint, ReduceLROnPlateau
from .training.history import History

__all__ = ["Callback", "EarlyStopping", "History", "LambdaCallback", "ModelCheckpoint", "ReduceLROnPlateau"]
