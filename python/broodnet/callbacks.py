"""What broodnet has of `keras.callbacks`."""

from .keras_api.callbacks import EarlyStopping, LambdaCallback, ModelCheckpoint, ReduceLROnPlateau
from .names import only
from .training.history import History
from .training.hooks import Callback

__all__ = ["Callback", "EarlyStopping", "History", "LambdaCallback", "ModelCheckpoint", "ReduceLROnPlateau"]
__getattr__ = only(__name__, __all__, "Write any other as a subclass of `Callback`.")
