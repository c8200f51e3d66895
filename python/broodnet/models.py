"""What broodnet has of `keras.models`."""

from .modelfile import load_model
from .names import OTHER_NETWORKS, only
from .sequential import Sequential

__all__ = ["Sequential", "load_model"]
__getattr__ = only(__name__, __all__, OTHER_NETWORKS)
