"""What broodnet has of `keras.models`."""

from .modelfile import load_model
from .sequential import Sequential

__all__ = ["Sequential", "load_model"]
