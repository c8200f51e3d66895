"""What broodnet has of `keras.losses`."""

from .names import only
from .network.losses import BinaryCrossentropy, CategoricalCrossentropy, SparseCategoricalCrossentropy

__all__ = ["BinaryCrossentropy", "CategoricalCrossentropy", "SparseCategoricalCrossentropy"]
__getattr__ = only(__name__, __all__)
