"""What broodnet has of `keras.backend`."""

from .names import only
from .sequential import clear_session

__all__ = ["clear_session"]
__getattr__ = only(__name__, __all__, "Import any other from Keras.")
