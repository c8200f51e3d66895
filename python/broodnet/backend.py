"""What broodnet has of `keras.backend`."""

from .keras_api.sequential import clear_session
from .names import only

__all__ = ["clear_session"]
__getattr__ = only(__name__, __all__, "Import any other from Keras.")
