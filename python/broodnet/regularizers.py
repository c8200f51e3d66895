"""What broodnet has of `keras.regularizers`: penalties on large weights.

Examples
--------
>>> import broodnet as bn
>>> bn.regularizers.l2(0.001)
L1L2(l1=0.0, l2=0.001)
"""

from .names import only
from .network.regularizers import L1, L1L2, L2, l1, l1_l2, l2

__all__ = ["L1", "L1L2", "L2", "l1", "l1_l2", "l2"]
__getattr__ = only(__name__, __all__)
