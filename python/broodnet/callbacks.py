"""What broodnet has of `keras.callbacks`."""

from .names import only
from .training.callbacks import Callback, LambdaCallback
from .training.history import History
from .training.monitors import EarlyStopping, ModelCheckpoint, ReduceLROnPlateau

__all__ = ["Callback", "EarlyStopping", "History", "LambdaCallback", "ModelCheckpoint", "ReduceLROnPlateau"]
__getattr__ = only(__name__, __all__, "Write any other as a subclass of `Callback`.")
