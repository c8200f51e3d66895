"""What broodnet has of `keras.callbacks`: objects that watch a fit, and may stop or steer it.

Examples
--------
>>> import broodnet as bn
>>> bn.callbacks.EarlyStopping(patience=5).monitor
'val_loss'
"""

from .keras_api.callbacks import EarlyStopping, LambdaCallback, ModelCheckpoint, ReduceLROnPlateau
from .names import only
from .training.history import History
from .training.hooks import Callback

__all__ = ["Callback", "EarlyStopping", "History", "LambdaCallback", "ModelCheckpoint", "ReduceLROnPlateau"]
__getattr__ = only(__name__, __all__, "Write any other as a subclass of `Callback`.")
