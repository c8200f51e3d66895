"""What broodnet has of `keras.optimizers`: the rules by which gradients change the weights.

Examples
--------
>>> import broodnet as bn
>>> bn.optimizers.SGD().learning_rate
0.01
"""

from ..names import only
from ..network.optimizers import SGD, Adagrad, Adam, AdamW, Nadam, RMSprop
from . import schedules as schedules

__all__ = ["SGD", "Adagrad", "Adam", "AdamW", "Nadam", "RMSprop"]
__getattr__ = only(__name__, __all__)
