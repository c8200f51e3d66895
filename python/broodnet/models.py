"""What broodnet has of `keras.models`."""

from .keras_api.sequential import Sequential
from .modelfile import load_model
from .names import OTHER_NETWORKS, only

__all__ = ["Sequential", "load_model"]
__getattr__ = only(__name__, __all__, OTHER_NETWORKS)
