"""What broodnet has of `keras.layers`: the layers of a dense network.

Examples
--------
>>> import broodnet as bn
>>> bn.Sequential([bn.layers.Input((3,)), bn.layers.Dense(2)]).count_params()
8
"""

from .names import OTHER_NETWORKS, only
from .network.layers import Activation, BatchNormalization, Dense, Dropout, Flatten, Input
from .network.normalization import Normalization
from .network.rectifiers import LeakyReLU, ReLU

__all__ = [
    "Activation",
    "BatchNormalization",
    "Dense",
    "Dropout",
    "Flatten",
    "Input",
    "LeakyReLU",
    "Normalization",
    "ReLU",
]
__getattr__ = only(__name__, __all__, OTHER_NETWORKS)
