"""What broodnet has of `keras.optimizers`."""

from .names import only
from .network.optimizers import SGD, Adam, AdamW, RMSprop

__all__ = ["SGD", "Adam", "AdamW", "RMSprop"]
__getattr__ = only(__name__, __all__)
