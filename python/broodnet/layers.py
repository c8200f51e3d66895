"""What broodnet has of `keras.layers`."""

from .names import OTHER_NETWORKS, only
from .network.layers import Activation, BatchNormalization, Dense, Dropout, Flatten, Input

__all__ = ["Activation", "BatchNormalization", "Dense", "Dropout", "Flatten", "Input"]
__getattr__ = only(__name__, __all__, OTHER_NETWORKS)
