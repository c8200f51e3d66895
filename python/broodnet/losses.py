"""What broodnet has of `keras.losses`: the three cross-entropy losses.

Examples
--------
>>> import broodnet as bn
>>> bn.losses.BinaryCrossentropy().name
'binary_crossentropy'
"""

from .names import only
from .network.losses import BinaryCrossentropy, CategoricalCrossentropy, SparseCategoricalCrossentropy

__all__ = ["BinaryCrossentropy", "CategoricalCrossentropy", "SparseCategoricalCrossentropy"]
__getattr__ = only(__name__, __all__)
