"""What broodnet has of `keras.regularizers`."""

from .names import only
from .network.regularizers import L1, L1L2, L2, l1, l1_l2, l2

__all__ = ["L1", "L1L2", "L2", "l1", "l1_l2", "l2"]
__getattr__ = only(__name__, __all__)
