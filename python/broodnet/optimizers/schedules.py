"""What broodnet has of `keras.optimizers.schedules`: learning rates that change with each step.

Examples
--------
>>> import broodnet as bn
>>> bn.SGD(bn.optimizers.schedules.CosineDecay(0.1, decay_steps=1000)).learning_rate
0.1
"""

from ..names import only
from ..network.schedules import CosineDecay, ExponentialDecay

__all__ = ["CosineDecay", "ExponentialDecay"]
__getattr__ = only(__name__, __all__, "For any other, have a callback set `model.optimizer.learning_rate`.")
